"""A fitted law's second opinion: the answer with its own rows as the law."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array, Model, Players, Progress
from ..errors import InputError
from ..estimates import Estimate, Outcome
from ..fitting.rows import misses_a_bend
from ..fitting.uncertainty import counted
from ..inputs.fit import Measurements
from ..inputs.joint import Inputs, fit_of, marginals_of
from ..inputs.marginals import is_constant
from .on_rows import run_on_rows
from .rows import Rows

ROWS_DIFFER = (
    "With the rows themselves as the law, the shares differ from these by more than chance allows. The "
    "fitted law misses something in the rows, so its intervals were widened to reach their answer."
)


@dataclass(frozen=True)
class OnArrays:
    """A model of arrays as a model of DataFrames."""

    model: Model

    def __call__(self, frame: pd.DataFrame) -> Any:
        return self.model(frame.to_numpy(float))


def measured_rows(inputs: Inputs, measured: Measurements) -> pd.DataFrame:
    """An input that was not measured is drawn from its law."""
    rows = inputs.sample(len(measured))
    for name, law in zip(inputs.names, marginals_of(inputs), strict=True):
        if name in measured.columns and not is_constant(law):
            rows[name] = measured.columns[name]
    return rows


def checked_against_rows(
    outcomes: Sequence[Outcome], model: Model, inputs: Inputs, players: Players, progress: Progress
) -> list[Outcome]:
    """No interval allows for a law of the wrong shape, which only the rows can show."""
    if (fit := fit_of(inputs)) is None or fit.measured is None:
        return list(outcomes)
    rows, random = Rows(measured_rows(inputs, fit.measured)), np.random.default_rng(0)
    try:
        others = run_on_rows(
            OnArrays(model), rows, players, len(outcomes), "auto", None, random, progress, None, None
        )
    except InputError as error:
        unchecked = f"The fitted law could not be checked against its rows. {error}"
        return [one.warned(unchecked) if isinstance(one, Estimate) else one for one in outcomes]
    is_misshapen = misses_a_bend(fit.measured, inputs, fit.rows)
    spent = counted(model, max(one.evaluations for one in others if isinstance(one, Estimate)))
    outcomes = [
        replace(one, evaluations=one.evaluations + spent) if isinstance(one, Estimate) else one
        for one in outcomes
    ]
    return [
        _reaching(one, other, is_misshapen=is_misshapen)
        if isinstance(one, Estimate) and isinstance(other, Estimate)
        else one
        for one, other in zip(outcomes, others, strict=True)
    ]


def are_apart(gaps: Array, margins: Array, of_rows: Array, *, are_rows_rough: bool) -> bool:
    """If the rows' answer has a warning, it must be twice as far off. Nor does a third decimal count."""
    return bool((np.abs(gaps) > margins + of_rows * (2 if are_rows_rough else 1) + 0.005).any())


def _reaching(found: Estimate, on_rows: Estimate, *, is_misshapen: bool) -> Estimate:
    """A law that is known to have the wrong shape gets only half the benefit of the rows' doubt."""
    gaps, of_rows = found.shares - on_rows.shares, on_rows.margins / (2 if is_misshapen else 1)
    if not are_apart(
        gaps, found.margins, of_rows, are_rows_rough=bool(on_rows.warnings) and not is_misshapen
    ):
        return found
    margins = np.maximum(found.margins, np.abs(gaps) + on_rows.margins)
    return replace(found.widened(float((margins - found.margins).max())), margins=margins).warned(ROWS_DIFFER)
