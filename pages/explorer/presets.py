"""Addresses that each show one thing at a click."""

PRESETS = {
    "An unused input gets credit": {"d": "2", "b1": "1", "b2": "0"},
    "First-order above total": {"d": "2", "b1": "1"},
    "Shapley above both Sobol' indices": {"f": "interaction", "rho": "0.7071"},
    "Equal inputs share equally": {"rho": "1"},
    "Independent: Shapley lies between": {"f": "ishigami", "rho": "0"},
    "The published flood study": {"f": "flood"},
}
