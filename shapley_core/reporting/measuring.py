"""What to measure, in plain text."""

from collections.abc import Sequence
from math import floor, log10

from ..notation import listing
from ..results.measuring import Choice, Plan

DEFINITION = (
    "A bar is the standard deviation that the output is expected to keep once those inputs are known. Under "
    "dependence the best two are often not the two best, since one may only repeat what the other tells."
)
_COUNTS = {2: "two", 3: "three", 4: "four", 5: "five"}


def in_units(choice: Choice, whole: float) -> str:
    """To three digits of the ``whole`` spread, or to as many as its interval supports."""
    margin = (choice.high - choice.low) / 2
    place = floor(log10(whole)) - 2
    place = max(place, floor(log10(margin) - 0.5)) if margin else place
    if not -7 < place < 4:
        return f"{round(choice.left, -place):.3g}"
    return f"{round(choice.left, -place):,.{max(-place, 0)}f}"


def measuring_summary(plan: Plan, names: Sequence[str]) -> str:
    def named(choice: Choice) -> str:
        return listing([names[at] for at in choice.players])

    def left(choice: Choice) -> str:
        return in_units(choice, plan.best[0].left)

    text = (
        f"Measuring {named(plan.best[1])} cuts the spread from {left(plan.best[0])} to {left(plan.best[1])}"
    )
    text += f", and {named(rival)} does about as well." if (rival := plan.rivals[1]) else "."
    if any(plan.is_better):
        size = plan.is_better.index(True)
        best, alone, count = plan.best[size], plan.alone[size], _COUNTS.get(size, size)
        tie = f", and {named(rival)} about as much" if (rival := plan.rivals[size]) else ""
        return (
            f"{text} The best {count}, {named(best)}, leave {left(best)}{tie}. The {count} that tell most "
            f"one by one, {named(alone)}, leave {left(alone)}."
        )
    if len(plan.best) > 3:
        best = plan.best[2]
        if rival := plan.rivals[2]:
            return f"{text} Of two, {named(best)} leave {left(best)}, and {named(rival)} about as much."
        return f"{text} The best two, {named(best)}, leave {left(best)}."
    return text
