"""What surrounds every page: its style, its title row, presenter view and links to other pages."""

from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from typing import Any
from urllib.parse import urlencode

from streamlit.navigation.page import Page

from . import address, caption, component, jobs, room, scene, share
from .address import is_presenting as is_presenting
from .scene import st
from .server import BROWSER_FILES

_STYLE, _PRESENTER_STYLE = (
    (BROWSER_FILES / name).read_text("utf-8") for name in ("style.css", "presenter.css")
)
_tour: ContextVar[Sequence[Page]] = ContextVar("tour")
_steps: ContextVar[dict[str, Any]] = ContextVar("steps")
_pages: ContextVar[Mapping[str, Page]] = ContextVar("pages")


def begin(page: Page, tour: Sequence[Page], others: Sequence[Page]) -> None:
    """``tour`` is the order in which a clicker and the previous and next links move."""
    _tour.set(tour)
    _pages.set({listed.url_path: listed for listed in (*tour, *others)})
    with st.container(key="unseen-page"):
        _exchange_address(page.url_path)
    st.html(f"<style>{_STYLE}{_PRESENTER_STYLE * is_presenting()}</style>")
    jobs.reserve_overlay()


def _exchange_address(path: str) -> None:
    """Hear where the visitor has gone, and tell the browser what this run shows."""
    state = component.mount_on_every_page("visits", {})
    visit, roll = None, state.get("roll") if isinstance(state, dict) else None
    match state:
        case {"visit": {"number": int(number), "page": str(to), "query": query, "keepsMode": bool(keeps)}}:
            if to in _pages.get():
                visit = address.Visit(number, to, None if query is None else str(query), keeps)
    address.begin(path, visit)
    _steps.set({"visit": visit.number if visit else 0, "roll": roll})
    answer = _steps.get() | {"changes": address.change_count(), "edition": address.edition()}
    shown = {"page": path, "query": urlencode(address.params()), "presenting": is_presenting()}
    routes = {"pages": list(_pages.get()), "tour": [page.url_path for page in _tour.get()]}
    component.mount_on_every_page("page", answer | shown | routes)


def offer_step(direction: int, params: Mapping[str, str]) -> None:
    """Where on this page the clicker goes, 1 being forwards. With no offer it turns the page."""
    _steps.get({})[str(direction)] = urlencode(params)


def end() -> None:
    if is_presenting():
        if room.is_unanswered():
            offer_step(1, address.params() | {room.REVEAL: "1"})
        with st.container(key="unseen-steps"):
            component.mount_on_every_page("steps", _steps.get())


def _neighbour(step: int) -> Page | None:
    paths = [page.url_path for page in _tour.get()]
    place = paths.index(address.page()) + step if address.page() in paths else -1
    return _tour.get()[place] if 0 <= place < len(paths) else None


def title(question: str) -> None:
    """The page's first row: its question, and the buttons to share and to present."""
    caption.start(question)
    with st.container(key="title-row", horizontal=True, vertical_alignment="center"):
        st.title(question, anchor=False)
        share.button()
        st.button(
            "Leave" if is_presenting() else "Present",
            icon=":material/close_fullscreen:" if is_presenting() else ":material/co_present:",
            type="tertiary",
            on_click=address.update,
            args=({address.PRESENT: None if is_presenting() else "1"},),
        )
    room.question()


def prose(markdown: str) -> None:
    """Our own explanatory text. The presenter view leaves it to the lecturer."""
    if not is_presenting():
        st.markdown(markdown)


def page_link(path: str, label: str, params: Mapping[str, str] | None = None) -> None:
    """A link to another page in a given state. The Explorer's path is ""."""
    if scene.current():
        return
    st.page_link(_pages.get()[path], label=label, icon=":material/open_in_new:", query_params=params)


def previous_and_next() -> None:
    if is_presenting():
        return
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        if before := _neighbour(-1):
            st.page_link(before, icon=":material/arrow_back:")
        if after := _neighbour(1):
            st.page_link(after, icon=":material/arrow_forward:", icon_position="right")
