"""Functions of two independent uniform inputs, each with one setting to turn."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import plotly.data

from ...arrays import Array

GRAVITY = 9.81
_FLIGHT_STEPS = 24
_RIDGE = 0.1
_LOG_INCOMES, _LOG_PEOPLE = (2.5, 4.7), (5.5, 9.0)


@dataclass(frozen=True)
class Surface:
    """``function(x1, x2, setting)`` takes arrays of one shape. SETTING in ``latex`` stands for its value."""

    title: str
    latex: str
    function: Callable[[Array, Array, float], Array]
    setting: str
    setting_range: tuple[float, float]
    default: float
    ranges: tuple[tuple[float, float], tuple[float, float]] = ((0, 1), (0, 1))
    inputs: tuple[str, str] = ("x₁", "x₂")
    units: tuple[str, str] = ("", "")
    output: str = "Y"


def throw_distance(speed: Array, degrees: Array, drag: float) -> Array:
    """How far a ball flies when air slows it by ``drag`` × speed² / 100. Points are complex numbers."""

    def pull(velocity: Array) -> Array:
        return np.asarray(-drag / 100 * np.abs(velocity) * velocity - 1j * GRAVITY)

    def runge_kutta(place: Array, velocity: Array, time: Array) -> tuple[Array, Array]:
        a = pull(velocity)
        b = pull(velocity + time / 2 * a)
        c = pull(velocity + time / 2 * b)
        d = pull(velocity + time * c)
        travel = time * (velocity + time / 6 * (a + b + c))
        return place + travel, velocity + time / 6 * (a + 2 * b + 2 * c + d)

    velocity = speed * np.exp(1j * np.radians(degrees))
    place = np.zeros_like(velocity)
    step = 2 * velocity.imag / GRAVITY / _FLIGHT_STEPS  # No flight lasts longer than the one in a vacuum.
    for _ in range(_FLIGHT_STEPS):
        place, velocity = runge_kutta(place, velocity, step * (place.imag >= 0))
    for _ in range(2):  # Newton's method, back to the moment of landing.
        place, velocity = runge_kutta(place, velocity, -place.imag / velocity.imag)
    return np.asarray(place.real)


@cache
def _countries() -> tuple[Array, Array, Array]:
    rows = plotly.data.gapminder(year=2007)
    return (
        np.log10(rows["gdpPercap"].to_numpy()),
        np.log10(rows["pop"].to_numpy()),
        rows["lifeExp"].to_numpy(),
    )


def life_expectancy(log_income: Array, log_people: Array, flexibility: float) -> Array:
    """Kernel ridge regression on Gapminder's countries in 2007. The kernel narrows as flexibility grows."""
    incomes, people, years = _countries()

    def kernel(first: Array, second: Array) -> Array:
        across = (first[..., None] - incomes) / np.ptp(_LOG_INCOMES)
        up = (second[..., None] - people) / np.ptp(_LOG_PEOPLE)
        return np.asarray(np.exp(-(flexibility**2) * (across**2 + up**2) / 2))

    weights = np.linalg.solve(kernel(incomes, people) + _RIDGE * np.eye(len(years)), years - years.mean())
    return np.asarray(years.mean() + kernel(log_income, log_people) @ weights)


SURFACES = {
    "wave": Surface(
        title="A wave on a slope",
        latex=r"f = 2x_2^2 + \sin 2\pi(x_1 + SETTING\,x_2)",
        function=lambda x1, x2, slant: 2 * x2**2 + np.sin(2 * np.pi * (x1 + slant * x2)),
        setting="Slant of the wave",
        setting_range=(0, 1),
        default=0.6,
    ),
    "product": Surface(
        title="A product",
        latex=r"f = 12\,(x_1 - SETTING)(x_2 - SETTING)",
        function=lambda x1, x2, zero: 12 * (x1 - zero) * (x2 - zero),
        setting="Where each factor is 0",
        setting_range=(0, 1),
        default=0.5,
    ),
    "simulator": Surface(
        title="A simulator",
        latex=r"f = \text{distance}(\text{speed}, \text{angle})",
        function=throw_distance,
        setting="Air drag",
        setting_range=(0, 3),
        default=0.2,
        ranges=((16, 30), (10, 80)),
        inputs=("speed", "angle"),
        units=("m/s", "degrees"),
        output="Distance thrown (m)",
    ),
    "fitted": Surface(
        title="A fitted model",
        latex=r"f = \text{life}(\text{income}, \text{population})",
        function=life_expectancy,
        setting="Flexibility of the fit",
        setting_range=(1, 8),
        default=4,
        ranges=(_LOG_INCOMES, _LOG_PEOPLE),
        inputs=("income", "population"),
        units=("log₁₀ dollars", "log₁₀"),
        output="Life expectancy (years)",
    ),
}
