"""Which of two computed numbers is the larger: the answer to many a prediction."""

from math import isclose


def larger_of(**two: float) -> str:
    """The name of the larger number, or "same" if only rounding separates them."""
    return "same" if isclose(*two.values(), abs_tol=1e-9) else max(two, key=two.__getitem__)
