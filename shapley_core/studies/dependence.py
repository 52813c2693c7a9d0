"""One block of dependent inputs, as its author stated it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..inputs.copula import Copula, Family, checked_parameter
from ..inputs.correlation import is_possible
from ..inputs.families import FAMILIES, copula_with_tau, tau_with_theta, theta_of
from ..inputs.kendall import rho_of
from ..inputs.nearest import nearest_correlation
from . import checks
from .measures import MEASURES, elliptical_measures, elliptical_parameters, tau_from_spearman

Pair: TypeAlias = tuple[str, str, float]
_DECIMALS = 3
_PAIRS_NAMED = 6


class ImpossibleCorrelations(InputError):
    """Each value is allowed, but not all together. `Dependence.nearest` gives values that are."""


@dataclass(frozen=True)
class Dependence:
    """``family`` is a key of `FAMILIES` and ``measure`` one of `MEASURES`. A pair left out has 0."""

    family: str
    measure: str
    inputs: tuple[str, ...]
    pairs: tuple[Pair, ...]
    df: float | None = None

    @classmethod
    def of_matrix(
        cls, family: str, measure: str, inputs: Sequence[str], stated: float | Array, df: float | None = None
    ) -> "Dependence":
        """``stated`` is the matrix, or one value for every pair. Nothing is checked."""
        matrix = np.broadcast_to(stated, (len(inputs), len(inputs)))
        return cls(family, measure, tuple(inputs), _pairs_in(inputs, matrix), df)

    @property
    def kind(self) -> Family:
        return FAMILIES[self.family]

    @property
    def common_value(self) -> float | None:
        """The value of every pair, if they all have the same."""
        values = {value for at, row in enumerate(self.matrix().tolist()) for value in row[:at]}
        return float(values.pop()) if len(values) == 1 else None

    def among(self, names: Collection[str]) -> "Dependence":
        """The block without its other inputs."""
        pairs = tuple(pair for pair in self.pairs if pair[0] in names and pair[1] in names)
        return replace(self, inputs=tuple(name for name in self.inputs if name in names), pairs=pairs)

    def matrix(self) -> Array:
        matrix = np.eye(len(self.inputs))
        for first, second, value in self.pairs:
            row, column = self.inputs.index(first), self.inputs.index(second)
            matrix[row, column] = matrix[column, row] = value
        return matrix

    def rhos(self) -> Array:
        """For each pair, the Gaussian correlation that has its Kendall's τ."""
        if self.kind.is_elliptical:
            return self._parameters(self.matrix())
        tau = self.common_value or 0.0
        if self.measure == "spearman":
            tau = float(tau_from_spearman(self.family, np.array(tau)))
        elif self.measure == "parameter":
            tau = tau_with_theta(self.family, tau)
        return np.where(np.eye(len(self.inputs)), 1, rho_of(tau))

    def copula(self) -> Copula:
        if not self.kind.is_elliptical:
            copula = self._one_parameter_copula()
            copula.parts(self.inputs, list(range(len(self.inputs))))  # It may take two inputs only.
            return copula
        parameters = self._parameters(self.matrix())
        if not is_possible(parameters):
            raise ImpossibleCorrelations(f"{self.why_impossible()} {self._offer()}")
        corr = parameters if self.common_value is None else parameters[0, 1]
        return self.kind.copula(corr, self.df)

    def why_impossible(self) -> str:
        """Which step fails, for a block that `copula` refuses with `ImpossibleCorrelations`."""
        stated, title = f"{MEASURES[self.measure]}s", self.kind.title
        if not is_possible(self.matrix()):
            return f"These {stated} are impossible together: no inputs can have them all."
        return (
            f"These {stated} form a valid matrix, but turned into the {title} copula's parameters "
            f"they no longer do, so no {title} copula has them all."
        )

    def nearest(self) -> "Dependence":
        """The block with the nearest possible copula parameters, in its own measure to three decimals."""
        target = nearest_correlation(self._parameters(self.matrix()))
        # Rounding can step back over the edge, so shrink until the rounded values hold. All zeros do.
        for shrinkage in (0, *np.geomspace(1e-4, 1, 24)):
            exact = elliptical_measures(self.family, self.measure, (1 - shrinkage) * target, self.df or 4)
            stated = np.round(exact, _DECIMALS)
            np.fill_diagonal(stated, 1)
            if is_possible(self._parameters(stated)):
                break
        return replace(self, pairs=_pairs_in(self.inputs, stated))

    def changes_to(self, other: "Dependence") -> list[tuple[str, str, float, float]]:
        """The pairs that differ, each with its old and new value, largest change first."""
        old, new = self.matrix(), other.matrix()
        changes = [
            (first, second, float(old[row, column]), float(new[row, column]))
            for (row, first), (column, second) in combinations(enumerate(self.inputs), 2)
            if old[row, column] != new[row, column]
        ]
        return sorted(changes, key=lambda change: -round(abs(change[3] - change[2]), 9))

    def describe(self) -> str:
        title = f"{self.kind.title} copula" + (f" with {self.df:g} degrees of freedom" if self.df else "")
        if (value := self.common_value) is not None:
            return f"{title} on {', '.join(self.inputs)}; {MEASURES[self.measure]} {value:g}"
        listed = ", ".join(f"({first}, {second}) {value:g}" for first, second, value in self.pairs)
        return f"{title} on {', '.join(self.inputs)}; {MEASURES[self.measure]}s {listed}"

    def translation(self) -> str:
        """The copula's own parameters, if the block was stated in another measure."""
        if self.measure == "parameter" or not self.pairs:
            return ""
        if self.kind.is_elliptical:
            pairs = _pairs_in(self.inputs, self._parameters(self.matrix()))
            listed = ", ".join(
                f"({first}, {second}) {value:.3f}" for first, second, value in pairs[:_PAIRS_NAMED]
            )
            return f"As copula parameters: {listed}{', …' if pairs[_PAIRS_NAMED:] else '.'}"
        theta, is_reflected = theta_of(self.copula())
        if theta is None:
            return "Perfect dependence is the same in every family."
        return (
            f"The copula parameter is θ = {theta:.4g}{f', with {self.inputs[1]} reflected' * is_reflected}."
        )

    def _parameters(self, stated: Array) -> Array:
        return elliptical_parameters(self.family, self.measure, stated, self.df or 4)

    def _one_parameter_copula(self) -> Copula:
        value, title = self.common_value, self.kind.title
        if value is None:
            raise InputError(
                f"The {title} copula has one value for all its pairs. Give each pair a block of its own, "
                "or choose the Gaussian or Student copula."
            )
        if self.measure == "parameter":
            return self.kind.copula(value, self.df)
        if self.measure == "spearman" and abs(value) > float(reach := self.kind.strongest_spearman):
            raise InputError(
                f"The {title} copula reaches only Spearman correlations from −{reach} to {reach}, "
                f"not {value:g}. Weaken the dependence or choose another copula."
            )
        tau = value if self.measure == "kendall" else float(tau_from_spearman(self.family, np.array(value)))
        return copula_with_tau(self.family, tau)

    def _offer(self) -> str:
        changes = self.changes_to(self.nearest())
        named = ", ".join(f"({first}, {second}) {new:g}" for first, second, _, new in changes[:_PAIRS_NAMED])
        more = f", with {len(changes) - _PAIRS_NAMED} smaller changes" if len(changes) > _PAIRS_NAMED else ""
        return f"The nearest valid values are {named}{more}."


