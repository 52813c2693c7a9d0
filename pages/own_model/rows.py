"""The measured rows that a study is fitted to: where they come from, and how a tab holds them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TypeVar

import pandas as pd

from shapley_core import InputError
from shapley_core.files.tables import table_from
from shapley_core.fitting.law import fitted_blocks
from shapley_core.fitting.rows import FitRows, columns_to_fit, rows_to_fit
from shapley_core.hosting.uploads import MAX_BYTES, Upload
from shapley_core.inputs.fit import Measurements
from shapley_core.studies.dependence import Dependence
from shapley_core.studies.names import input_names_for
from shapley_core.studies.study import Study
from shapley_core.tables.examples import EXAMPLES
from shapley_core.views.page import Page

from .draft import Draft

#: The key of an example, or the id under which this tab's rows are held. Own data gives its own id as `TAKE`.
ROWS, TAKE = "rows", "take"
#: The box of a saved draft that holds the rows.
MEASURED = "measured"
_KEPT = 3
Found = TypeVar("Found")


@dataclass
class Table:
    """Its columns have names that a formula can use. What was worked out from them goes when they go."""

    title: str
    frame: pd.DataFrame
    #: The headings of the columns that no law can be fitted to.
    left_out: Sequence[str] = ()
    rows: dict[tuple[str, ...], FitRows] = field(default_factory=dict)
    blocks: dict[tuple[str, ...], tuple[Dependence, ...]] = field(default_factory=dict)

    def rows_of(self, names: Sequence[str]) -> FitRows:
        key = tuple(filter(names.__contains__, self.frame.columns))
        if (found := self.rows.get(key)) is None:
            found = rows_to_fit(self.frame[list(key)])
            self.rows = _with_latest(self.rows, key, found)
        return found

    def blocks_of(self, page: Page, names: Sequence[str]) -> tuple[Dependence, ...]:
        key = tuple(filter(names.__contains__, self.frame.columns))
        if (found := self.blocks.get(key)) is None:
            with page.working("Fitting the dependence") as progress:
                fitted = fitted_blocks(self.rows_of(key).measured, progress) if key else []
            found = tuple(
                Dependence.of_matrix(one.family, "kendall", one.names, one.taus, one.df) for one in fitted
            )
            self.blocks = _with_latest(self.blocks, key, found)
        return found


def _with_latest(
    kept: dict[tuple[str, ...], Found], key: tuple[str, ...], found: Found
) -> dict[tuple[str, ...], Found]:
    """A new dictionary, since other visitors may be reading an example's."""
    return dict(list(kept.items())[-_KEPT:]) | {key: found}


def _table(title: str, frame: pd.DataFrame) -> Table:
    columns = columns_to_fit(frame)
    return Table(
        title,
        frame[columns].set_axis(input_names_for(columns), axis="columns"),
        list(frame.columns.drop(columns)),
    )


@cache
def _example(key: str) -> Table:
    return _table(EXAMPLES[key].title, EXAMPLES[key].frame())


def _hold(page: Page, table: Table) -> str:
    """Only this tab can reach them."""
    for old in list(page.host.uploads.of(page.tab, ROWS))[: 1 - _KEPT]:
        page.host.uploads.remove(old, page.tab)
    size = min(int(table.frame.memory_usage().sum()), MAX_BYTES // 2)
    return page.host.uploads.add(Upload(table.title, b"", ROWS, page.tab, reading=table, reading_bytes=size))


def held(page: Page, title: str, measured: Measurements) -> str:
    """The id of the rows of a study file."""
    return _hold(page, Table(title, pd.DataFrame(measured.columns)))


def take(page: Page) -> None:
    """A table from Own data is copied, so that choosing another sheet there changes nothing here."""
    if not (id_ := page.get(TAKE)):
        return
    page.amend({TAKE: None})
    if (upload := page.uploaded(id_)) is None:
        page.warning("This link was made with an upload, which it does not carry. Upload it under Own data.")
    elif upload.frame is not None:
        page.amend({ROWS: _hold(page, _table(upload.name, upload.frame))})
    elif upload.key == TAKE:
        page.amend({ROWS: read(page, upload.name, upload.content)})
        page.host.uploads.remove(id_, page.tab)


def read(page: Page, title: str, content: bytes) -> str | None:
    """The id of the rows in a table's file."""
    try:
        with page.working("Reading the table") as progress:
            frame = table_from(content, None, None, progress)
        page.host.limits.require_cells(frame.size)
        return _hold(page, _table(title, frame))
    except InputError as error:
        page.error(f"{title} was not read. {error}")
        return None


def as_text(study: Study) -> dict[str, str]:
    """For a draft, which holds only text."""
    if study.fit is None or study.fit.measured is None:
        return {}
    return {MEASURED: pd.DataFrame(study.fit.measured.columns).to_csv(index=False, lineterminator="\n")}


def example_formula(draft: Draft) -> str:
    table = table_of(draft)
    return " + ".join(table.frame.columns[:3]) if table else ""


def table_of(draft: Draft) -> Table | None:
    if (key := draft.get(ROWS)) in EXAMPLES:
        return _example(key)
    upload = draft.page.uploaded(key)
    return upload.reading if upload and upload.key == ROWS else None
