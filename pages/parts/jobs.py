"""Work that may be long: it shows progress, takes turns with other people's, and stops at the next move."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from time import monotonic, sleep, thread_time

from streamlit.delta_generator import DeltaGenerator

from shapley_core import InputError
from shapley_core.arrays import Progress

from . import limits, scene
from .scene import st
from .turns import Turns

# All in seconds. Work counts as heavy once it has had more processor time than a live result needs.
_HEAVY = 0.8
_SLICE = 0.6
# A background job first lets what the page has drawn so far reach the browser.
_HEAD_START = 0.12
_QUIET = 0.3
_REDRAW = 0.15
_REDRAW_IN_LINE = 0.8

_turns = Turns()
_overlay: ContextVar[DeltaGenerator] = ContextVar("overlay")
_ticket: ContextVar[object | None] = ContextVar("ticket", default=None)


class TookTooLongError(Exception):
    """Not an `InputError`, so that no sweep mistakes it for one undefined point and carries on."""


class SkippedError(Exception):
    """A quick rehearsal has come to a slow view, and ends there."""


def give_way() -> None:
    """Work that nobody is waiting for pauses while a page is being drawn."""
    _turns.give_way(lambda: None)


@contextmanager
def page_run() -> Iterator[None]:
    """Around a whole page, which goes before heavy jobs until it starts one itself."""
    _turns.mark_quick(True)
    try:
        yield
    finally:
        _turns.mark_quick(False)


def reserve_overlay() -> None:
    """Progress floats over the page, so that it moves nothing."""
    _overlay.set(st.container(key="overlay").empty())


def _stop_if_replaced() -> None:
    """Streamlit ends a run that a newer one has replaced at its next look at the session."""
    st.session_state.get("anything")


class _Job:
    def __init__(self, label: str, background: bool, ticket: object) -> None:
        self._label, self._ticket, self._started_work = label, ticket, thread_time()
        self._heavy_after, self._turn_ends = 0.0 if background else _HEAVY, 0.0
        self._next_draw = monotonic() + _QUIET
        self._done = 0.0
        self._is_heavy = self.was_shown = False

    def report(self, done: float) -> None:
        _stop_if_replaced()
        self._done = min(done, 1.0)
        worked = thread_time() - self._started_work
        if worked > limits.current().seconds:
            raise TookTooLongError
        if monotonic() >= self._turn_ends if self._is_heavy else worked >= self._heavy_after:
            _turns.mark_quick(False)
            if not self._is_heavy and not self._heavy_after:
                sleep(_HEAD_START)
            _turns.wait(self._ticket, self._show_waiting)
            self._turn_ends, self._is_heavy = monotonic() + _SLICE, True
        if self._is_heavy:
            _turns.give_way(_stop_if_replaced)
        if monotonic() >= self._next_draw:
            self._draw(self._label)

    def _show_waiting(self, others: int) -> None:
        _stop_if_replaced()
        if monotonic() >= self._next_draw:
            message = f"{self._label}: taking turns with {others} other {'job' if others == 1 else 'jobs'}"
            self._draw(message, _REDRAW_IN_LINE)

    def _draw(self, message: str, pause: float = _REDRAW) -> None:
        self.was_shown, self._next_draw = True, monotonic() + pause
        _overlay.get().progress(self._done, message)


def _in_rehearsal(rehearsal: scene.Scene, background: bool, done: float) -> None:
    if background and rehearsal.care in ("prompt", "quick"):
        rehearsal.has_skipped = True
        raise SkippedError
    rehearsal.check()


@contextmanager
def turn(label: str, *, background: bool = False) -> Iterator[Progress]:
    """Yields the ``progress`` to pass on. A background job queues from its start, as nobody is waiting."""
    if rehearsal := scene.current():
        yield partial(_in_rehearsal, rehearsal, background)
        return
    outer = _ticket.get()
    ticket = outer or object()  # A job inside a job must not queue behind itself.
    token = _ticket.set(ticket)
    job = _Job(label, background, ticket)
    try:
        yield job.report
    except TookTooLongError:
        raise InputError(
            f"This needs more than the {limits.current().seconds:g} seconds that one job may take here. "
            "Ask for fewer runs, rows or inputs."
        ) from None
    finally:
        _ticket.reset(token)
        if outer is None:
            _turns.leave(ticket)
        if job.was_shown:
            _overlay.get().empty()
