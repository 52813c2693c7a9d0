"""A study with one thing varied: the strength of its dependence, its copula, or one of its numbers."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from math import ceil, floor, log10

import numpy as np

from ..errors import InputError
from ..inputs.families import FAMILIES, strongest_rho
from ..inputs.joint import blocks_of
from ..inputs.kendall import tau_of
from ..inputs.marginals import is_constant
from ..models.formulas.parameters import parameter_lines
from ..notation import pretty
from .dependence import Dependence
from .fields import typed
from .parameters import Parameter
from .study import RHO, Study

#: With the name of a number after it, the key of that number's slider.
SET = "set-"
SCALES_OTHERS = "every correlation is scaled with it"
# A drag leaves ρ in the form as a τ with seven decimals.
_RHO_DECIMALS = 6


def _restated(block: Dependence, family: str, scale: float) -> Dependence:
    rhos = np.clip(scale * block.rhos(), -1, 1).round(12)
    df = (block.df or 4) if FAMILIES[family].has_df else None
    if FAMILIES[family].is_elliptical:
        return Dependence.of_matrix(family, "parameter", block.inputs, rhos, df)
    return Dependence.of_matrix(family, "kendall", block.inputs, np.vectorize(tau_of)(rhos), df)


def strongest_pair(study: Study) -> tuple[str, str, float] | None:
    """With its ρ, the Gaussian correlation of the same Kendall's τ."""
    pairs = [pair for block in study.dependence for pair in _restated(block, "gaussian", 1).pairs]
    return max(pairs, key=lambda pair: abs(pair[2]), default=None)


def correlation(study: Study) -> Parameter:
    """ρ of the strongest pair, to which the others keep their ratio. Failing one, of the first two inputs."""
    alone = [block for block in blocks_of(replace(study, dependence=()).inputs()) if block.copula is None]
    varying = [list(study.laws)[one.positions[0]] for one in alone if not is_constant(one.marginals[0])]
    if len(varying) < 2:
        raise InputError("A ρ needs two inputs that vary, and are not parts of a fixed whole.")
    if pair := strongest_pair(study.varying()):
        first, second, rho = pair
        blocks, unit = study.dependence, rho
    else:
        stated = study.varying().dependence
        idle = stated[0] if stated else Dependence("gaussian", "", tuple(varying), ())
        (first, second), rho, unit = idle.inputs[:2], 0.0, 1.0
        blocks = (Dependence.of_matrix(idle.family, "kendall", (first, second), unit, idle.df),)

    def vary(value: float) -> Study:
        return replace(study, dependence=tuple(_restated(one, one.family, value / unit) for one in blocks))

    impossible = "the copula cannot give that dependence"
    if all(FAMILIES[block.family].is_elliptical for block in blocks):
        impossible = "the correlations are impossible together"
    pairs = sum(len(_restated(block, "gaussian", 1).pairs) for block in blocks)
    lows, highs = zip(*(_reach(block, unit) for block in blocks), strict=True)
    ends = ceil(100 * max(-1, *lows) - 1e-9) / 100, floor(100 * min(1, *highs) + 1e-9) / 100
    note = SCALES_OTHERS if pairs > 1 else ""
    return Parameter(rho_title(first, second), RHO, rho, ends, vary, impossible, note)


def _reach(block: Dependence, unit: float) -> tuple[float, float]:
    """The least and the greatest ρ that the block allows, if it is as stated where ρ is ``unit``."""
    slopes = (block.rhos() - np.eye(len(block.inputs))) / unit
    if not slopes.any():
        return -1, 1
    if block.kind.is_elliptical:
        spectrum = np.linalg.eigvalsh(slopes)
        return -1 / spectrum[-1], -1 / spectrum[0]
    strongest = strongest_rho(block.family) / slopes[0, 1]
    opposite = -strongest if len(block.inputs) == 2 else 0
    return min(strongest, opposite), max(strongest, opposite)


def rho_title(first: str, second: str) -> str:
    return f"ρ of {pretty(first)} and {pretty(second)}"


