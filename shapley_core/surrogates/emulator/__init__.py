"""A Gaussian process with a product kernel."""
