"""A design or a file of results, as programs write them."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

import pandas as pd

from .cells import typed_columns
from .flags import is_flag
from .keys import ROW_COUNTER, RUN, key_columns
from .tables import read_table

_STARTS_AS_NUMBER, _FORTRAN_EXPONENT = r"[-+−]?[.,]?\d", r"^([-+\d.]+)[dD]([-+]?\d+)$"


@dataclass(frozen=True, eq=False)
class RunFile:
    """Two files may have one ``name``, but not one ``id``."""

    id: str
    name: str
    table: pd.DataFrame
    notes: tuple[str, ...]
    #: The column that has become the table's index.
    key: str | None = None

    def for_inputs(self, inputs: Collection[str]) -> "RunFile":
        """Indexed by run, and with the inputs named in their own case."""
        table = self.table
        for name in inputs:
            alike = [other for other in table.columns if other.casefold() == name.casefold()]
            if len(alike) == 1 and alike[0] not in inputs:
                table = table.rename(columns={alike[0]: name})
        if not (keys := key_columns(table, inputs)):
            return replace(self, table=table)
        counters = [name for name in keys[1:] if ROW_COUNTER.fullmatch(name)]
        table = table.drop(columns=counters).set_index(keys[0]).rename_axis(RUN)
        return replace(self, table=table, key=keys[0])


def read_run_file(
    file: Path | IO[bytes], id_: str, name: str, *, sheet: str | None = None, decimal: str | None = None
) -> RunFile:
    """`read_table`, for files that have words where a run failed, or Fortran's exponents."""
    table = read_table(file, sheet=sheet, decimal=decimal)
    notes = list(table.attrs.get("reading_notes", ()))
    table.attrs = {}
    cells, words = {}, []
    texts = table.drop(columns=key_columns(table, ())[:1]).select_dtypes(["object", "string"])
    for heading, column in texts.items():
        filled = column.dropna().astype(str)
        is_word = ~filled.str.match(_STARTS_AS_NUMBER)
        if not is_word.all() and not is_flag(heading, column, is_of_runs=True):
            cells[heading] = filled[~is_word].str.replace(_FORTRAN_EXPONENT, r"\1e\2", regex=True)
            words += list(filled[is_word][:1])
    if cells:
        typed, more = typed_columns(
            pd.DataFrame(cells).reindex(table.index), None, decimal, lambda done: None
        )
        table[typed.columns] = typed
        notes += more
    if words:
        notes.append(f"Words among numbers, such as {words[0][:40]!r}, count as empty.")
    table = table.dropna(how="all").reset_index(drop=True)  # A row of units is now empty.
    return RunFile(id_, name, table, tuple(notes))
