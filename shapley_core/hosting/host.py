"""What a server offers to its pages, and what one visitor may ask of it."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from .launch import ALONE_VARIABLE, LESSON_VARIABLE, WORKSHOP_VARIABLE, is_loopback
from .library import Library
from .polls import Polls
from .uploads import Uploads


@dataclass(frozen=True)
class Limits:
    """A request beyond one is refused. None of them changes a number."""

    runs: int = 2**24
    seconds: float = 300
    #: For the stops of a saved view's sliders.
    saving_seconds: float = 20
    #: For those of all the steps of a lesson.
    deck_seconds: float = 200
    upload_mb: int = 50
    table_cells: int = 100_000_000

    def require_cells(self, cells: int) -> None:
        if cells > self.table_cells:
            raise InputError(
                f"The table has {cells:,} cells, and the limit here is {self.table_cells:,}. Keep fewer."
            )


SHARED_LIMITS = Limits(
    runs=2**21, seconds=20, saving_seconds=4, deck_seconds=40, upload_mb=5, table_cells=500_000
)


@dataclass(frozen=True)
class Host:
    limits: Limits = field(default_factory=Limits)
    uploads: Uploads = field(default_factory=Uploads)
    lessons: Library = field(default_factory=Library)
    #: With no room, answers are not counted.
    polls: Polls | None = None
    #: Where students may find a workshop, the likeliest first.
    room_urls: tuple[str, ...] = ()


def is_workshop() -> bool:
    return WORKSHOP_VARIABLE in os.environ


def host_as_launched(listening_on: str) -> Host:
    """Strangers may come, unless our launcher has started it for one user and it listens on loopback."""
    taught = os.environ.get(LESSON_VARIABLE)
    is_alone = ALONE_VARIABLE in os.environ and is_loopback(listening_on) and not is_workshop()
    return Host(
        Limits() if is_alone else SHARED_LIMITS,
        lessons=Library(Path(taught) if taught else None),
        polls=None if is_alone and not taught else Polls(),
        room_urls=tuple(os.environ.get(WORKSHOP_VARIABLE, "").split()),
    )
