"""What surrounds every page: its style, its title row, presenter view and links to other pages."""

from collections.abc import Mapping, Sequence
from contextvars import ContextVar

import streamlit as st
from streamlit.navigation.page import Page

from . import component, jobs, link, share
from .server import BROWSER_FILES

_STYLE, _PRESENTER_STYLE = (
    (BROWSER_FILES / name).read_text("utf-8") for name in ("style.css", "presenter.css")
)
_tour: ContextVar[Sequence[Page]] = ContextVar("tour")
_pages: ContextVar[Mapping[str, Page]] = ContextVar("pages")


def is_presenting() -> bool:
    return link.get(link.PRESENT) == "1"


def begin(page: Page, tour: Sequence[Page], others: Sequence[Page]) -> None:
    """``tour`` is the order in which a clicker and the previous and next links move."""
    _tour.set(tour)
    _pages.set({listed.url_path: listed for listed in (*tour, *others)})
    link.begin(page.url_path)
    st.html(f"<style>{_STYLE}{_PRESENTER_STYLE * is_presenting()}</style>")
    with st.container(key="unseen-page"):
        component.mount("page", "keys", {"presenting": is_presenting()}, on_commit=_remember_step)
    if (step := st.session_state.pop("frame.step", None)) and (target := _neighbour(step)):
        st.switch_page(target)
    jobs.reserve_overlay()


def _remember_step(step: object) -> None:
    st.session_state["frame.step"] = step if step in (-1, 1) else None


def _neighbour(step: int) -> Page | None:
    paths = [page.url_path for page in _tour.get()]
    place = paths.index(link.page()) + int(step) if link.page() in paths else -1
    return _tour.get()[place] if 0 <= place < len(paths) else None


def title(question: str) -> None:
    """The page's first row: its question, and the buttons to share and to present."""
    with st.container(key="title-row", horizontal=True, vertical_alignment="center"):
        st.title(question, anchor=False)
        share.button()
        st.button(
            "Leave" if is_presenting() else "Present",
            icon=":material/close_fullscreen:" if is_presenting() else ":material/co_present:",
            type="tertiary",
            on_click=link.update,
            args=({link.PRESENT: None if is_presenting() else "1"},),
        )


def prose(markdown: str) -> None:
    """Our own explanatory text. The presenter view leaves it to the lecturer."""
    if not is_presenting():
        st.markdown(markdown)


def page_link(path: str, label: str, params: Mapping[str, str] | None = None) -> None:
    """A link to another page in a given state. The Explorer's path is ""."""
    st.page_link(_pages.get()[path], label=label, icon=":material/open_in_new:", query_params=params)


def previous_and_next() -> None:
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        if before := _neighbour(-1):
            st.page_link(before, icon=":material/arrow_back:")
        if after := _neighbour(1):
            st.page_link(after, icon=":material/arrow_forward:", icon_position="right")
