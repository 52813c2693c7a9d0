"""One position of all the Explorer's controls."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from math import ceil, floor
from typing import Any

import numpy as np

from ...arrays import Array
from ...inputs.copula import Family
from ...inputs.families import FAMILIES, TITLES, copula_with_tau, strongest_rho, theta_of
from ...inputs.kendall import tau_of
from ...models.catalogue import CATALOGUE
from ...models.catalogue.entry import Entry
from ...notation import listing, pretty, signed
from ...studies.dependence import Dependence
from ...studies.law_specs import checked_spec
from ...studies.parameters import Parameter
from ...studies.starts import without_unit_factors
from ...studies.study import Study
from ...studies.variations import SCALES_OTHERS, rho_title

COPULAS = {"independent": "Independent", **TITLES}
STRUCTURES = {"pair": "A pair", "all": "All", "chain": "A chain", "published": "As published"}
_STRUCTURES_IN_WORDS = {
    "all": "between all inputs",
    "chain": "along a chain",
    "published": "in the published pattern",
}
EFFORTS = {"live": None, "light": 2**16, "more": 2**20, "most": 2**23}
DF_RANGE = (1, 100)


@cache
def _laws(function: str, size: int, marginal: str) -> dict[str, dict[str, Any]]:
    specs = CATALOGUE[function].marginal_specs(size, marginal)
    return {name: checked_spec(name, spec) for name, spec in specs.items()}


def pair_id(pair: tuple[int, int]) -> str:
    return f"{pair[0] + 1}-{pair[1] + 1}"


@dataclass(frozen=True)
class Setting:
    """ρ is the Gaussian correlation; other copulas match its Kendall's τ.

    In a chain, inputs k apart get ρᵏ. In a published structure, ρ belongs to the strongest pair and the
    others keep their ratio to it.
    """

    function: str
    size: int
    beta: tuple[float, ...]
    marginal: str
    copula: str = "gaussian"
    structure: str = "pair"
    pair: tuple[int, int] = (0, 1)
    rho: float = 0.0
    df: float = 4
    effort: str = "live"
    seed: int = 0

    @classmethod
    def initial(cls, function: str) -> "Setting":
        entry = CATALOGUE[function]
        structure = "published" if entry.published else "pair"
        size = len(entry.marginal_specs())
        beta = entry.default_beta()
        return cls(function, size, beta, entry.marginal, structure=structure, pair=entry.pair, rho=entry.rho)

    @property
    def entry(self) -> Entry:
        return CATALOGUE[self.function]

    @property
    def family(self) -> Family:
        """Independence is the Gaussian copula with no correlation."""
        return FAMILIES.get(self.copula, FAMILIES["gaussian"])

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.entry.marginal_specs(self.size, self.marginal))

    def structures(self) -> list[str]:
        """The structures that this copula can take on these inputs."""
        published = self.entry.published
        in_pairs = len({name for pair in published for name in pair}) == 2 * len(published)
        is_elliptical = self.family.is_elliptical
        offered = {
            "pair": True,
            "all": self.size > 2 and not self.family.is_for_pairs_only,
            "chain": self.size > 2 and is_elliptical,
            "published": bool(published) and (in_pairs or is_elliptical),
        }
        return [structure for structure, is_offered in offered.items() if is_offered]

    @property
    def shown_pair(self) -> tuple[int, int]:
        """Two inputs whose dependence is ρ itself."""
        return {"pair": self.pair, "published": self.entry.pair}.get(self.structure, (0, 1))

    @property
    def learnt_pair(self) -> tuple[int, int]:
        """Why opens with the second of these known. In a model with its own laws, the first shows more."""
        first, second = self.shown_pair
        return (first, second) if self.entry.laws is None else (second, first)

    def rho_range(self) -> tuple[float, float, str]:
        """The ends of ρ, to two decimals, and why they are not ±1."""
        if (reach := strongest_rho(self.family.key)) < 1:
            limit = floor(100 * reach) / 100
            return -limit, limit, f"The {self.family.title} copula reaches only |ρ| ≤ {signed(reach, 3)}."
        if self.structure == "all" and not self.family.is_elliptical:
            return 0.0, 1.0, f"Among three or more inputs, the {COPULAS[self.copula]} copula needs ρ ≥ 0."
        if self.structure in ("all", "published"):
            spectrum = np.linalg.eigvalsh(self._correlations(1.0) - np.eye(self.size))
            low, high = ceil(-100 / spectrum[-1] - 1e-9) / 100, floor(-100 / spectrum[0] + 1e-9) / 100
            if (low, high) != (-1, 1):
                return low, high, "Beyond this range the correlations are impossible together."
        return -1.0, 1.0, ""

    def nearest_rho(self, rho: float) -> float:
        """A family may go past the two decimals of `rho_range` to its limit, so that a link can give that."""
        low, high, _ = self.rho_range()
        return rho if abs(rho) <= strongest_rho(self.family.key) < 1 else min(max(rho, low), high)

    def _correlations(self, rho: float) -> Array:
        distance = np.abs(np.subtract.outer(range(self.size), range(self.size)))
        if self.structure in ("all", "chain"):
            return np.asarray(rho ** (distance if self.structure == "chain" else np.minimum(distance, 1)))
        matrix = np.eye(self.size)
        for (i, j), ratio in self._pairs().items():
            matrix[i, j] = matrix[j, i] = rho * ratio
        return matrix

    def _pairs(self) -> dict[tuple[int, int], float]:
        if self.structure == "pair":
            return {self.pair: 1.0}
        at = self.names.index
        return {(at(a), at(b)): value / self.entry.rho for (a, b), value in self.entry.published.items()}

    def _blocks(self) -> dict[tuple[str, ...], float | Array]:
        """Each set of dependent inputs, with the ρ of all its pairs or else its matrix."""
        if self.copula == "independent":
            return {}
        if self.structure == "all":
            return {self.names: self.rho}
        joined = list(range(self.size))
        if self.structure != "chain":
            pairs = self._pairs()
            joined = sorted({position for pair in pairs for position in pair})
            if len(joined) == 2 * len(pairs):
                return {(self.names[i], self.names[j]): self.rho * ratio for (i, j), ratio in pairs.items()}
        return {tuple(self.names[at] for at in joined): self._correlations(self.rho)[np.ix_(joined, joined)]}

    def _stated(self, names: tuple[str, ...], rho: float | Array, is_rounded: bool) -> Dependence:
        df = float(self.df) if self.family.has_df else None
        if self.family.is_elliptical:
            return Dependence.of_matrix(self.copula, "parameter", names, np.round(rho, 12), df)
        # Six decimals can be read in a box, and move no share by more than 1e-5.
        tau = round(tau_of(float(rho)), 6) if is_rounded else tau_of(float(rho))
        return Dependence.of_matrix(self.copula, "kendall", names, tau, df)

    def _study(self, formula: str, *, is_rounded: bool = False) -> Study:
        return Study(
            formula=formula,
            laws=_laws(self.function, self.size, self.marginal),
            dependence=tuple(self._stated(names, rho, is_rounded) for names, rho in self._blocks().items()),
            budget=self.budget,
            seed=self.seed,
            title=self.entry.title,
        )

    def study(self) -> Study:
        """The question that these controls ask."""
        return self._study(without_unit_factors(self.entry.formula(self.beta)))

    def study_to_edit(self) -> Study:
        """The same question for Own model, where the coefficients are parameters and keep their sliders."""
        names = [f"b{j}" for j in range(1, len(self.beta) + 1)]
        study = self._study(self.entry.text(names), is_rounded=True)
        beta = {name: {"law": "constant", "value": b} for name, b in zip(names, self.beta, strict=True)}
        reaches = dict(zip(names, self.entry.beta_reaches(self.size), strict=True))
        return replace(study, laws={**study.laws, **beta}, sliders=reaches)

    @property
    def budget(self) -> int | None:
        return EFFORTS[self.effort]

    def dependence_in_words(self) -> str:
        """Kendall's τ, and the copula's own parameter where that is not ρ."""
        theta, is_reflected = theta_of(copula_with_tau(self.copula, tau_of(self.rho), self.df))
        words = f"Kendall's τ = {signed(tau_of(self.rho))}"
        if theta is not None:
            return f"{words}, θ = {signed(theta)}{', one input reflected' * is_reflected}."
        return (
            f"{words}; {'ρ is the copula parameter' if self.family.is_elliptical else 'θ is at its limit'}."
        )

    def in_words(self, *, with_copula: bool = True) -> str:
        """Everything that the numbers depend on, so that two settings that differ never read the same."""
        beta = ", ".join(f"{value:z.10g}" for value in self.beta)
        parts = [self.entry.title, f"β = ({beta})"]
        if self.entry.laws is None:
            parts.append(f"{self.marginal} marginals")
        if self.copula == "independent" and with_copula:
            parts.append("independent inputs")
        else:
            freedom = f" with {self.df:.10g} df" if self.family.has_df else ""
            parts += [f"{COPULAS[self.copula]} copula{freedom}"] if with_copula else []
            pair = f"between {listing([self.names[at] for at in self.pair])}"
            parts.append(f"ρ = {self.rho:z.10g} {_STRUCTURES_IN_WORDS.get(self.structure, pair)}")
        parts += [f"up to {self.budget:,} runs"] if self.budget else []
        if self.seed:
            parts.append(f"seed {self.seed}")
        return f"{', '.join(parts)}.".replace("-", "−")

    def caption(self, *, with_copula: bool = True) -> tuple[str, str]:
        return self.in_words(with_copula=with_copula), f"Y = {self.entry.formula(self.beta)}"

    def correlation(self) -> Parameter:
        """ρ as its slider moves it, which in a chain is no common factor of the correlations."""
        first, second = (self.names[at] for at in self.shown_pair)
        titles = {"all": "ρ of every pair", "chain": "ρ of neighbours in the chain"}
        return Parameter(
            titles.get(self.structure, rho_title(first, second)),
            "rho",
            self.rho,
            self.rho_range()[:2],
            lambda rho: replace(self, rho=rho).study(),
            note=SCALES_OTHERS if self.structure == "published" else "",
        )

    def coefficient(self, position: int) -> Parameter:
        """Out to twice its usual value. The range then doubles as needed, so that a drag seldom moves it."""
        reach = 2 * abs(self.entry.beta[position]) or 4
        while reach < abs(self.beta[position]):
            reach *= 2
        low, high = np.clip([-reach, reach], *self.entry.beta_range).tolist()

        def vary(value: float) -> Study:
            return replace(self, beta=(*self.beta[:position], value, *self.beta[position + 1 :])).study()

        return Parameter(
            pretty(f"β{position + 1}"), f"b{position + 1}", self.beta[position], (low, high), vary
        )
