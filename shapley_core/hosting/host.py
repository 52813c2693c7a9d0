"""What a server offers to its pages, and what one visitor may ask of it."""

import os
from dataclasses import dataclass, field

from .launch import WORKSHOP_VARIABLE
from .polls import Polls
from .uploads import Uploads


@dataclass(frozen=True)
class Limits:
    """A request beyond one is refused. None of them changes a number."""

    runs: int = 2**24
    seconds: float = 300
    #: For the stops of a saved view's sliders.
    saving_seconds: float = 20
    upload_mb: int = 50
    table_cells: int = 100_000_000


WORKSHOP_LIMITS = Limits(runs=2**21, seconds=20, saving_seconds=4, upload_mb=5, table_cells=500_000)


@dataclass(frozen=True)
class Host:
    limits: Limits = field(default_factory=Limits)
    uploads: Uploads = field(default_factory=Uploads)
    #: Only a workshop counts answers.
    polls: Polls | None = None
    #: Where students may find a workshop, the likeliest first.
    room_urls: tuple[str, ...] = ()


def is_workshop() -> bool:
    return WORKSHOP_VARIABLE in os.environ


def host_as_launched() -> Host:
    if not is_workshop():
        return Host()
    return Host(WORKSHOP_LIMITS, polls=Polls(), room_urls=tuple(os.environ[WORKSHOP_VARIABLE].split()))
