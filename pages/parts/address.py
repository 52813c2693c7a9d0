"""The values in a page's address, which are all that a view depends on.

Messages between the browser and the server cross, so each side has one job. The browser says when the
visitor goes somewhere: by a link, the clicker, Back or Forward. Between such visits the server keeps the
values, and the browser copies them into its address bar. Its half is browser/address.js.

An address holds each value under a stable key, never under its label, and leaves defaults out. So keys,
option ids and defaults are promises: changing one changes what old links show.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from secrets import token_urlsafe
from typing import Any
from urllib.parse import parse_qsl
from weakref import WeakValueDictionary

from . import scene
from .scene import st

PRESENT = "present"
_TAB = "address"
# Streamlit keeps these for itself, and refuses to have them set.
_RESERVED = ("embed", "embed_options")


@dataclass(frozen=True)
class Visit:
    """The browser's latest move. With no ``query`` it returns to the page as that was left."""

    number: int
    page: str
    query: str | None
    keeps_mode: bool


@dataclass(eq=False)
class Control:
    """A control as the browser has it. It is replaced whenever something else changes its value, so that a
    late message from the old one cannot bring an old value back."""

    name: str
    shown: object


@dataclass
class Tab:
    page: str = ""
    pages: dict[str, dict[str, str]] = field(default_factory=dict)
    visit: Visit | None = None
    #: Counts the visitor's changes, each of which is a step for the Back button.
    changes: int = 0
    controls: dict[str, Control] = field(default_factory=dict)
    controls_made: Counter[str] = field(default_factory=Counter)
    #: A secret by which the browser names the tab outside a run. Each change made there gives a new one.
    edition: str = ""

    @property
    def params(self) -> dict[str, str]:
        return self.pages.setdefault(self.page, {})

    def open(self, page: str, params: Mapping[str, str] | None, *, keeps_mode: bool) -> None:
        opened = dict(self.pages.get(page, {}) if params is None else params)
        if keeps_mode:
            opened.pop(PRESENT, None)
            opened |= {key: value for key, value in self.params.items() if key == PRESENT}
        before = self.page, self.params
        self.page, self.pages[page] = page, {}
        self.set(opened)
        if (page, self.params) != before:
            self.controls.clear()

    def set(self, changes: Mapping[str, str | None]) -> None:
        merged = {**self.params, **changes}.items()
        self.pages[self.page] = {
            key: value for key, value in merged if value is not None and key.lower() not in _RESERVED
        }


_editions: WeakValueDictionary[str, Tab] = WeakValueDictionary()


def tab_as_of(edition: str, changes: str, visit: str) -> Tab | None:
    """The tab, unless something has happened in it that the browser had not heard of."""
    tab = _editions.get(edition)
    return (
        tab
        if tab and (changes, visit) == (str(tab.changes), str(tab.visit.number if tab.visit else 0))
        else None
    )


def renew(tab: Tab) -> None:
    _editions.pop(tab.edition, None)
    tab.edition = token_urlsafe(16)
    _editions[tab.edition] = tab


def edition() -> str:
    return _tab().edition


def held(key: str) -> Any:
    """An entry of the session, for callbacks. Reading it by key would let a newer run stop the callback,
    and Streamlit would never call it again."""
    return st.session_state.to_dict().get(key)


def _tab() -> Tab:
    tab: Tab = st.session_state[_TAB]
    return tab


def begin(page: str, visit: Visit | None) -> None:
    """Settle this run's values. Call it once, before any control."""
    tab: Tab = st.session_state.setdefault(_TAB, Tab())
    if not tab.edition:
        renew(tab)
    sent = st.query_params.to_dict()
    if visit is not None and visit != tab.visit:
        asked = None if visit.query is None else dict(parse_qsl(visit.query, keep_blank_values=True))
        tab.visit = visit
        tab.open(visit.page, asked, keeps_mode=visit.keeps_mode)
    # Once anything has happened in the tab, the address that comes with a request may be out of date.
    if tab.visit is None and not tab.changes and (page, sent) != (tab.page, tab.params):
        tab.open(page, sent, keeps_mode=False)
    elif page != tab.page:
        tab.open(page, None, keeps_mode=True)
    if tab.params != sent:
        st.query_params.from_dict(tab.params)


def begin_rehearsal(page: str, params: Mapping[str, str]) -> None:
    st.session_state[_TAB] = Tab(page, {page: dict(params)})


def page() -> str:
    return _tab().page


def params() -> dict[str, str]:
    return dict(_tab().params)


def get(key: str, default: str = "") -> str:
    return _tab().params.get(key, default)


def is_presenting() -> bool:
    return get(PRESENT) == "1"


def change_count() -> int:
    return _tab().changes


def update(changes: Mapping[str, str | None], *, resets: Sequence[str] = (), clear: bool = False) -> None:
    """The visitor sets values, and removes those given as None. Use it in callbacks.

    The keys in ``resets`` go back to their defaults, where "b" stands for b1, b2 and b-anything too.
    With ``clear`` they all do.
    """
    tab: Tab = held(_TAB)
    stale = [
        key for key in {*tab.params, *tab.controls} - {PRESENT, *changes} if clear or is_among(key, resets)
    ]
    tab.set({**dict.fromkeys(stale), **changes})
    tab.changes += 1
    for key in stale:
        tab.controls.pop(key, None)


def is_among(key: str, resets: Sequence[str]) -> bool:
    return key.partition("-")[0].rstrip("0123456789") in resets


def amend(changes: Mapping[str, str | None], *, resets: Sequence[str] = ()) -> None:
    """The page corrects its own address, and starts again if that changes it. Back gains no step."""
    tab = _tab()
    changes = {**{key: None for key in tab.params if is_among(key, resets)}, **changes}
    if any(tab.params.get(key) != value for key, value in changes.items()):
        tab.set(changes)
        if scene.current() is None:
            st.query_params.from_dict(tab.params)
            st.rerun()


def control(key: str, shown: object) -> Control:
    """The control for this key, or a new one if the browser's does not show ``shown``."""
    tab = _tab()
    if key not in tab.controls or tab.controls[key].shown != shown:
        name = f"{tab.page}.{key}"
        earlier = tab.controls_made[name]
        tab.controls[key] = Control(f"{name}~{earlier}" if earlier else name, shown)
        tab.controls_made[name] += 1
    return tab.controls[key]


def is_current(key: str, candidate: Control) -> bool:
    return held(_TAB).controls.get(key) is candidate
