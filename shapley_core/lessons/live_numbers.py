"""The numbers that a lesson's words and its homework may name."""

from collections.abc import Mapping
from math import sqrt

import numpy as np

from ..errors import InputError
from ..inputs.groups import players_of
from ..notation import listing, nearest_word, pretty, signed
from ..reporting.rivals import sharing_the_lead
from ..results.indices import KINDS, Indices, half_widths, variance_margin
from ..studies import checks
from ..studies.study import RHO, Study
from .words import plain_name

LEADER = "leader"
_OF_THE_WHOLE = (LEADER, "variance", "sd")


def names_in(study: Study) -> list[str]:
    """Those that its result will have."""
    varying = study.varying()
    players = players_of(tuple(varying.laws), varying.groups)
    return [*(plain_name(f"{kind}.{name}") for kind in KINDS for name in players), *_OF_THE_WHOLE]


def may_be_of_a_result(name: str) -> bool:
    return name in _OF_THE_WHOLE or name.partition(".")[0] in KINDS


def measured(result: Indices) -> dict[str, tuple[float, float]]:
    """Each number with its half-width."""
    found = {
        plain_name(f"{kind}.{name}"): (float(share), float(margin))
        for kind in KINDS
        for name, share, margin in zip(
            result.names, getattr(result, kind), half_widths(result, kind), strict=True
        )
    }
    margin, sd = variance_margin(result), sqrt(result.variance)
    return found | {"variance": (result.variance, margin), "sd": (sd, margin / (2 * sd))}


def written(result: Indices) -> dict[str, str]:
    """Shares are as a chart writes them."""
    found = {
        name: _in_three_digits(value) if name in _OF_THE_WHOLE else signed(value)
        for name, (value, _) in measured(result).items()
    }
    tied = [result.names[at] for at in sharing_the_lead(result.shapley, half_widths(result, "shapley"))]
    return found | {LEADER: pretty(tied[0]) if len(tied) == 1 else f"a tie of {listing(tied)}"}


def as_set(values: Mapping[str, float]) -> dict[str, str]:
    """Numbers that somebody chose, as their sliders show them."""
    shown = {name: round(value, 4) if name == RHO else value for name, value in values.items()}
    return {plain_name(name): f"{value:z.10g}".replace("-", "−") for name, value in shown.items()}


class Named(dict[str, str]):
    """Numbers as they are written. A name that is not among them is refused."""

    def __missing__(self, name: str) -> str:
        raise _unknown(name, self)


def _unknown(name: str, known: Mapping[str, object]) -> InputError:
    kind = name.partition(".")[0]
    alike = [other for other in known if other.startswith(f"{kind}.")]
    if may_be_of_a_result(name) and LEADER not in known:
        mend = "This view has no shares of inputs."
    elif alike or nearest_word(name, known):
        mend = checks.hint(name, alike or known)
    else:
        mend = f"For the braces themselves, write {{{{{name[:60]}}}}}."
    return InputError(f"{{{name[:60]}}} is no live number here. {mend}")


def _in_three_digits(value: float) -> str:
    if not 1e-4 < value < 1e9:
        return f"{value:.3g}"
    return np.format_float_positional(value, 3, fractional=False, trim="-")
