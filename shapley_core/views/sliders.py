"""A study's own sliders: one for each parameter, and one for ρ. Each has a range that can be edited."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import inf, isclose

from ..errors import InputError
from ..models.formulas import parse_number
from ..notation import signed
from ..studies import variations
from ..studies.document import checked_range
from ..studies.fields import range_keys, typed
from ..studies.parameters import Parameter
from ..studies.study import RHO, Study
from .controls import encode_number, step_within
from .page import Page

_LARGEST = 1e300
_RHO_DECIMALS = 4


@dataclass(frozen=True)
class Moved:
    """A study as its sliders leave it, with the ranges that have been edited, and those sliders."""

    study: Study
    parameters: list[Parameter]
    correlation: Parameter | None
    #: The numbers of laws that have a slider among them, by name.
    of_laws: Mapping[str, Parameter] = field(default_factory=dict)


def show(page: Page, study: Study, shown: Sequence[str] | None = None) -> Moved:
    """``shown`` names the sliders, which may be of numbers of laws too. Other parameters are only stated."""
    parameters, of_laws = study.parameters(), study.law_numbers()
    shown = [*parameters, RHO] if shown is None else shown
    stated = parameters | {name: of_laws[name] for name in of_laws if variations.SET + name in page.values}
    stated |= {name: of_laws[name] for name in shown if name in of_laws}
    values = {name: value_of(page, name, value) for name, value in stated.items()}
    for name, value in values.items():
        study = study if value == stated[name] else variations.with_number(study, name, value)
    numbers = {name: _parameter(study, name, values[name], stated[name]) for name in stated}
    with page.row("sliders"):
        for name in filter(shown.__contains__, stated):
            numbers[name] = _ranged(page, name, numbers[name], (-_LARGEST, _LARGEST))
        correlation = _correlation(page, study, is_shown=RHO in shown)
    if hidden := [number for name, number in numbers.items() if name not in shown]:
        page.fixed("numbers", ", ".join(f"{one.title} = {encode_number(one.value)}" for one in hidden))
    if correlation and RHO in page.values:
        study = correlation.vary(correlation.value)
    study = replace(study, sliders=_edited_ranges(page, study, correlation))
    shown_of_laws = {name: numbers[name] for name in shown if name in of_laws}
    return Moved(study, [numbers[name] for name in parameters], correlation, shown_of_laws)


def value_of(page: Page, name: str, stated: float) -> float:
    return page.read_number(variations.SET + name, stated, -_LARGEST, _LARGEST)


def range_of(page: Page, name: str, usual: tuple[float, float], reach: float = inf) -> tuple[float, float]:
    """What its two boxes hold, or an `InputError`."""
    low, high = (
        parse_number(page.get(key), f"An end of the range of {name}") if page.get(key).strip() else end
        for key, end in zip(range_keys(name), usual, strict=True)
    )
    return checked_range(f"The slider of {name}", low, high, reach)


def _parameter(study: Study, name: str, value: float, stated: float) -> Parameter:
    """Its usual range is that of the ``stated`` value."""
    return variations.number(study, name, value, study.sliders.get(name, variations.usual_range(stated)))


def number_slider(page: Page, study: Study, name: str, value: float) -> Parameter:
    return _ranged(page, name, _parameter(study, name, value, value), (-_LARGEST, _LARGEST))


def _correlation(page: Page, study: Study, *, is_shown: bool) -> Parameter | None:
    try:
        stated = variations.correlation(study)
    except InputError:  # With no two inputs that vary, there is no slider.
        return None
    bounds = min(stated.ends[0], stated.value), max(stated.ends[1], stated.value)
    moved = replace(stated, value=page.read_number(RHO, stated.value, *bounds))
    if RHO in study.parameters():  # The name, and so the range, belong to that parameter.
        page.slider(moved.title, RHO, *moved.ends, None, value=round(moved.value, _RHO_DECIMALS))
        return moved
    moved = replace(moved, ends=study.sliders.get(RHO, moved.ends))
    if is_shown:
        return _ranged(page, RHO, moved, bounds)
    if moved.value:
        page.fixed(RHO, f"{moved.title} = {signed(moved.value)}")
    return moved


def _ranged(page: Page, name: str, parameter: Parameter, bounds: tuple[float, float]) -> Parameter:
    """A slider between the boxes for its ends. The range stays within ``bounds``, and holds the value."""
    (low, high), fault, is_rho = parameter.ends, None, parameter.key == RHO
    try:
        low, high = range_of(page, name, parameter.ends, 1 if is_rho else inf)
    except InputError as error:
        fault = error
    low, high = max(low, bounds[0]), min(high, bounds[1])
    low, high = (low, high) if low < high else bounds
    shown = round(parameter.value, _RHO_DECIMALS) if is_rho else parameter.value
    low_key, high_key = range_keys(name)
    with page.box():
        with page.row("ranged"):
            page.slider(
                parameter.title,
                parameter.key,
                *bounds,
                None,
                _step(low, high),
                value=shown,
                reach=(low, high),
            )
            caption = list(page.caption)
            page.entry(f"{parameter.title}, from", low_key, typed(parameter.ends[0]), hides_label=True)
            page.entry(f"{parameter.title}, to", high_key, typed(parameter.ends[1]), hides_label=True)
            page.caption = caption
        if fault:
            page.error(fault)
    return replace(parameter, ends=(min(low, parameter.value), max(high, parameter.value)))


def _step(low: float, high: float) -> float:
    """Round, and fine enough to reach both ends."""
    step = step_within(low, high)
    for finer in (step, step / 10, step / 100):
        if all(isclose(end / finer, round(end / finer), abs_tol=1e-6) for end in (low, high)):
            return finer
    return (high - low) / 100


def _edited_ranges(page: Page, study: Study, correlation: Parameter | None) -> dict[str, tuple[float, float]]:
    usual = {RHO: correlation.ends} if correlation else {}
    numbers = study.parameters() | study.law_numbers()
    usual |= {name: variations.usual_range(value) for name, value in numbers.items()}
    ranges = dict(study.sliders)
    for name, ends in usual.items():
        if any(map(page.get, range_keys(name))):
            with suppress(InputError):
                ranges[name] = range_of(page, name, ranges.get(name, ends), inf if name in numbers else 1)
    return ranges
