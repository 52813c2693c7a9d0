"""A fast stand-in for a slow, monotone function such as a quantile function."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array

# Maps four neighbouring values to the coefficients of the cubic through them.
_CUBIC = np.linalg.inv(np.vander([-1.0, 0.0, 1.0, 2.0], increasing=True))


class Tabulated:
    """Piecewise cubics on [low, high], each checked at its midpoint.

    A piece must match to a millionth of its own rise. Where it does not (a kink, a gap in the support),
    and beyond the ends, the function itself is called.
    """

    def __init__(
        self, function: Callable[[Array], Array], low: float, high: float, pieces: int = 2048
    ) -> None:
        self._function = function
        self._step = (high - low) / pieces
        self._place_of_zero = 1 - pieces * low / (high - low)
        knots = self._step * np.arange(-1, pieces + 2) + low
        with np.errstate(all="ignore"):
            at_knots = function(knots)
            windows = np.lib.stride_tricks.sliding_window_view(at_knots, 4)
            left = windows[:, 1]
            cubics = _CUBIC @ (windows - left[:, None]).T
            cubics[0] = left
            miss = np.abs(0.5 ** np.arange(4) @ cubics - function(knots[1:-2] + self._step / 2))
            trusted = miss <= 1e-6 * np.abs(windows[:, 2] - left) + 1e-14 * np.abs(left)
        # NaN marks an untrusted piece; one more at each end catches everything beyond the ends.
        self._cubics = np.pad(np.where(trusted, cubics, np.nan), ((0, 0), (1, 1)), constant_values=np.nan)

    def __call__(self, points: Array) -> Array:
        position = points * (1 / self._step)
        position += self._place_of_zero
        whole = np.floor(position)
        with np.errstate(invalid="ignore"):  # What is not finite lands in an end piece.
            piece = whole.astype(np.intp)
            position -= whole
        values: Array = self._cubics[3].take(piece, mode="clip")
        for coefficients in self._cubics[2::-1]:
            values *= position
            values += coefficients.take(piece, mode="clip")
        missing = np.isnan(values)
        if missing.any():
            values[missing] = self._function(points[missing])
        return values
