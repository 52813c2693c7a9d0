"""The work behind one request. If it proves slow it waits its turn, and then has a deadline."""

from collections.abc import Callable
from math import inf
from threading import Event, Semaphore
from time import monotonic
from typing import Self

#: Slow jobs at a time. With two, one long job does not hold up a whole room's curves.
TURNS = 2
# Both in seconds.
_BETWEEN_REPORTS = 0.25
_GLANCE = 0.05

_turns = Semaphore(TURNS)


class AbandonedError(Exception):
    """Nobody is waiting for the answer any more."""


class TookTooLongError(Exception):
    """Not an `InputError`, so that no curve mistakes it for one undefined point and carries on."""


class Job:
    """``send`` takes each unfinished view. Use it in a `with` block, whose end gives up the turn."""

    def __init__(self, seconds: float = inf, send: Callable[[bytes], None] | None = None) -> None:
        self.seconds, self.abandoned = seconds, Event()
        self._send = send
        self._started = self._last_step = monotonic()
        self._next_report, self._deadline = 0.0, inf
        self._has_turn = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._has_turn:
            self._has_turn = False
            _turns.release()

    def step(self, view_so_far: Callable[[], bytes], patience: float) -> None:
        """Call it between steps of work. The first view goes out before ``patience`` seconds are up."""
        now = monotonic()
        if self.abandoned.is_set():
            raise AbandonedError
        if now > self._deadline:
            raise TookTooLongError
        next_step_ends, self._last_step = 2 * now - self._last_step, now
        if now < self._next_report if self._has_turn else next_step_ends < self._started + patience:
            return
        if self._send:
            self._send(view_so_far())
        self.take_turn()
        self._next_report = monotonic() + _BETWEEN_REPORTS

    def take_turn(self) -> None:
        if self._has_turn:
            return
        while not _turns.acquire(timeout=_GLANCE):
            if self.abandoned.is_set():
                raise AbandonedError
        self._has_turn, self._deadline = True, monotonic() + self.seconds


class PartOf(Job):
    """Work for another job, whose views nobody sees. ``step_outer`` takes a step of that job."""

    def __init__(self, outer: Job, step_outer: Callable[[], object]) -> None:
        super().__init__(outer.seconds)
        self._step_outer = step_outer

    def step(self, view_so_far: Callable[[], bytes], patience: float) -> None:
        self._step_outer()
