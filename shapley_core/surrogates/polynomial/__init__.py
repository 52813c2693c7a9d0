"""Hermite polynomials in the whitened normal scores, for independent inputs and Gaussian copulas.

Their conditional means are known exactly, so one design serves every subset.
"""
