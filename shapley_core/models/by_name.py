"""Models that know their inputs or outputs by name. Going by position would mislabel their shares."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..notation import listing
from .event import Event, is_formula
from .formulas import Formula, formula_for


@dataclass(frozen=True)
class _WithFeatures:
    """A fitted model of the inputs at these ``positions``, which it knows as ``features``."""

    model: Any
    features: list[str]
    positions: list[int]

    def __call__(self, x: Any) -> Any:
        return self.model(pd.DataFrame(x).iloc[:, self.positions].set_axis(self.features, axis="columns"))


@dataclass(frozen=True)
class _WithOutputs:
    model: Any
    outputs: Sequence[Hashable]

    def __call__(self, x: Any) -> Any:
        returned = self.model(x)
        if not isinstance(returned, Mapping | pd.DataFrame):
            return returned
        missing = [name for name in self.outputs if name not in returned]
        if not missing:
            return np.ma.column_stack([returned[name] for name in self.outputs])
        if isinstance(returned, Mapping):
            given = listing([repr(name) for name in list(returned)[:10]])
            raise InputError(f"The model returns no output {missing[0]!r}. It has {given}.")
        return returned


def model_for(model: Any, inputs: tuple[str, ...], outputs: list[Hashable] | None = None) -> Any:
    """What a user gave, as a model of these inputs in their order."""
    if isinstance(model, str):
        return formula_for(model, inputs, outputs)
    if isinstance(model, Event):
        return Event(model_for(model.model, inputs, outputs), model.threshold)
    if isinstance(model, Formula) and (model.names != inputs or outputs or model.chosen[1:]):
        return formula_for(model.text, inputs, outputs or (None if model.chosen[1:] else model.chosen))
    if not callable(model):
        raise InputError("The model must be a function, such as pipeline.predict, or a formula as a string.")
    # A scikit-learn estimator remembers the columns that it was fitted to.
    if features := [
        str(name) for name in getattr(getattr(model, "__self__", model), "feature_names_in_", ())
    ]:
        model = _WithFeatures(model, features, _positions(features, inputs))
    return model if outputs is None or is_formula(model) else _WithOutputs(model, outputs)


def _positions(features: list[str], inputs: tuple[str, ...]) -> list[int]:
    missing = [name for name in features if name not in inputs]
    if len(missing) == len(features) == len(inputs):  # With no name in common, the order counts.
        return list(range(len(inputs)))
    if missing:
        raise InputError(
            f"The model was fitted to a column {missing[0]!r}, which is not among the inputs. "
            f"Name them as its columns are: {listing(features[:10])}."
        )
    return [inputs.index(name) for name in features]
