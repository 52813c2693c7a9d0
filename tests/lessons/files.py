"""Lesson files for the tests."""

#: Y = k·a + b with standard normal inputs of correlation ρ.
SUM = '''format = 3
title = "A sum"
formula = """k = 2
Y = k*a + b"""
[inputs]
a = { law = "normal", mean = 0, sd = 1 }
b = { law = "normal", mean = 0, sd = 1 }
[[dependence]]
copula = "gaussian"
measure = "parameter"
pairs = [["a", "b", 0.5]]
'''
LAYER = """format = 2
title = "Excess of loss"
formula = "payout = min(max(claims * severity + fees - deductible, 0), cap)"
[inputs]
claims = { law = "gamma", mean = 80, sd = 16 }
severity = { law = "lognormal", mean = 6, sd = 2 }
fees = { law = "uniform", low = 0, high = 100 }
deductible = { law = "constant", value = 450 }
cap = { law = "constant", value = 500 }
[[dependence]]
copula = "gumbel"
measure = "kendall"
inputs = ["claims", "severity"]
value = 0.3
"""


def share_of_a(k, rho, sd=1):
    """The Shapley effect of a in `SUM`: the mean of its gains when it comes first and when it comes last."""
    k *= sd
    return ((k + rho) ** 2 + k**2 * (1 - rho**2)) / (2 * (k**2 + 1 + 2 * k * rho))
