"""Measured rows as the inputs. Their fit is written into the form, where every part of it can be changed."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import pandas as pd

from shapley_core.fitting.columns import FAMILIES, column_law, law_of_family
from shapley_core.fitting.law import fitted_blocks
from shapley_core.fitting.rows import LEAST_WORTH, MAX_COLUMNS, FitRows, columns_to_fit, rows_to_fit
from shapley_core.hosting.uploads import MAX_BYTES, Upload
from shapley_core.inputs.fit import Fit, Measurements
from shapley_core.models.formulas import parse_number
from shapley_core.notation import listing
from shapley_core.studies import checks
from shapley_core.studies.dependence import Dependence
from shapley_core.studies.fields import (
    FITTED_LAWS,
    FITTED_RHO,
    FITTED_ROWS,
    block_fields,
    law_fields,
    law_key,
    typed,
)
from shapley_core.studies.names import input_names_for
from shapley_core.studies.study import RHO, Study
from shapley_core.tables.examples import EXAMPLES
from shapley_core.views.page import Page

from .draft import Draft

PART = "Inputs"
#: The key of an example, or the id under which this tab's rows are held. Own data gives its own id as `TAKE`.
ROWS, TAKE = "rows", "take"
_OF_A_BLOCK = re.compile(r"(copula|measure|by|df|among|value|matrix|pair)\d+(-\d+[ab]?)?")
_KEPT = 3


@dataclass
class _Table:
    """Its columns have names that a formula can use. What was worked out from them goes when they go."""

    title: str
    frame: pd.DataFrame
    rows: dict[tuple[str, ...], FitRows] = field(default_factory=dict)
    blocks: dict[tuple[str, ...], tuple[Dependence, ...]] = field(default_factory=dict)

    def rows_of(self, names: Sequence[str]) -> FitRows:
        key = tuple(filter(names.__contains__, self.frame.columns))
        if (found := self.rows.get(key)) is None:
            self.rows = dict(list(self.rows.items())[-_KEPT:]) | {
                key: (found := rows_to_fit(self.frame[list(key)]))
            }
        return found

    def blocks_of(self, page: Page, names: Sequence[str]) -> tuple[Dependence, ...]:
        key = tuple(filter(names.__contains__, self.frame.columns))
        if (found := self.blocks.get(key)) is None:
            with page.working("Fitting the dependence") as progress:
                fitted = fitted_blocks(self.rows_of(key).measured, progress) if key else []
            found = tuple(
                Dependence.of_matrix(one.family, "kendall", one.names, one.taus, one.df) for one in fitted
            )
            self.blocks = dict(list(self.blocks.items())[-_KEPT:]) | {key: found}
        return found


def _table(title: str, frame: pd.DataFrame) -> _Table:
    columns = columns_to_fit(frame)
    return _Table(title, frame[columns].set_axis(input_names_for(columns), axis="columns"))


@cache
def _example(key: str) -> _Table:
    return _table(EXAMPLES[key].title, EXAMPLES[key].frame())


def _hold(page: Page, table: _Table) -> str:
    """Only this tab can reach them."""
    for old in list(page.host.uploads.of(page.tab, ROWS))[: 1 - _KEPT]:
        page.host.uploads.remove(old, page.tab)
    size = min(int(table.frame.memory_usage().sum()), MAX_BYTES // 2)
    return page.host.uploads.add(Upload(table.title, b"", ROWS, page.tab, reading=table, reading_bytes=size))


def held(page: Page, title: str, measured: Measurements) -> str:
    """The id of the rows of a study file."""
    return _hold(page, _Table(title, pd.DataFrame(measured.columns)))


def take(page: Page) -> None:
    """A table from Own data is copied, so that choosing another sheet there changes nothing here."""
    if not page.get(TAKE):
        return
    upload = page.uploaded(page.get(TAKE))
    if upload is None or upload.frame is None:
        page.warning("This link was made with an upload, which it does not carry. Upload it under Own data.")
        page.amend({TAKE: None})
    else:
        page.amend({TAKE: None, ROWS: _hold(page, _table(upload.name, upload.frame))})


def _source(draft: Draft) -> _Table | None:
    if (key := draft.get(ROWS)) in EXAMPLES:
        return _example(key)
    upload = draft.page.uploaded(key)
    return upload.reading if upload and upload.key == ROWS else None


def _families(draft: Draft) -> dict[str, str]:
    """By fitted input, the law that its boxes were last fitted for."""
    return dict(item.partition(":")[::2] for item in draft.names(FITTED_LAWS))


def write_fit(draft: Draft, used: Sequence[str]) -> list[str]:
    """Fit the columns that are inputs. Returns the inputs, which with no formula yet are all the columns."""
    table, before = _source(draft), _families(draft)
    if table is None:
        return list(used)
    columns = list(table.frame.columns)
    used = used or list(before) or (columns if len(columns) <= MAX_COLUMNS else [])
    names = [name for name in columns if name in (*used, *draft.names("unused"))]
    with draft.checking(PART):
        if names and set(names) != set(before):
            draft.amend(_refitted(draft, table, names, before))
        elif before and not names:
            draft.amend(
                dict.fromkeys(_dependence_in(draft) if _is_as_fitted(draft, table) else [], "")
                | {FITTED_LAWS: ""}
            )
        for name, family in _families(draft).items():
            if name in names and (chosen := draft.get(law_key(name, "law"))) != family:
                _change_law(draft, table.rows_of(names), name, chosen)
    return list(used)


def _listed(families: Mapping[str, str]) -> str:
    return ",".join(f"{name}:{family}" for name, family in families.items())


def _law_changes(draft: Draft, name: str, spec: Mapping[str, object]) -> dict[str, str | None]:
    stale = dict.fromkeys(key for key in draft.page.values if key.startswith(law_key(name, "")))
    return {**stale, **law_fields(name, spec)}


def _dependence_in(draft: Draft) -> dict[str, str]:
    return {key: text for key, text in draft.fields().items() if text and _OF_A_BLOCK.fullmatch(key)}


def _dependence_fields(blocks: Sequence[Dependence]) -> dict[str, str]:
    return {
        key: text
        for number, block in enumerate(blocks, 1)
        for key, text in block_fields(number, block).items()
    }


def _is_as_fitted(draft: Draft, table: _Table) -> bool:
    """Whether the form's dependence is still what was last fitted."""
    return _dependence_in(draft) == _dependence_fields(table.blocks_of(draft.page, list(_families(draft))))


