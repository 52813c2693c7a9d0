"""A first-come, first-served queue for the threads that run heavy work."""

from collections import deque
from collections.abc import Callable
from threading import Condition


class Turns:
    def __init__(self) -> None:
        self._line: deque[object] = deque()
        self._changed = Condition()

    def wait(self, ticket: object, while_waiting: Callable[[int], None]) -> None:
        """Go to the back of the line, and return at its front.

        ``while_waiting`` is called now and then with the number of others in line, and may raise to give up.
        """
        with self._changed:
            self.leave(ticket)
            self._line.append(ticket)
        while True:
            with self._changed:
                if self._changed.wait_for(lambda: self._line[0] is ticket, timeout=0.4):
                    return
                others = len(self._line) - 1
            while_waiting(others)

    def leave(self, ticket: object) -> None:
        with self._changed:
            if ticket in self._line:
                self._line.remove(ticket)
                self._changed.notify_all()
