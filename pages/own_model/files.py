"""Where a study comes from and goes to: a starting point, or a file."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from urllib.parse import urlencode

from shapley_core import InputError
from shapley_core.models.catalogue import CATALOGUE
from shapley_core.studies.document import LESSON_TABLES
from shapley_core.studies.fields import BLANK, fields_of
from shapley_core.studies.files import (
    document_in,
    draft_text,
    file_name,
    read_study_or_draft,
    study_text,
    text_in,
)
from shapley_core.studies.starts import catalogue_study, profit_study
from shapley_core.studies.study import Study
from shapley_core.views.page import LESSON, MODES, SLIDE, Page

from . import rows
from .draft import Draft
from .uploads import MADE_FROM, UPLOAD

_STARTS = {BLANK: "A blank page", "": "Profit"} | {key: entry.title for key, entry in CATALOGUE.items()}
_OPEN = "open"
_OF_THE_TAB = (*MODES, LESSON, SLIDE)
# Servers and proxies refuse much longer ones.
_LONGEST_ADDRESS = 8000


@cache
def _start_fields(key: str) -> dict[str, str]:
    return {} if key == BLANK else fields_of(catalogue_study(CATALOGUE[key]) if key else profit_study())


def start(page: Page) -> dict[str, str]:
    """The fields that the address builds on, once any uploaded file has been put into it."""
    if page.get(_OPEN):
        _open(page)
    rows.take(page)
    key = page.get("start")
    if key not in _STARTS:
        page.remark("The address names a starting point that does not exist, so this is the first example.")
    return _start_fields(key if key in _STARTS else "")


def _open(page: Page) -> None:
    upload = page.uploaded(page.get(_OPEN))
    page.amend({_OPEN: None})
    if upload is None:
        return
    try:
        found = read_study_or_draft(upload.content)
    except InputError as error:
        page.error(f"{upload.name} was not opened. {error}")
        return
    if not document_in(text_in(upload.content)).keys().isdisjoint(LESSON_TABLES):
        page.warning("This file is a lesson, and Save here keeps only its model. Edit it under My lesson.")
    fields = fields_of(found) if isinstance(found, Study) else _of_the_study(found)
    if isinstance(found, Study) and found.fit and found.fit.measured:
        fields[rows.ROWS] = rows.held(page, upload.name, found.fit.measured)
    elif measured := fields.pop(rows.MEASURED, ""):
        fields[rows.ROWS] = rows.read(page, upload.name, measured.encode()) or ""
    page.amend({key: None for key in page.values if key not in _OF_THE_TAB} | fields | {"start": BLANK})


def _of_the_study(fields: Mapping[str, str]) -> dict[str, str]:
    others = ("start", _OPEN, UPLOAD, rows.ROWS, *_OF_THE_TAB)
    return {
        key: typed for key, typed in fields.items() if key not in others and not key.startswith(MADE_FROM)
    }


def buttons(draft: Draft, study: Study) -> None:
    page = draft.page
    name = file_name(study.title) or "study"
    if study.threshold is None and not draft.get("output"):
        study = replace(study, output="")  # With none chosen, the file is about all the outputs.
    with page.row():
        with page.menu("Start from"):
            for key, title in _STARTS.items():
                page.button(title, {"start": key or None}, style="quiet", clears=True)
        with page.menu("Open"):
            page.upload("A study file", _OPEN, accept=".toml")
        if draft.is_unfinished:
            page.download(
                "Save",
                f"{name}-draft.toml",
                lambda: draft_text(_of_the_study(draft.fields()) | rows.as_text(study)),
            )
            page.remark("It is saved as a draft, which only this page opens.")
        else:
            page.download("Save", f"{name}.toml", lambda: study_text(study))
    if len(urlencode(page.values)) > _LONGEST_ADDRESS:
        page.warning("This study may be too long for a link or a reload to bring back. Save it as a file.")