def _refitted(
    draft: Draft, table: _Table, names: Sequence[str], before: Mapping[str, str]
) -> dict[str, str | None]:
    """A law or a dependence that the user has changed stays."""
    rows, blocks = table.rows_of(names), table.blocks_of(draft.page, names)
    changes: dict[str, str | None] = {}
    families = {name: before.get(name) or draft.get(law_key(name, "law")) for name in names}
    for name in names:
        if not before or not families[name]:
            law = column_law(rows.measured.columns[name])
            changes |= _law_changes(draft, name, law.spec())
            families[name] = law.key
    if not before or _is_as_fitted(draft, table):
        changes |= {**dict.fromkeys(_dependence_in(draft)), **_dependence_fields(blocks), RHO: None}
    if not draft.get("order"):
        changes |= {"order": ",".join(table.frame.columns), "inputs": ", ".join(names)}
    rho = typed(Study("", {}, blocks).strongest_rho)
    return changes | {FITTED_LAWS: _listed(families), FITTED_ROWS: str(rows.worth), FITTED_RHO: rho}


def _change_law(draft: Draft, rows: FitRows, name: str, family: str) -> None:
    """A law that was chosen from the menu is fitted too, if it is one that can be."""
    changes: dict[str, str | None] = {}
    if family in FAMILIES:
        changes = _law_changes(draft, name, law_of_family(name, rows.measured.columns[name], family).spec())
    draft.amend(changes | {FITTED_LAWS: _listed(_families(draft) | {name: family})})


def with_fit(draft: Draft, study: Study) -> Study:
    """It also says where the laws came from."""
    page, table = draft.page, _source(draft)
    names = tuple(name for name in _families(draft) if name in study.laws)
    if table is not None:
        page.remark(
            f"The columns of {table.title}: {listing(list(table.frame.columns)) or 'none holds numbers'}."
        )
    if not names:
        return study
    with draft.checking(PART):
        count = checks.whole_number(
            "The number of rows",
            parse_number(draft.get(FITTED_ROWS), "The number of rows"),
            LEAST_WORTH,
            10**9,
        )
        rho = parse_number(draft.get(FITTED_RHO) or "0", "The fitted ρ")
        rows = table.rows_of(names) if table and set(names) <= set(table.frame.columns) else None
        with page.row():
            _explain(draft, count, rows)
        return replace(study, fit=Fit(count, names, names, rows.measured if rows else None, rho))
    return study


def _explain(draft: Draft, count: int, rows: FitRows | None) -> None:
    page, unfitted = draft.page, dict.fromkeys((FITTED_LAWS, FITTED_ROWS, FITTED_RHO))
    if rows is None:
        page.remark(
            f"These laws were fitted to {count:,} rows, and the intervals allow for that. The rows are not "
            "here, so the fit cannot be checked against them."
        )
    else:
        page.remark(
            " ".join(
                [f"Fitted to {len(rows.measured):,} rows, which Save keeps and a link does not.", *rows.notes]
            )
        )
        page.button("Fit again", unfitted, style="quiet")
    page.button("Take the laws as known", unfitted | {ROWS: None}, style="quiet")
