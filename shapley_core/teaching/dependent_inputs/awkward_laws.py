"""Y = x₁ + βx₂ on laws that have no ANOVA, or no density at all."""

from collections.abc import Callable
from functools import lru_cache

from ...analysis import analyze
from ...inputs.joint import Inputs
from ...results.indices import Indices
from ..shared.joint_laws import NORMAL, PAIR_BUDGET, normal_pair, triangle

_SIMPLEX_BUDGET = 100_000


def law_named(law: str, rho: float = 0.0) -> Inputs:
    """Only the Gaussian reads ``rho``."""
    laws: dict[str, Callable[[], Inputs]] = {
        "triangle": triangle,
        "simplex": lambda: Inputs.dirichlet({"x1": 1, "x2": 1, "x3": 1}),
        "equal": lambda: normal_pair(1.0),
        "constant": lambda: Inputs({"x1": NORMAL, "x2": 1.0}),
        "gaussian": lambda: normal_pair(rho),
    }
    return laws[law]()


@lru_cache(maxsize=256)
def indices_on(law: str, beta: float, rho: float = 0.0) -> Indices:
    inputs = law_named(law, rho)
    return analyze(
        f"x1 + ({beta:.10g})*x2", inputs, budget=PAIR_BUDGET if len(inputs) == 2 else _SIMPLEX_BUDGET
    )
