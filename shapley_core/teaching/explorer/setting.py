"""One position of all the Explorer's controls."""

import json
from dataclasses import dataclass, replace
from functools import cache, cached_property
from math import ceil, floor
from typing import Any

import numpy as np

from ...arrays import Array
from ...errors import InputError
from ...inputs.copula import Family, checked_parameter
from ...inputs.families import FAMILIES, TITLES, copula_with_tau, strongest_rho, theta_of
from ...inputs.kendall import tau_of
from ...inputs.seeds import MAX_CONTROL_SEED
from ...models.catalogue import CATALOGUE
from ...models.catalogue.entry import Entry
from ...notation import listing, signed
from ...studies.dependence import Dependence
from ...studies.law_specs import checked_spec
from ...studies.starts import without_unit_factors
from ...studies.study import Study

COPULAS = {"independent": "Independent", **TITLES}
STRUCTURES = {"pair": "A pair", "all": "All", "chain": "A chain", "published": "As published"}
_STRUCTURES_IN_WORDS = {
    "all": "between all inputs",
    "chain": "along a chain",
    "published": "in the published pattern",
}
EFFORTS = {"light": 2**16, "live": None, "more": 2**20, "most": 2**23}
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

    def rho_range(self) -> tuple[float, float, str]:
        """The ends of ρ, to two decimals, and why they are not ±1."""
        if (reach := strongest_rho(self.family.key)) < 1:
            limit = floor(100 * reach) / 100
            return -limit, limit, f"The {self.family.title} copula reaches only |ρ| ≤ {reach:.3f}."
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

    def _stated(self, names: tuple[str, ...], rho: float | Array, to_edit: bool) -> Dependence:
        df = float(self.df) if self.family.has_df else None
        if self.family.is_elliptical:
            return Dependence.of_matrix(self.copula, "parameter", names, np.round(rho, 12), df)
        # Six decimals can be read in a box, and move no share by more than 1e-5.
        tau = round(tau_of(float(rho)), 6) if to_edit else tau_of(float(rho))
        return Dependence.of_matrix(self.copula, "kendall", names, tau, df)

    def study(self, *, to_edit: bool = False) -> Study:
        """The question that these controls ask. ``to_edit`` rounds it for the boxes of Own model."""
        return Study(
            formula=without_unit_factors(self.entry.formula(self.beta)),
            laws=_laws(self.function, self.size, self.marginal),
            dependence=tuple(self._stated(names, rho, to_edit) for names, rho in self._blocks().items()),
            budget=self.budget,
            seed=self.seed,
            title=self.entry.title,
            is_hurried=not to_edit,
        )

    @property
    def budget(self) -> int | None:
        """At the light effort, a model that polynomials can fit needs only a small design."""
        is_gaussian = self.copula in ("independent", "gaussian") or not (self.rho or self.family.has_df)
        is_fitted = self.size > 3 and is_gaussian and not self.entry.has_kinks
        return 2**10 if self.effort == "light" and is_fitted else EFFORTS[self.effort]

    def independent(self) -> "Setting":
        """One setting, and so one remembered result, whatever the dependence was."""
        return replace(self, copula="independent", structure="pair", pair=(0, 1), rho=0.0, df=4)

    def with_coefficient(self, position: int, value: float) -> "Setting":
        return replace(self, beta=(*self.beta[:position], value, *self.beta[position + 1 :]))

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
        parts += [f"{self.marginal} marginals"] * (self.entry.laws is None)
        if self.copula == "independent" and with_copula:
            parts.append("independent inputs")
        else:
            freedom = f" with {self.df:.10g} df" * self.family.has_df
            parts += [f"{COPULAS[self.copula]} copula{freedom}"] * with_copula
            pair = f"between {listing([self.names[at] for at in self.pair])}"
            parts.append(f"ρ = {self.rho:z.10g} {_STRUCTURES_IN_WORDS.get(self.structure, pair)}")
        parts += [f"up to {self.budget:,} runs"] if self.budget else []
        parts += [f"seed {self.seed}"] * bool(self.seed)
        return f"{', '.join(parts)}.".replace("-", "−")

    def caption(self, *, with_copula: bool = True) -> tuple[str, str]:
        return self.in_words(with_copula=with_copula), f"Y = {self.entry.formula(self.beta)}"

    def address(self) -> dict[str, str]:
        """The parameters that open this setting in the Explorer."""
        return {
            "f": self.function,
            **({"d": str(self.size)} if self.entry.sizes else {}),
            **{f"b{j}": f"{value:z.10g}" for j, value in enumerate(self.beta, 1)},
            **({"marginal": self.marginal} if self.entry.laws is None else {}),
            "copula": self.copula,
            **({"among": self.structure, "pair": pair_id(self.pair)} if self.size > 2 else {}),
            "rho": f"{self.rho:z.10g}",
            **({"df": f"{self.df:.10g}"} if self.family.has_df else {}),
        }

    def to_text(self) -> str:
        """The function, and whatever differs from its initial setting."""
        initial = Setting.initial(self.function)
        changed = {name: getattr(self, name) for name in self.__match_args__}
        changed = {name: value for name, value in changed.items() if value != getattr(initial, name)}
        return json.dumps({"function": self.function, **changed}, separators=(",", ":"))

    @classmethod
    def from_text(cls, text: str) -> "Setting":
        """The inverse of `to_text`, for text that anyone may have edited."""
        try:
            given: Any = {key: tuple(v) if isinstance(v, list) else v for key, v in json.loads(text).items()}
            setting = replace(cls.initial(given["function"]), **given)
            if setting._is_reachable():
                return setting
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
            pass
        raise InputError("The pinned setting in this address cannot be read.")

    def _is_reachable(self) -> bool:
        entry, usual_size = self.entry, len(self.entry.marginal_specs())
        whole_numbers = [
            (self.size, *(entry.sizes or (usual_size, usual_size))),
            (self.seed, 0, MAX_CONTROL_SEED),
        ]
        whole_numbers += [(position, 0, self.size - 1) for position in self.pair]
        if not all(isinstance(value, int) and low <= value <= high for value, low, high in whole_numbers):
            return False
        for value in self.beta:
            checked_parameter("β", value, *entry.beta_range)
        checked_parameter("df", self.df, *DF_RANGE)
        return (
            len(self.beta) == len(entry.default_beta(self.size))
            and len(self.pair) == len(set(self.pair)) == 2
            and self.marginal in entry.shared_laws
            and self.copula in COPULAS
            and self.effort in EFFORTS
            and self.structure in self.structures()
            and self.nearest_rho(self.rho) == self.rho
        )
