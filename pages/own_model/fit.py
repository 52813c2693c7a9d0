"""The fit of measured rows is written into the form, where every part of it can be changed."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from shapley_core.fitting.columns import FAMILIES, OWN_DISTRIBUTIONS, column_law, law_of_family
from shapley_core.fitting.rows import LEAST_WORTH, MAX_COLUMNS, FitRows
from shapley_core.inputs.fit import Fit
from shapley_core.inputs.laws import NAMED_LAWS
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
from shapley_core.studies.law_specs import form_of
from shapley_core.studies.study import RHO, Study
from shapley_core.tables.examples import EXAMPLES

from .draft import Draft
from .marginals import PART
from .rows import ROWS, TAKE, Table, table_of

_OF_A_BLOCK = re.compile(r"(copula|measure|by|df|among|value|matrix|pair)\d+(-\d+[ab]?)?")


def _families(draft: Draft) -> dict[str, str]:
    """By fitted input, the law that its boxes were last fitted for."""
    return dict(item.partition(":")[::2] for item in draft.names(FITTED_LAWS))


def write_fit(draft: Draft, used: Sequence[str]) -> list[str]:
    """Fit the columns that are inputs. Returns the inputs, which with no formula yet are all the columns."""
    table, before = table_of(draft), _families(draft)
    if table is None:
        return list(used)
    columns = list(table.frame.columns)
    used = used or list(before) or (columns if len(columns) <= MAX_COLUMNS else [])
    names = [name for name in columns if name in (*used, *draft.names("unused"))]
    with draft.checking(PART):
        if set(names) != set(before):
            draft.amend(_refitted(draft, table, names, before))
        for name, family in _families(draft).items():
            if name in names and (chosen := draft.get(law_key(name, "law"), "normal")) != family:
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


def _is_as_fitted(draft: Draft, table: Table) -> bool:
    """Whether the form's dependence is still what was last fitted."""
    return _dependence_in(draft) == _dependence_fields(table.blocks_of(draft.page, list(_families(draft))))


def _refitted(
    draft: Draft, table: Table, names: Sequence[str], before: Mapping[str, str]
) -> dict[str, str | None]:
    """A law or a dependence that the user has changed stays."""
    is_first, blocks = not draft.get(FITTED_ROWS), table.blocks_of(draft.page, names)
    changes: dict[str, str | None] = {FITTED_ROWS: str(table.rows_of(names).worth)} if names else {}
    families = {name: before.get(name) or draft.get(law_key(name, "law")) for name in names}
    for name in names:
        if is_first or not families[name]:
            law = column_law(table.rows_of(names).measured.columns[name])
            changes |= _law_changes(draft, name, law.spec())
            families[name] = law.key
    if is_first or _is_as_fitted(draft, table):
        changes |= {**dict.fromkeys(_dependence_in(draft)), **_dependence_fields(blocks), RHO: None}
    if not draft.get("order"):
        changes |= {"order": ",".join(table.frame.columns), "inputs": ", ".join(names)}
    return changes | {FITTED_LAWS: _listed(families), FITTED_RHO: typed(Study("", {}, blocks).strongest_rho)}


def _change_law(draft: Draft, rows: FitRows, name: str, family: str) -> None:
    """A law that was chosen from the menu is fitted too, if it is one that can be."""
    changes: dict[str, str | None] = {}
    if family in FAMILIES:
        changes = _law_changes(draft, name, law_of_family(name, rows.measured.columns[name], family).spec())
    draft.amend(changes | {FITTED_LAWS: _listed(_families(draft) | {name: family})})


def with_fit(draft: Draft, study: Study) -> Study:
    """It also says where the laws came from."""
    page, table = draft.page, table_of(draft)
    names = tuple(name for name in _families(draft) if name in study.laws)
    if table is not None:
        text = f"The columns of {table.title}: {listing(list(table.frame.columns)) or 'none'}."
        others = f" Left out, as ids or not all numbers: {listing(table.left_out)}." if table.left_out else ""
        page.remark(text + others)
    if not names:
        return study
    _notice_unfitted(draft, study)
    with draft.checking(PART):
        label = "The number of rows"
        count = checks.whole_number(label, parse_number(draft.get(FITTED_ROWS), label), LEAST_WORTH, 10**9)
        rho = parse_number(draft.get(FITTED_RHO) or "0", "The fitted ρ")
        rows = table.rows_of(names) if table and set(names) <= set(table.frame.columns) else None
        with page.row():
            _explain(draft, count, rows)
        return replace(study, fit=Fit(count, names, names, rows.measured if rows else None, rho))
    return study


def _notice_unfitted(draft: Draft, study: Study) -> None:
    """Among fitted laws, one that still has its starting numbers could pass for fitted too."""
    for name, spec in study.laws.items():
        form = NAMED_LAWS[form_of(spec)]
        if not any(draft.get(law_key(name, key)) for key in form.required):
            cause = (
                f"The {form.title} law is not fitted"
                if name in _families(draft)
                else "It is no column of the rows"
            )
            draft.omissions.append(f"{name} has the numbers that a new input starts with. {cause}.")


def _explain(draft: Draft, count: int, rows: FitRows | None) -> None:
    page, unfitted = draft.page, dict.fromkeys((FITTED_LAWS, FITTED_ROWS, FITTED_RHO))
    if rows is None:
        page.remark(
            f"These laws were fitted to {count:,} rows, and the intervals allow for that. "
            "To check the fit, bring the rows back."
        )
        with page.menu("Upload the rows"):
            page.upload("The table that was fitted", TAKE)
    else:
        page.remark(" ".join([f"Fitted to {len(rows.measured):,} rows.", *_who_sees(draft), *rows.notes]))
        page.button("Fit again", unfitted, style="quiet")
    page.button("Take the laws as known", unfitted | {ROWS: None}, style="quiet")


def _who_sees(draft: Draft) -> list[str]:
    if draft.get(ROWS) in EXAMPLES:
        return []
    own = [name for name, family in _families(draft).items() if family in OWN_DISTRIBUTIONS]
    shown = [f"A link does show the distribution of {listing(own)}."] if own else []
    return ["A saved file holds them. A link or a reload does not.", *shown]
