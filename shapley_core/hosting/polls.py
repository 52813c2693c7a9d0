"""Counts of a room's answers. They hold no names, no addresses and no words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from secrets import token_bytes
from threading import Lock
from time import monotonic

from cachetools import TTLCache

MAX_POLLS, MAX_VOTERS = 500, 500
LIFETIME_SECONDS = 2 * 3600


@dataclass
class _Poll:
    counts: list[int]
    voters: set[bytes] = field(default_factory=set)


class Polls:
    """Nothing takes an answer out but time. When full it takes no more, or a flood would clear a count."""

    def __init__(self, timer: Callable[[], float] = monotonic) -> None:
        self._polls = TTLCache[str, _Poll](MAX_POLLS, LIFETIME_SECONDS, timer)
        self._secret, self._lock = token_bytes(16), Lock()

    def _digest(self, *words: object) -> bytes:
        return blake2b(ascii(words).encode(), key=self._secret, digest_size=8).digest()

    def name(self, page: str, question: str, choices: Sequence[str]) -> str:
        """It is signed, so only a question that a page has shown can be answered."""
        stem = f"{len(choices)}-{self._digest(page, question, *choices).hex()}"
        return f"{stem}-{self._digest(stem).hex()}"

    def _size(self, name: str) -> int:
        stem, _, signature = name.rpartition("-")
        return int(stem.partition("-")[0]) if signature == self._digest(stem).hex() else 0

    def vote(self, name: str, voter: str, choice: int) -> bool:
        """Whether it counted. A browser's first answer stands, as answering shows the right one."""
        if not 0 <= choice < (size := self._size(name)):
            return False
        # A browser leaves another mark in each poll, so its answers cannot be joined up.
        mark = self._digest(name, voter)
        with self._lock:
            self._polls.expire()
            poll = self._polls.get(name) or _Poll([0] * size)
            is_full = name not in self._polls and len(self._polls) >= MAX_POLLS
            if is_full or mark in poll.voters or len(poll.voters) >= MAX_VOTERS:
                return False
            poll.voters.add(mark)
            poll.counts[choice] += 1
            self._polls[name] = poll
        return True

    def counts(self, name: str) -> list[int]:
        with self._lock:
            poll = self._polls.get(name)
            return list(poll.counts) if poll else [0] * self._size(name)
