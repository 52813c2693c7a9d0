"""Where a study comes from and goes to: a starting point, or a file."""

import re
from collections.abc import Mapping
from functools import cache
from urllib.parse import urlencode

from shapley_core import InputError
from shapley_core.models.catalogue import CATALOGUE
from shapley_core.studies.files import draft_text, read_study_or_draft, study_text
from shapley_core.studies.starts import catalogue_study, profit_study
from shapley_core.studies.study import Study

from ..parts import address, text
from ..parts.scene import st
from ..parts.study_fields import BLANK, fields_of
from .draft import Draft
from .program import UPLOAD

_STARTS = {BLANK: "A blank page", "": "Profit"} | {key: entry.title for key, entry in CATALOGUE.items()}
_UPLOADS, _REFUSAL = "own-model.uploads", "own-model.refusal"
# Servers and proxies refuse much longer ones.
_LONGEST_ADDRESS = 8000


@cache
def _start_fields(key: str) -> dict[str, str]:
    return {} if key == BLANK else fields_of(catalogue_study(CATALOGUE[key]) if key else profit_study())


def start() -> dict[str, str]:
    key = address.get("start")
    if key not in _STARTS:
        text.remark("The address names a starting point that does not exist, so this is the first example.")
    return _start_fields(key if key in _STARTS else "")


def _begin(key: str) -> None:
    address.update({"start": key or None}, clear=True)
    st.session_state["starts"] = False


def _open(widget: str) -> None:
    if (upload := address.held(widget)) is None:
        return
    try:
        found = read_study_or_draft(upload.getvalue())
        fields = fields_of(found) if isinstance(found, Study) else _of_the_study(found)
        address.update({**fields, "start": BLANK}, clear=True)
    except InputError as error:
        st.session_state[_REFUSAL] = f"{upload.name} was not opened. {error}"
    # A new uploader each time, so that the same file can be opened again.
    st.session_state[_UPLOADS] = st.session_state.get(_UPLOADS, 0) + 1
    st.session_state["opening"] = False


def _of_the_study(fields: Mapping[str, str]) -> dict[str, str]:
    return {key: typed for key, typed in fields.items() if key not in ("start", UPLOAD, address.PRESENT)}


def buttons(draft: Draft, study: Study) -> None:
    with st.container(horizontal=True, gap="xsmall", key="study-buttons"):
        with st.popover("Start from", icon=":material/lightbulb:", key="starts", on_change="rerun") as menu:
            for key, title in _STARTS.items() if menu.open else ():
                st.button(title, type="tertiary", on_click=_begin, args=(key,))
        with st.popover("Open", icon=":material/folder_open:", key="opening", on_change="rerun"):
            widget = f"study-file-{st.session_state.get(_UPLOADS, 0)}"
            st.file_uploader(
                "A study file", "toml", key=widget, on_change=_open, args=(widget,), max_upload_size=1
            )
        name = re.sub(r"\W+", "-", study.title.lower()).strip("-")[:60]
        st.download_button(
            "Save",
            draft_text(_of_the_study(draft.fields())) if draft.is_unfinished else study_text(study),
            f"{name or 'study'}{'-draft' * draft.is_unfinished}.toml",
            "application/toml",
            icon=":material/download:",
            on_click="ignore",
            key="save",
        )
        if draft.is_unfinished:
            text.remark("It is saved as a draft, which only this page opens.")
    if refusal := st.session_state.pop(_REFUSAL, None):
        text.error(refusal)
    if len(urlencode(address.params())) > _LONGEST_ADDRESS:
        text.warning("This study may be too long for a link or a reload to bring back. Save it as a file.")