def dependence_from(spec: Mapping[str, Any], names: Sequence[str], label: str = "The block") -> Dependence:
    """Check a `[[dependence]]` table against the study's inputs."""
    checks.table(label, spec, '{ copula = "gaussian", measure = "spearman", pairs = [["a", "b", 0.5]] }')
    checks.keys(label, spec, ["copula"], ["measure", "inputs", "value", "pairs", "matrix", "df"])
    family = checks.choice(f"{label}: the copula", spec["copula"], FAMILIES)
    measure = _measure(label, spec.get("measure"))
    if ("df" in spec) != FAMILIES[family].has_df:
        raise InputError(f"{label}: the Student copula, and no other, needs df, its degrees of freedom.")
    df = None
    if "df" in spec:
        df = checked_parameter(f"{label}: df", checks.number(f"{label}: df", spec["df"]), 1, 1e6)
    inputs, pairs = _inputs_and_pairs(label, spec, names)
    for first, second, value in pairs:
        if abs(value) > 1 and (measure != "parameter" or FAMILIES[family].is_elliptical):
            raise InputError(
                f"{label}: the {MEASURES[measure]} of {first} and {second} must be from −1 to 1, "
                f"not {value:g}."
            )
    # One order and no zeros, so that a block is equal to itself however it was written.
    return Dependence.of_matrix(
        family, measure, inputs, Dependence(family, measure, inputs, pairs).matrix(), df
    )


def spec_of(block: Dependence) -> dict[str, Any]:
    """The shortest table that `dependence_from` reads back as this block."""
    spec: dict[str, Any] = {"copula": block.family, "measure": block.measure}
    if block.df is not None:
        spec["df"] = block.df
    if block.common_value is not None:
        return spec | {"inputs": block.inputs, "value": block.common_value}
    if block.inputs != _mentioned(block.pairs):
        spec["inputs"] = block.inputs
    return spec | {"pairs": block.pairs}


