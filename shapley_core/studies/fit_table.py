"""The table [fit] of a study file: what its law was fitted to."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import InputError
from ..fitting.rows import FEWEST_ROWS, LEAST_WORTH, MAX_CELLS, MAX_COLUMNS
from ..inputs.fit import Fit, Measurements
from . import checks


def fit_from(given: object, names: Sequence[str]) -> Fit:
    table = checks.table("fit", given, "{ rows = 200 }")
    checks.keys("[fit]", table, ["rows"], ["inputs", "rho", "columns"])
    listed = checks.listed("[fit]: inputs", table.get("inputs", names), '["a", "b"]')
    fitted = tuple(dict.fromkeys(checks.input_name("[fit]", name, names) for name in listed))
    if not 1 <= len(fitted) <= MAX_COLUMNS:
        raise InputError(f"[fit] takes from 1 to {MAX_COLUMNS} inputs, not {len(fitted)}.")
    return Fit(
        rows=checks.whole_number("[fit]: rows", table["rows"], LEAST_WORTH, 10**9),
        marginals=fitted,
        dependence=fitted,
        measured=_measurements(table["columns"], fitted) if "columns" in table else None,
        rho=checks.number("[fit]: rho", table.get("rho", 0)),
    )


def _measurements(given: object, names: Sequence[str]) -> Measurements:
    table = checks.table("[fit]: columns", given, "{ a = [1.2, 0.7] }")
    checks.keys("[fit.columns]", table, names)
    columns = {name: checks.listed(f"The column {name}", table[name], "[1.2, 0.7]") for name in names}
    lengths = {len(values) for values in columns.values()}
    if len(lengths) > 1 or not FEWEST_ROWS <= max(lengths) <= MAX_CELLS // len(names):
        raise InputError(
            f"[fit.columns] needs columns of one length, from {FEWEST_ROWS} to {MAX_CELLS // len(names):,}. "
            f"They have {', '.join(f'{length:,}' for length in sorted(lengths))} values."
        )
    return Measurements(
        {
            name: np.array([checks.number(f"Each value of the column {name}", value) for value in values])
            for name, values in columns.items()
        }
    )


def table_of(fit: Fit) -> dict[str, Any]:
    """The inverse of `fit_from`."""
    table: dict[str, Any] = {"rows": fit.rows, "inputs": fit.marginals, "rho": fit.rho}
    if fit.measured:
        table["columns"] = {name: fit.measured.columns[name].tolist() for name in fit.marginals}
    return table
