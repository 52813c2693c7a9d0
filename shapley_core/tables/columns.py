"""An input column as numbers, and codes for the values that rows share."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array


@dataclass(frozen=True)
class Column:
    """The ``values`` of a text column are the codes 0, 1, ... of its categories."""

    name: str
    values: Array
    is_text: bool

    def codes(self) -> Array:
        return self.values.astype(np.int64) if self.is_text else ranks(self.values)

    @property
    def slopes(self) -> int:
        """How many coefficients it takes in a linear regression."""
        return int(self.values.max()) if self.is_text else int(np.ptp(self.values) > 0)


def ranks(values: Array) -> Array:
    return np.unique(values, return_inverse=True)[1].astype(np.int64, copy=False)


def joint_codes(first: Array, second: Array) -> Array:
    """Codes 0, 1, ... for the pairs that occur, in sorted order."""
    return ranks(first * (int(second.max()) + 1) + second)


def combined_codes(codes: list[Array]) -> Array:
    """`joint_codes` of any number of columns. It stops once every row stands alone."""
    combined = codes[0]
    for more in codes[1:]:
        if combined.max() + 1 < len(combined):
            combined = joint_codes(combined, more)
    return combined


def repeats_are_chance(distinct: list[Array], rows: int) -> bool:
    """Whether columns as coarse as these would repeat about so many rows in an honest sample."""
    count = len(distinct[0])
    matches = [np.bincount(ranks(values)) for values in distinct]
    chances = [(times @ (times - 1.0)) / max(count * (count - 1), 1) for times in matches]
    twins = rows * np.prod(chances)
    expected = 1 + np.expm1(-twins) / twins if twins > 1e-9 else 0.0
    return bool(4 * expected >= 1 - count / rows)
