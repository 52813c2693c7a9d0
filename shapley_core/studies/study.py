"""A study: the one description of a question."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from threading import Lock
from typing import Any, Protocol

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached

from ..analysis import analyze
from ..arrays import Array, Progress
from ..errors import InputError
from ..inputs.copula import Copula
from ..inputs.fit import Fit
from ..inputs.groups import players_of
from ..inputs.joint import Inputs, with_fit
from ..models.event import Event
from ..models.formulas import Formula, parse_formula
from ..models.formulas.parameters import parameter_lines
from ..models.formulas.tokens import lines_of
from ..results.indices import Indices, as_event
from ..results.outputs import results_of
from ..routes.closed_forms import closed_form
from ..runs.emulated import EmulatedRuns
from ..runs.measured import OnArrays, measured_rows
from . import checks
from .dependence import Dependence
from .law_specs import build_law, describe_law
from .misspellings import misspellings

#: The name of the correlation among the sliders, unless a parameter has it.
RHO = "rho"
# A sweep asks for the same one at every point.
_parsed = lru_cache(maxsize=64)(parse_formula)


class StudiedModel(Protocol):
    def __call__(self, x: Array, /) -> Any: ...

    def ignored(self) -> set[str]:
        """The inputs that it is known not to read."""


@dataclass(frozen=True)
class ProgramSettings:
    """How many runs a program is to make, and how its results are read. What is empty is the usual."""

    runs: int | None = None
    outputs: tuple[str, ...] = ()
    #: The column that flags the runs that failed.
    failed: str = ""


@dataclass(frozen=True)
class Study:
    """A question, and all that its answer depends on. ``laws`` has each input's spec, in their order.

    With a ``threshold``, what is analysed is the event that the formula exceeds it. With no formula the
    model is a program, and only an emulator of its runs can answer.
    """

    formula: str
    laws: Mapping[str, Mapping[str, Any]]
    dependence: tuple[Dependence, ...] = ()
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    threshold: float | None = None
    budget: int | None = None
    seed: int = 0
    title: str = ""
    #: The line of the formula that is analysed, if not the last; or the program's output.
    output: str = ""
    #: It stands in for the model. A study file does not keep it.
    emulated: EmulatedRuns | None = None
    program: ProgramSettings = ProgramSettings()
    #: The range of a slider, by the name of its number, where that is not the usual range.
    sliders: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    #: The constant inputs that `varying` has taken out of ``laws``, with their values.
    constants: tuple[tuple[str, float], ...] = ()
    #: What the law was fitted to, if it is not known.
    fit: Fit | None = None
    #: Whether the rows of the ``fit`` take the place of the law. A study file does not keep it.
    on_rows: bool = False

    # Every view of a page asks for them, and so does each point of a sweep over a coefficient.
    @cached(
        LRUCache(2**15, getsizeof=lambda inputs: 32 + len(inputs) ** 2),
        key=lambda study: study.law_key(),
        lock=Lock(),
    )
    def inputs(self) -> Inputs:
        fit = replace(self.fit, measured=None) if self.fit and self.is_what_if else self.fit
        return with_fit(Inputs(self.marginals(), self.copulas()), fit)

    @property
    def strongest_rho(self) -> float:
        rhos = [rho for block in self.dependence for rho in np.triu(block.rhos(), 1).flat]
        return round(float(max(rhos, key=abs, default=0)), 6)

    @property
    def is_what_if(self) -> bool:
        """Whether the dependence has been moved from where it was fitted, so that the rows need not agree."""
        return self.fit is not None and abs(self.strongest_rho - self.fit.rho) > 1e-4

    def as_known(self) -> "Study":
        """The same law, with no doubt about it."""
        return replace(self, fit=None, on_rows=False)

    def rows(self) -> pd.DataFrame:
        """Those that the law was fitted to."""
        if self.fit is None or self.fit.measured is None:
            raise InputError("This study does not hold the rows that its law was fitted to.")
        return measured_rows(self.inputs(), self.fit.measured)

    def marginals(self) -> dict[str, Any]:
        return {name: build_law(name, spec) for name, spec in self.laws.items()}

    def copulas(self) -> dict[tuple[str, ...], Copula]:
        copulas = {}
        for number, block in enumerate(self.dependence, 1):
            try:
                copulas[block.inputs] = block.copula()
            except InputError as error:
                raise InputError(f"Dependence block {number}: {error}") from None
        return copulas

    def law_key(self) -> str:
        """Equal for studies with the same inputs."""
        return repr((self.laws, self.dependence, self.fit))

    def cache_key(self) -> str:
        """Equal for studies with the same answer."""
        return repr(replace(self, title="", program=ProgramSettings(), sliders={}))

    @property
    def is_program(self) -> bool:
        return not self.formula

    def constant_inputs(self) -> dict[str, float]:
        """A program's runs were made at one value of each, so they are not its parameters."""
        found = {name: spec["value"] for name, spec in self.laws.items() if spec.get("law") == "constant"}
        return {} if self.is_program else found

    def parameters(self) -> dict[str, float]:
        """The lines of the formula that only name a number, and then the constant inputs."""
        lines = parameter_lines(self.formula, tuple(self.laws))
        return {name: line.value for name, line in lines.items()} | self.constant_inputs()

    def law_numbers(self) -> dict[str, float]:
        """The numbers in the laws of the other inputs, by names such as "price.sd"."""
        laws = {name: spec for name, spec in self.laws.items() if spec.get("law") != "constant"}
        return {
            f"{name}.{key}": value
            for name, spec in laws.items()
            for key, value in spec.items()
            if isinstance(value, int | float)
        }

    def varying(self) -> "Study":
        """The same question with no constant among its inputs, so that no result has a row for one."""
        constants = self.constant_inputs()
        laws = {name: spec for name, spec in self.laws.items() if name not in constants}
        if not constants or not laws:
            return self
        blocks = (block.among(laws) for block in self.dependence)
        groups = {group: tuple(filter(laws.__contains__, inside)) for group, inside in self.groups.items()}
        return replace(
            self,
            laws=laws,
            constants=tuple(constants.items()),
            dependence=tuple(block for block in blocks if len(block.inputs) > 1),
            groups={group: inside for group, inside in groups.items() if inside},
        )

    def parsed(self) -> Formula:
        if not self.formula:
            raise InputError(
                "This study has no formula. If its model is a program, use the commands design and results."
            )
        formula = _parsed(self.formula, tuple(self.laws), self.constants)
        return formula.giving([self.output]) if self.output else formula

    def model(self) -> StudiedModel:
        """The formula or its stand-in, whether or not there is a threshold."""
        return self.emulated or self.parsed()

    def run(self, progress: Progress | None = None, method: str = "auto") -> Indices:
        inputs = self.inputs()
        if self.emulated:
            players, random = players_of(inputs.names, self.groups), np.random.default_rng(self.seed)
            outcomes = self.emulated.outcomes(
                inputs,
                list(players.values()),
                random,
                progress,
                budget=self.budget,
                method=method,
                threshold=self.threshold,
            )
            (result,) = results_of(list(players), outcomes)
        else:
            model = self.model() if self.threshold is None else Event(self.model(), self.threshold)
            result = analyze(
                OnArrays(model) if self.on_rows else model,
                self.rows() if self.on_rows else inputs,
                method="auto" if self.on_rows else method,
                budget=None if self.on_rows else self.budget,
                groups=self.groups,
                rng=self.seed,
                progress=progress,
            )
        result = replace(result, warnings=(*self.misspellings(), *result.warnings))
        return result if self.threshold is None else as_event(result, self.threshold)

    def misspellings(self) -> list[str]:
        return misspellings(self.parsed(), self.laws) if self.formula else []

    def has_closed_form(self) -> bool:
        players = list(players_of(tuple(self.laws), self.groups).values())
        return self.threshold is None and closed_form(self.model(), self.inputs(), players) is not None

    def ignored(self) -> set[str]:
        """The inputs and groups that the formula is known not to read."""
        inputs = self.model().ignored()
        groups = {group for group, inside in self.groups.items() if inputs.issuperset(inside)}
        return (inputs - set(self.groups)) | groups

    def output_quantile(self, probability: float) -> float:
        """A rough quantile of the formula's value, to three significant digits of its spread."""
        outputs = self.model()(self.inputs().sample(4096).to_numpy())
        low, quantile, high = np.nanquantile(outputs, [0.1, probability, 0.9])
        return round(float(quantile), 2 - int(np.floor(np.log10(high - low or 1))))

    def in_words(self) -> str:
        """The model and its dependence, short enough to stand under a figure."""
        blocks = self._dependence_in_words() or "Independent inputs"
        return f"{self.title + ': ' if self.title else ''}{self._model_in_words()}. {blocks}."

    def _dependence_in_words(self) -> str:
        return ". ".join(block.describe() for block in self.dependence)

    def _constants_in_words(self) -> list[str]:
        return [f"{name} = {checks.shown(value)}" for name, value in self.constants]

    def _model_in_words(self) -> str:
        if self.emulated:
            model = f"An emulator of {self.emulated.runs:,} runs of a program"
            return f"{model}, for its output {self.output}" if self.output else model
        model = "; ".join([*self._constants_in_words(), *lines_of(self.formula)]) or "A program"
        return f"{model}, for {self.output}" if self.output else model

    def facts(self) -> dict[str, str]:
        """The study in words, for a report."""
        facts = {"Model": self._model_in_words()}
        if self.threshold is not None:
            facts["Event"] = f"{self.output or 'the output'} exceeds {checks.shown(self.threshold)}"
        facts |= {f"Input {name}": describe_law(spec) for name, spec in self.laws.items() if spec}
        facts["Dependence"] = self._dependence_in_words() or "none"
        if self.fit:
            facts["Fitted"] = f"{', '.join(self.fit.marginals)}, to {self.fit.rows:,} independent rows"
        return facts | {f"Group {group}": ", ".join(inside) for group, inside in self.groups.items()}
