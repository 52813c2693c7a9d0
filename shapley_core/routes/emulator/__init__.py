"""Spend the runs on a Gaussian process, and then integrate on that, which costs no runs."""
