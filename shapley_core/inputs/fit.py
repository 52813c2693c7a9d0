"""What a law remembers of the rows that it was fitted to."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256

import numpy as np

from ..arrays import Array


class Measurements:
    """Columns of numbers, all of one length. Equal ones have one repr, so a cache's key may hold it."""

    def __init__(self, columns: Mapping[str, Array]) -> None:
        self.columns = {name: np.array(values, dtype=float) for name, values in columns.items()}
        content = b"".join(name.encode() + b"\0" + self.columns[name].tobytes() for name in sorted(columns))
        self._digest = sha256(content).hexdigest()

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __repr__(self) -> str:
        return f"Measurements({self._digest})"

    def __eq__(self, other: object) -> bool:
        return repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(self._digest)


@dataclass(frozen=True)
class Fit:
    """The law is as sure as ``rows`` independent rows can make it."""

    rows: int
    #: The inputs whose own laws were fitted.
    marginals: tuple[str, ...]
    #: The inputs whose dependence on each other, or lack of it, was fitted.
    dependence: tuple[str, ...]
    #: The rows themselves, if the law is meant to agree with them.
    measured: Measurements | None = None
    #: In a study, the ρ of the strongest pair as it was fitted. Any other makes the study a what-if.
    rho: float = 0.0
    #: The choices that were made, each as a sentence.
    notes: tuple[str, ...] = ()
