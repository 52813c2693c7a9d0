"""Who gets the processor: quick page runs first, then heavy jobs in the order in which they came."""

from collections import deque
from collections.abc import Callable
from threading import Condition, get_ident

# In seconds. Whoever waits looks up this often, to see whether the answer is still wanted.
_GLANCE = 0.05
_LONGEST_PAUSE = 1.0


class Turns:
    def __init__(self) -> None:
        self._line: deque[object] = deque()
        self._quick: set[int] = set()
        self._changed = Condition()

    def mark_quick(self, is_quick: bool) -> None:
        """Say whether this thread is drawing an answer that someone is waiting for."""
        with self._changed:
            (self._quick.add if is_quick else self._quick.discard)(get_ident())
            self._changed.notify_all()

    def give_way(self, while_waiting: Callable[[], None]) -> None:
        """Pause while quick work is going on, though not for so long that heavy work starves."""
        for _ in range(round(_LONGEST_PAUSE / _GLANCE)):
            with self._changed:
                if self._changed.wait_for(lambda: not self._quick, timeout=_GLANCE):
                    return
            while_waiting()

    def wait(self, ticket: object, while_waiting: Callable[[int], None]) -> None:
        """Go to the back of the line, and return at its front.

        ``while_waiting`` is called now and then with the number of others in line, and may raise to give up.
        """
        with self._changed:
            self.leave(ticket)
            self._line.append(ticket)
        while True:
            with self._changed:
                if self._changed.wait_for(lambda: self._line[0] is ticket, timeout=_GLANCE):
                    return
                others = len(self._line) - 1
            while_waiting(others)

    def leave(self, ticket: object) -> None:
        with self._changed:
            if ticket in self._line:
                self._line.remove(ticket)
                self._changed.notify_all()
