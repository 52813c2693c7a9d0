"""What the catalogue knows about a test function."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.resources import files
from typing import Any, TypeAlias

from ...notation import pretty
from ..formulas.marks import with_marks
from .typesetting import Coefficient, equation, spellings

LawSpec: TypeAlias = Mapping[str, Any]
Beta: TypeAlias = tuple[float, ...]


def normal(mean: float, sd: float, **cuts: float) -> LawSpec:
    return {"law": "normal", "mean": mean, "sd": sd, **cuts}


def uniform(low: float, high: float) -> LawSpec:
    return {"law": "uniform", "low": low, "high": high}


def triangular(low: float, mode: float, high: float) -> LawSpec:
    return {"law": "triangular", "low": low, "mode": mode, "high": high}


STANDARD_LAWS: Mapping[str, LawSpec] = {
    "normal": normal(0, 1),
    "uniform": uniform(0, 1),
    "exponential": {"law": "exponential", "rate": 1},
}


@dataclass(frozen=True)
class Entry:
    """A test function with coefficients β.

    A physical model names its inputs in ``laws``. A textbook function has inputs x1, x2, ... that share
    one of ``shared_laws``; if ``sizes`` offers a choice, it has one coefficient for each input.
    """

    key: str
    title: str
    #: The right-hand side in LaTeX, with these coefficients written in.
    latex_at: Callable[[Sequence[Coefficient]], str]
    about: str
    source: str
    #: The formula with these numbers or names for its coefficients.
    text: Callable[[Sequence[str]], str]
    beta: Beta
    beta_range: tuple[float, float]
    #: For each coefficient, the part of ``beta_range`` that is worth a slider's length.
    reaches: tuple[tuple[float, float], ...]
    #: The number of inputs at first, and the fewest and most on offer.
    size: int = 0
    sizes: tuple[int, int] | None = None
    laws: Mapping[str, LawSpec] | None = None
    shared_laws: Mapping[str, LawSpec] = field(default_factory=lambda: STANDARD_LAWS)
    #: The key in ``shared_laws`` at first.
    marginal: str = "normal"
    #: Published Gaussian copula correlations, the strongest first.
    published: Mapping[tuple[str, str], float] = field(default_factory=dict)
    #: The positions of the pair that is dependent at first, and its ρ.
    pair: tuple[int, int] = (0, 1)
    rho: float = 0.5
    #: The output above which the model is said to fail, if there is one.
    threshold: float | None = None
    #: Why anyone computes a physical model, in one plain line.
    stake: str = ""
    #: Each input in plain words, and its unit if it has one.
    meanings: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    #: How the typeset formula writes an input, where that is not its name.
    symbols: Mapping[str, str] = field(default_factory=dict)

    @property
    def titles(self) -> dict[str, str]:
        """Such as "Friction, Ks"."""
        return {
            name: f"{words}, {self.symbols.get(name, pretty(name))}"
            for name, (words, _) in self.meanings.items()
        }

    @property
    def titles_with_units(self) -> dict[str, str]:
        """Such as "Flow, Q (m³/s)"."""
        titles = self.titles
        return {
            name: titles[name] + (f" ({unit})" if unit else "") for name, (_, unit) in self.meanings.items()
        }

    @cached_property
    def drawing(self) -> str:
        """A physical model's picture, as SVG."""
        path = files(__package__) / "drawings" / f"{self.key}.svg"
        return path.read_text(encoding="utf-8") if path.is_file() else ""

    def marginal_specs(self, size: int | None = None, marginal: str | None = None) -> dict[str, LawSpec]:
        if self.laws is not None:
            return dict(self.laws)
        return {f"x{j + 1}": self.shared_laws[marginal or self.marginal] for j in range(size or self.size)}

    def default_beta(self, size: int | None = None) -> Beta:
        return self.beta[: size or self.size] if self.sizes else self.beta

    def beta_reaches(self, size: int | None = None) -> list[tuple[float, float]]:
        return list(self.reaches[: len(self.default_beta(size))])

    def equation_at(self, beta: Beta) -> str:
        """Its coefficients move the sliders b1, b2 and so on."""
        latex = self.latex_at([Coefficient(f"b{j}", value) for j, value in enumerate(beta, 1)])
        names = self.marginal_specs(len(beta) if self.sizes else None)
        inputs = {typeset: name for name in names for typeset in spellings(self.symbols.get(name, name))}
        return equation(with_marks(latex, inputs))

    def formula(self, beta: Beta | None = None) -> str:
        """The function as text that `analyze` accepts."""
        text = self.text([f"{value:.10g}" for value in beta or self.default_beta()])
        return text.replace("+ -", "- ")
