"""What a saved figure says about itself. Every control adds its value as it is drawn."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_facts: ContextVar[tuple[str, ...]] = ContextVar("facts", default=())


def start(*facts: str) -> None:
    """Forget what has been gathered so far. A page that can describe its case better calls this."""
    _facts.set(facts)


def add(*facts: str) -> None:
    _facts.set(tuple(dict.fromkeys([*_facts.get(), *facts])))


def current() -> str:
    return " ".join(fact if fact.endswith((".", "?")) else f"{fact}." for fact in _facts.get())


@contextmanager
def aside() -> Iterator[None]:
    """What is gathered inside is forgotten afterwards."""
    before = _facts.get()
    yield
    _facts.set(before)
