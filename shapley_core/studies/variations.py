"""A study with one thing varied: the strength of its dependence, its copula, or one of its numbers."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..inputs.families import FAMILIES
from ..inputs.joint import marginals_of
from ..inputs.kendall import tau_of
from ..inputs.marginals import is_constant
from ..notation import pretty
from .dependence import Dependence
from .parameters import Parameter
from .study import Study

_NUMBER = re.compile(r"(?<![\w.])(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_MOST_NUMBERS = 60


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
    laws = zip(study.laws, marginals_of(replace(study, dependence=()).inputs()), strict=True)
    varying = [name for name, law in laws if not is_constant(law)]
    if len(varying) < 2:
        raise InputError("Dependence needs two inputs that vary.")
    if pair := strongest_pair(study):
        first, second, rho = pair
        blocks, unit = study.dependence, rho
    else:
        idle = study.dependence[0] if study.dependence else Dependence("gaussian", "", tuple(varying), ())
        (first, second), rho, unit = idle.inputs[:2], 0.0, 1.0
        blocks = (Dependence.of_matrix(idle.family, "kendall", (first, second), unit, idle.df),)

    def vary(value: float) -> Study:
        return replace(study, dependence=tuple(_restated(one, one.family, value / unit) for one in blocks))

    impossible = "the copula cannot give that dependence"
    if all(FAMILIES[block.family].is_elliptical for block in blocks):
        impossible = "the correlations are impossible together"
    pairs = sum(len(_restated(block, "gaussian", 1).pairs) for block in blocks)
    return Parameter(rho_title(first, second, scales_others=pairs > 1), rho, (-1, 1), vary, impossible)


def rho_title(first: str, second: str, *, scales_others: bool) -> str:
    pair = f"ρ of {pretty(first)} and {pretty(second)}"
    return f"{pair} (every correlation is scaled with it)" if scales_others else pair


def under_every_copula(study: Study) -> tuple[dict[str, Study], list[str]]:
    """The copulas that can give every pair its Kendall's τ, and the names of those that cannot."""
    matched = {"Independent": replace(study, dependence=())}
    for key, family in FAMILIES.items():
        with suppress(InputError):
            other = replace(study, dependence=tuple(_restated(block, key, 1) for block in study.dependence))
            other.inputs()
            matched[family.title] = other
    return matched, [family.title for family in FAMILIES.values() if family.title not in matched]


def numbers(study: Study) -> list[Parameter]:
    """The numbers written in the formula, and then those of the laws."""

    def around(title: str, value: float, vary: Callable[[float], Study]) -> Parameter:
        reach = abs(value) or 1
        return Parameter(title, value, (value - reach, value + reach), vary)

    def in_formula(match: re.Match[str]) -> Parameter:
        before, after = study.formula[: match.start()], study.formula[match.end() :]
        title = " ".join(f"{before[-8:]}[{match[0]}]{after[:8]}".split())
        return around(title, float(match[0]), lambda new: replace(study, formula=f"{before}({new!r}){after}"))

    def in_law(name: str, key: str) -> Parameter:
        def vary(new: float) -> Study:
            return replace(study, laws={**study.laws, name: {**study.laws[name], key: new}})

        return around(f"{key} of {pretty(name)}", float(study.laws[name][key]), vary)

    found = [in_formula(match) for match in _NUMBER.finditer(study.formula)][:_MOST_NUMBERS]
    for name, spec in study.laws.items():
        found += [in_law(name, key) for key, value in spec.items() if isinstance(value, int | float)]
    return found
