"""A polynomial surrogate for inputs that are independent or joined by Gaussian copulas.

The model is fitted by Hermite polynomials in the whitened normal scores. Their conditional means are known
exactly, so one design serves every subset. What the polynomial misses is then sampled, or bounded.
"""
