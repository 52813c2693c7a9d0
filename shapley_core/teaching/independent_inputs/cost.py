"""How many quantities exact Shapley effects need, and how long they would take."""

MOST_INPUTS = 50
_SECONDS_IN = {
    "year": 31_557_600,
    "day": 86_400,
    "hour": 3_600,
    "minute": 60,
    "second": 1,
    "millisecond": 1e-3,
}


def subset_count(inputs: int) -> int:
    return (1 << inputs) - 1


def sobol_count(inputs: int) -> int:
    """First-order and total indices need val of each input, of all but each input, and of all."""
    return min(2 * inputs + 1, subset_count(inputs))


def duration(seconds: float) -> str:
    """In the largest unit that it fills."""
    unit = next((unit for unit, length in _SECONDS_IN.items() if seconds >= length), "millisecond")
    count = seconds / _SECONDS_IN[unit]
    written = f"{count:,.0f}" if count >= 10 else f"{count:.2g}"
    return f"{written} {unit}{'s' * (written != '1')}"
