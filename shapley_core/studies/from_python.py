"""A study of Python's own objects: any function and any laws, which no file could hold."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from secrets import token_hex
from typing import Any

import numpy as np

from ..arrays import Array
from ..errors import InputError
from ..inputs.copula import Copula, Reflected
from ..inputs.families import KEYS_BY_CLASS
from ..inputs.joint import Inputs, copulas_of, fit_of, marginals_of, stated_copulas
from ..inputs.kendall import tau_of
from ..inputs.marginals import is_constant
from ..models.by_name import model_for
from ..models.event import Event
from ..models.formulas import Formula, inputs_in
from ..models.formulas.parameters import parameter_lines
from .dependence import Dependence
from .document import with_sliders
from .study import RHO, StudiedModel, Study


@dataclass(frozen=True)
class _Given:
    """What the user gave. Answers are remembered by a study's repr, which has only the ``token`` of this."""

    inputs: Inputs = field(repr=False)
    function: Callable[..., Any] | None = field(repr=False)
    #: The blocks that are of no family, and so have no ρ to vary.
    fixed_blocks: Mapping[tuple[str, ...], Copula] = field(repr=False)
    token: str = field(default_factory=lambda: token_hex(8))


@dataclass(frozen=True)
class _Call:
    """The user's function, as a model of ``names``. It gets its constant columns and keywords too."""

    function: Callable[..., Any]
    columns: tuple[str, ...]
    names: tuple[str, ...]
    constants: Mapping[str, float]

    def __call__(self, x: Array) -> Any:
        given = dict(zip(self.names, x.T, strict=True))
        given |= {name: np.full(len(x), value) for name, value in self.constants.items()}
        keywords = {name: value for name, value in self.constants.items() if name not in self.columns}
        try:
            return self.function(np.column_stack([given[name] for name in self.columns]), **keywords)
        except Exception as error:
            raise InputError(f"The model raised {type(error).__name__}: {error}") from error

    def ignored(self) -> set[str]:
        return set()


@dataclass(frozen=True, kw_only=True)
class PythonStudy(Study):
    """Only a constant has a spec in ``laws``. A function's keyword that has a slider is one of those."""

    given: _Given

    @property
    def is_program(self) -> bool:
        return False

    def marginals(self) -> dict[str, Any]:
        laws = dict(zip(self.given.inputs.names, marginals_of(self.given.inputs), strict=True))
        return {name: spec["value"] if spec else laws[name] for name, spec in self.laws.items()}

    def copulas(self) -> dict[tuple[str, ...], Copula]:
        return {**self.given.fixed_blocks, **super().copulas()}

    def law_key(self) -> str:
        return self.given.token + super().law_key()

    def model(self) -> StudiedModel:
        if self.given.function is None:
            return super().model()
        return _Call(self.given.function, self.given.inputs.names, tuple(self.laws), dict(self.constants))

    def _model_in_words(self) -> str:
        if self.given.function is None:
            return super()._model_in_words()
        name = getattr(self.given.function, "__name__", "")
        named = f"The Python function {name}" if name.isidentifier() else "A Python function"
        return "; ".join([named, *self._constants_in_words()])

    def _dependence_in_words(self) -> str:
        fixed = [f"{copula!r} on {', '.join(names)}" for names, copula in self.given.fixed_blocks.items()]
        return ". ".join(filter(None, [*fixed, super()._dependence_in_words()]))


def study_of(model: Any, inputs: Inputs, sliders: Mapping[str, Any] | None) -> Study:
    """The arguments are those of `explore`."""
    if not isinstance(inputs, Inputs):
        raise InputError(f"The inputs must be an Inputs, whose ρ can move, not a {type(inputs).__name__}.")
    ranges = _ranges(sliders)
    threshold = model.threshold if isinstance(model, Event) else None
    model = model.model if isinstance(model, Event) else model
    laws = zip(inputs.names, marginals_of(inputs), strict=True)
    constants = {name: float(law.atoms[0]) for name, law in laws if is_constant(law)}
    further = _further_parameters(model, inputs, ranges)
    is_formula = isinstance(model, str | Formula)
    model = model_for(model, (*inputs.names, *further) if is_formula else inputs.names)
    copulas = copulas_of(inputs)
    blocks = {names: block for names, copula in copulas.items() if (block := _stated(names, copula))}
    fixed = {names: copula for names, copula in copulas.items() if names not in blocks}
    study = PythonStudy(
        formula=model.text if is_formula else "",
        output=model.chosen[0] if is_formula and model.chosen != model.outputs else "",
        laws={name: {} for name in inputs.names}
        | {name: {"law": "constant", "value": value} for name, value in (constants | further).items()},
        dependence=tuple(blocks.values()) if copulas else _idle_blocks(inputs),
        threshold=threshold,
        given=_Given(inputs, None if is_formula else model, fixed),
    )
    fit = fit_of(inputs)
    return with_sliders(replace(study, fit=fit and replace(fit, rho=study.strongest_rho, notes=())), ranges)


def _ranges(sliders: Mapping[str, Any] | None) -> dict[str, dict[str, float]]:
    """As a study file states them."""
    refusal = InputError('sliders maps each parameter to its two ends, as in {"deductible": (0, 1000)}.')
    if not isinstance(sliders := sliders or {}, Mapping):
        raise refusal
    ranges = {}
    for name, ends in sliders.items():
        ends = [ends.get("low"), ends.get("high")] if isinstance(ends, Mapping) else ends
        if np.shape(ends) != (2,) or not all(isinstance(end, Real) for end in ends):
            raise refusal
        ranges[name] = {"low": float(ends[0]), "high": float(ends[1])}
    return ranges


def _further_parameters(
    model: Any, inputs: Inputs, ranges: Mapping[str, Mapping[str, float]]
) -> dict[str, float]:
    """A keyword of a function starts at its default. Any other name starts in the middle of its range."""
    middles = {name: (ends["low"] + ends["high"]) / 2 for name, ends in ranges.items()}
    middles = {name: middle for name, middle in middles.items() if name not in inputs.names}
    if isinstance(model, str | Formula):
        text = model if isinstance(model, str) else model.text
        used = set(inputs_in(text, [*inputs.names, *(set(middles) - set(parameter_lines(text, ())))]))
        return {name: middle for name, middle in middles.items() if name in used}
    if not middles or not callable(model):
        return {}
    keywords = dict(list(inspect.signature(model).parameters.items())[1:])
    if unknown := [name for name in middles if name not in keywords and name != RHO]:
        raise InputError(f"The slider {unknown[0]!r} is no constant input, and no keyword of the function.")
    defaults = {name: keywords[name].default for name in middles if name in keywords}
    return {name: float(one) if isinstance(one, Real) else middles[name] for name, one in defaults.items()}


def _stated(names: tuple[str, ...], copula: Any) -> Dependence | None:
    if isinstance(copula, Reflected):
        upright = _stated(names, copula.copula)
        tau = upright and tau_of(upright.rhos()[0, 1])
        return Dependence.of_matrix(upright.family, "kendall", names, -tau) if upright and tau else None
    if not (family := KEYS_BY_CLASS.get(type(copula))):
        return None
    stated = copula.theta if hasattr(copula, "theta") else copula.matrix(len(names))
    return Dependence.of_matrix(family, "parameter", names, stated, getattr(copula, "df", None))


def _idle_blocks(inputs: Inputs) -> tuple[Dependence, ...]:
    """A copula stated at independence still says which pair the slider is to join, and how."""
    blocks = (_stated(names, copula) for names, copula in stated_copulas(inputs).items())
    return tuple(replace(block, measure="kendall", pairs=()) for block in blocks if block)
