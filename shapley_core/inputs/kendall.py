"""One scale for every copula: ρ is the Gaussian correlation, and the others match its Kendall's τ."""

from math import asin, pi, sin


def tau_of(rho: float) -> float:
    return 2 / pi * asin(rho)


def rho_of(tau: float) -> float:
    return sin(pi / 2 * tau)
