"""Estimating Sobol' indices from hybrid points."""