def under_copula(study: Study, family: str) -> Study:
    """Every pair keeps its Kendall's τ. It is refused if this family cannot give them all."""
    other = replace(study, dependence=tuple(_restated(block, family, 1) for block in study.dependence))
    other.inputs()
    return other


def under_every_copula(study: Study) -> tuple[dict[str, Study], list[str]]:
    """The copulas that can give every pair its Kendall's τ, and the names of those that cannot."""
    matched = {"Independent": replace(study, dependence=())}
    for key, family in FAMILIES.items():
        with suppress(InputError):
            matched[family.title] = under_copula(study, key)
    return matched, [family.title for family in FAMILIES.values() if family.title not in matched]


def with_number(study: Study, name: str, value: float) -> Study:
    """``name`` is one of the study's parameters, or a number of a law."""
    if line := parameter_lines(study.formula, tuple(study.laws)).get(name):
        before, after = study.formula[: line.start], study.formula[line.stop :]
        return replace(study, formula=f"{before}{typed(value)}{after}")
    owner, key = (name, "value") if name in study.laws else name.rsplit(".", 1)
    return replace(study, laws={**study.laws, owner: {**study.laws[owner], key: value}})


def numbers_of(study: Study) -> dict[str, float]:
    """All that a slider can move: parameters, ρ if there can be one, and the numbers of laws."""
    numbers = study.parameters()
    with suppress(InputError):
        numbers.setdefault(RHO, round(correlation(study).value, _RHO_DECIMALS))
    return numbers | study.law_numbers()


def with_numbers(study: Study, values: Mapping[str, float]) -> Study:
    """The names are those of `numbers_of`."""
    for name, value in values.items():
        if name != RHO or name in study.parameters():
            study = with_number(study, name, value)
            continue
        rho = correlation(study)
        if not min(rho.ends[0], rho.value) <= value <= max(rho.ends[1], rho.value):
            raise InputError(f"ρ can be from {rho.ends[0]:g} to {rho.ends[1]:g} here, not {value:g}.")
        study = rho.vary(value)
    return study


def numbers_between(study: Study, other: Study) -> dict[str, float] | None:
    """What `with_numbers` needs to turn one study into the other. None if they differ in more than that."""
    before, after = numbers_of(study), numbers_of(other)
    if list(study.laws) != list(other.laws) or before.keys() != after.keys():
        return None
    changed = {name: value for name, value in after.items() if value != before[name]}
    try:
        varied = with_numbers(study, changed)
    except InputError:
        return None
    rest = [replace(one, dependence=(), title="", sliders={}) for one in map(without_rows, (varied, other))]
    return changed if rest[0] == rest[1] and _pairs(varied) == _pairs(other) else None


def without_rows(study: Study) -> Study:
    """Its law is as unsure as before, but it no longer holds anyone's measurements."""
    return replace(study, fit=study.fit and replace(study.fit, measured=None))


def _pairs(study: Study) -> dict[frozenset[str], tuple[object, ...]]:
    """The dependence, however it was stated."""
    return {
        frozenset((first, second)): (block.family, block.df, round(rho, _RHO_DECIMALS - 1))
        for block in study.dependence
        for first, second, rho in _restated(block, "gaussian", 1).pairs
    }


def usual_range(value: float) -> tuple[float, float]:
    """From 0 to twice the value, rounded up to two digits."""
    if not 1e-200 < abs(value) < 1e199:
        return -1, 1
    unit = 10.0 ** (floor(log10(2 * abs(value))) - 1)
    end = float(f"{unit * ceil(2 * abs(value) / unit - 1e-9):.2g}")
    return (0, end) if value > 0 else (-end, 0)


def number(study: Study, name: str, value: float, ends: tuple[float, float]) -> Parameter:
    """A parameter or a number of a law, which now has this value."""
    owner, _, key = name.partition(".")
    title = pretty(name) if name in study.laws or not key else f"{key} of {pretty(owner)}"
    return Parameter(title, SET + name, value, ends, lambda new: with_number(study, name, new))