def _measure(label: str, given: object) -> str:
    if given is None:
        raise InputError(
            f'{label} must say what its numbers are: measure = "spearman", "kendall" or "parameter".'
        )
    if isinstance(given, str) and given.lower() == "pearson":
        raise InputError(
            f'{label}: a Pearson correlation depends on the marginals, so state "spearman" or "kendall". '
            'For normal inputs and a Gaussian copula, Pearson is the same as "parameter".'
        )
    return checks.choice(f"{label}: the measure", given, MEASURES)


def _mentioned(pairs: Sequence[Pair]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for first, second, _ in pairs for name in (first, second)))


def _pairs_in(inputs: Sequence[str], matrix: Array) -> tuple[Pair, ...]:
    return tuple(
        (first, second, float(matrix[row, column]))
        for (row, first), (column, second) in combinations(enumerate(inputs), 2)
        if matrix[row, column]
    )


def _inputs_and_pairs(
    label: str, spec: Mapping[str, Any], names: Sequence[str]
) -> tuple[tuple[str, ...], tuple[Pair, ...]]:
    if sum(form in spec for form in ("value", "pairs", "matrix")) != 1:
        raise InputError(f"{label} needs exactly one of value, pairs and matrix.")
    if "inputs" not in spec and "pairs" not in spec:
        raise InputError(f'{label} must name its inputs, as in inputs = ["a", "b"].')
    if "inputs" in spec:
        listed = checks.listed(f"{label}: inputs", spec["inputs"], '["a", "b"]')
        names = tuple(checks.input_name(label, name, names) for name in listed)
        if len(set(names)) < len(names):
            raise InputError(f"{label} lists {max(names, key=names.count)!r} twice.")
    pairs = _listed_pairs(label, spec["pairs"], names) if "pairs" in spec else ()
    inputs = tuple(names) if "inputs" in spec else _mentioned(pairs)
    if len(inputs) < 2:
        raise InputError(f"{label} needs two or more inputs.")
    if "value" in spec:
        value = checks.number(f"{label}: value", spec["value"])
        pairs = tuple((first, second, value) for first, second in combinations(inputs, 2))
    if "matrix" in spec:
        pairs = _pairs_in(inputs, _square_matrix(label, spec["matrix"], inputs))
    return inputs, pairs


def _listed_pairs(label: str, given: object, names: Sequence[str]) -> tuple[Pair, ...]:
    pairs: dict[frozenset[str], Pair] = {}
    for entry in checks.listed(f"{label}: pairs", given, '[["a", "b", 0.5]]'):
        if not isinstance(entry, list | tuple) or len(entry) != 3:
            raise InputError(
                f'{label}: each pair is two names and a number, as in pairs = [["a", "b", 0.5]].'
            )
        first, second = (checks.input_name(label, name, names) for name in entry[:2])
        if first == second:
            raise InputError(f"{label} pairs {first} with itself. Choose two different inputs.")
        if (key := frozenset((first, second))) in pairs:
            raise InputError(f"{label} gives the pair {first} and {second} twice. Keep one.")
        pairs[key] = first, second, checks.number(f"{label}: the value for {first} and {second}", entry[2])
    return tuple(pairs.values())


def _square_matrix(label: str, given: object, inputs: Sequence[str]) -> Array:
    size, example = len(inputs), "[[1, 0.5], [0.5, 1]]"
    rows = checks.listed(f"{label}: matrix", given, example)
    needs = f"{label}: the matrix needs {size} rows of {size} numbers, for {', '.join(inputs)}."
    if len(rows) != size:
        raise InputError(f"{needs} It has {len(rows)}.")
    for at, row in enumerate(rows):
        if not isinstance(row, list | tuple) or len(row) != size:
            found = f"has {len(row)}" if isinstance(row, list | tuple) else "is not a list"
            raise InputError(f"{needs} Row {at + 1}, for {inputs[at]}, {found}.")
    matrix = np.array([[checks.number(f"{label}: each entry", entry) for entry in row] for row in rows])
    for at, name in enumerate(inputs):
        if abs(matrix[at, at] - 1) > 1e-9:
            raise InputError(
                f"{label}: the matrix has {matrix[at, at]:g} on its diagonal for {name}, not 1. "
                "Give correlations, not covariances."
            )
    for row, column in np.argwhere(np.abs(matrix - matrix.T) > 1e-9)[:1]:
        raise InputError(
            f"{label}: the matrix must be symmetric, but it gives {inputs[row]} and {inputs[column]} both "
            f"{matrix[row, column]:g} and {matrix[column, row]:g}."
        )
    return matrix
