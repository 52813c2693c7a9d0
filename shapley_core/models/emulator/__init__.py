"""A Gaussian process that stands in for a model, fitted to runs that exist. Nothing here runs a model."""
