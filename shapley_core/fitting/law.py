"""A joint law for some rows: a law for each column, and a copula for each dependent set."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Progress
from ..errors import InputError
from ..inputs.copula import Copula
from ..inputs.families import FAMILIES
from ..inputs.fit import Fit, Measurements
from ..inputs.joint import Inputs, with_fit
from ..tables.methods.stages import stage
from ..tables.selection import doubts_about_columns, with_text_names
from .columns import column_law, law_of_family
from .copulas import COPULAS, FittedBlock, dependent_sets, fitted_block
from .rows import rows_to_fit

INDEPENDENT = "independent"


def fitted_inputs(
    frame: pd.DataFrame, laws: Mapping[Any, Any] | None, copula: str | Copula | Mapping[Any, Any] | None
) -> Inputs:
    """The arguments are those of `Inputs.fit`."""
    rows = rows_to_fit(frame)
    if not isinstance(laws := {} if laws is None else laws, Mapping):
        raise InputError('Give laws as a mapping from a column to its law, such as {"rain": "gamma"}.')
    columns, laws = rows.measured.columns, {str(name): law for name, law in laws.items()}
    _require_columns("laws", list(laws), rows.measured)
    chosen = {
        name: law_of_family(name, values, laws[name].strip().lower()) if name in laws else column_law(values)
        for name, values in columns.items()
        if isinstance(laws.get(name, ""), str)
    }
    blocks, stated = _dependence(rows.measured, copula)
    marginals = {name: chosen[name].marginal() if name in chosen else laws[name] for name in columns}
    inputs = Inputs(marginals, stated | {block.names: block.copula() for block in blocks})
    is_independent = isinstance(copula, str) and not _family(copula)
    known = set(columns) if is_independent else {name for names in stated for name in names}
    choices = [f"{name}: {law.in_words()}" for name, law in chosen.items()]
    notes = [f"Fitted laws. {'; '.join([*choices, *(block.in_words() for block in blocks)])}.", *rows.notes]
    notes += doubts_about_columns(with_text_names(frame))
    joined = tuple(name for name in columns if name not in known)
    return with_fit(inputs, Fit(rows.worth, tuple(chosen), joined, rows.measured, notes=tuple(notes)))


def _require_columns(argument: str, names: list[str], measured: Measurements) -> None:
    for name in names:
        if name not in measured.columns:
            raise InputError(
                f"{argument} names {name!r}, which is not among the columns: {', '.join(measured.columns)}."
            )


def _dependence(
    measured: Measurements, copula: str | Copula | Mapping[Any, Any] | None
) -> tuple[list[FittedBlock], dict[tuple[str, ...], Copula]]:
    """The blocks that are fitted, and the copulas that are known."""
    if copula is None or isinstance(copula, str):
        families = COPULAS if copula is None else _family(copula)
        return fitted_blocks(measured, lambda done: None, families), {}
    given = copula if isinstance(copula, Mapping) else {tuple(measured.columns): copula}
    blocks, stated = [], {}
    for names, one in given.items():
        if not isinstance(names, tuple) or len(set(names)) < 2:
            raise InputError(f'A copula\'s inputs are a tuple such as ("a", "b"), not {names!r}.')
        _require_columns("copula", list(names), measured)
        if not isinstance(one, str):
            stated[names] = one
        elif families := _family(one):
            blocks.append(_block(measured, names, families, lambda done: None))
    rest = {
        name: values for name, values in measured.columns.items() if not any(name in names for names in given)
    }
    return blocks + (fitted_blocks(Measurements(rest), lambda done: None) if rest else []), stated


def _family(name: str) -> tuple[str, ...]:
    if (key := name.strip().lower()) not in (*COPULAS, INDEPENDENT):
        raise InputError(
            f"The copula {name!r} cannot be fitted. Choose from {', '.join(COPULAS)} and {INDEPENDENT}."
        )
    return () if key == INDEPENDENT else (key,)


def fitted_blocks(
    measured: Measurements, progress: Progress, families: tuple[str, ...] = COPULAS
) -> list[FittedBlock]:
    varying = {name: values for name, values in measured.columns.items() if np.ptp(values)}
    sets = dependent_sets(varying) if families and len(varying) > 1 else []
    return [
        _block(measured, names, families, stage(progress, done / len(sets), (done + 1) / len(sets)))
        for done, names in enumerate(sets)
    ]


def _block(
    measured: Measurements, names: tuple[str, ...], families: tuple[str, ...], progress: Progress
) -> FittedBlock:
    columns = {name: measured.columns[name] for name in names}
    if constant := [name for name, values in columns.items() if not np.ptp(values)]:
        raise InputError(f"{constant[0]} is constant, so no copula can be fitted to it.")
    if (block := fitted_block(columns, families, progress)) is None:
        raise InputError(
            f"The {FAMILIES[families[0]].title} copula cannot give the dependence of {', '.join(names)}, "
            "which is partly negative, or all but perfect. Choose the Gaussian or Student copula."
        )
    return block
