"""What one person may ask of the server. A workshop shares one machine, so it allows less."""

import os
from collections.abc import Mapping
from dataclasses import dataclass

from shapley_core.hosting.launch import WORKSHOP_UPLOAD_MB, WORKSHOP_VARIABLE

from .address import PRESENT


@dataclass(frozen=True)
class Limits:
    runs: int
    seconds: float
    #: For all the frames of one slider.
    slider_seconds: float
    slider_intervals: int
    upload_mb: int
    table_cells: int


_ALONE = Limits(
    runs=2**24, seconds=300, slider_seconds=8, slider_intervals=40, upload_mb=50, table_cells=100_000_000
)
_WORKSHOP = Limits(
    runs=2**21,
    seconds=20,
    slider_seconds=1.5,
    slider_intervals=8,
    upload_mb=WORKSHOP_UPLOAD_MB,
    table_cells=500_000,
)


def is_workshop() -> bool:
    return WORKSHOP_VARIABLE in os.environ


def is_student(params: Mapping[str, str]) -> bool:
    """Whether this address is one of a room's many, whose curves and drags take fewer points."""
    return is_workshop() and params.get(PRESENT) != "1"


def room_addresses() -> list[str]:
    """Where students may find the workshop, the likeliest first."""
    return os.environ.get(WORKSHOP_VARIABLE, "").split()


def current() -> Limits:
    return _WORKSHOP if is_workshop() else _ALONE
