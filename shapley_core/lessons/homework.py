"""Each student's own numbers, and the answers that go with them."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np
import pandas as pd

from ..arrays import Progress
from ..errors import InputError
from ..reporting.exports import inert
from ..results.indices import KINDS, Indices, half_widths
from ..studies import checks, variations
from ..studies.study import Study
from . import live_numbers, words
from .lesson import Homework, Lesson, require_model, require_numbers, require_short
from .live_numbers import LEADER

MAX_STUDENTS = 999
_MOST_DRAWS = 40
# A student reads a share from a chart, in two decimals, and may have used another seed.
_READING, _WIDEST_TOLERANCE = 0.005, 0.05
# The leader is this far ahead of the next, beyond both intervals.
_CLEAR_LEAD = 0.02
# A range has at least this many values, so that a large class is not short of them.
_VALUES_IN_A_RANGE = 200


@dataclass(frozen=True)
class Variant:
    """``answers`` has each one's value and tolerance. A name has no tolerance."""

    student: int
    numbers: Mapping[str, float]
    study: Study
    answers: Mapping[str, tuple[float | str, float | None]]


def require_homework(lesson: Lesson) -> tuple[Homework, Study]:
    homework = lesson.homework
    if homework is None or not homework.exercises or not homework.ranges:
        raise InputError(
            "Homework needs a table [homework] with numbers to vary and questions to ask, such as "
            'vary = { k = [1, 2] } and ask = [{ text = "What is its share?", answer = "shapley.price" }].'
        )
    study = require_model(lesson.study)
    require_numbers("In [homework], vary", homework.ranges, study)
    names = live_numbers.names_in(study)
    for number, exercise in enumerate(homework.exercises, 1):
        if words.plain_name(exercise.answer) not in names:
            hint = checks.hint(exercise.answer, names)
            raise InputError(
                f"Homework question {number}: the answer cannot be {checks.shown(exercise.answer)}. {hint}"
            )
    as_html(homework, study)
    return homework, study


def as_html(homework: Homework, study: Study) -> list[str]:
    """Its text, and then each question. They may name the student's own numbers, and no result."""
    numbers = live_numbers.Named(live_numbers.as_set(variations.numbers_of(study)))

    def number_named(name: str) -> str:
        if name not in numbers and live_numbers.may_be_of_a_result(name):
            raise InputError(f"{{{name[:60]}}} would put an answer on the sheet.")
        return numbers[name]

    written = []
    for number, text in enumerate([homework.text, *(one.text for one in homework.exercises)]):
        try:
            require_short("It", text)
            written.append(words.as_html(text, number_named))
        except InputError as error:
            place = f"Homework question {number}" if number else "The homework's text"
            raise InputError(f"{place}: {error}") from None
    return written


def variants(lesson: Lesson, students: int, seed: int, progress: Progress | None = None) -> list[Variant]:
    """A student's draws depend on the seed, their number and those before them, so one more changes none."""
    homework, study = require_homework(lesson)
    found: list[Variant] = []
    for student in range(1, students + 1):
        if progress:
            progress((student - 1) / students)
        random, reason = np.random.default_rng([seed, student]), ""
        taken = [variant.numbers for variant in found]
        for _ in range(_MOST_DRAWS):
            numbers = {name: _drawn(*ends, random) for name, ends in homework.ranges.items()}
            try:
                if numbers in taken:
                    raise InputError("Another student has the same numbers.")
                varied = variations.with_numbers(study, numbers)
                found.append(Variant(student, numbers, varied, _answers(homework, varied.varying().run())))
                break
            except InputError as error:
                reason = str(error)
        else:
            raise InputError(
                f"Student {student} got no usable numbers in {_MOST_DRAWS} draws. "
                f"Change the ranges in [homework]. The last draw failed thus: {reason}"
            )
    return found


def _drawn(low: float, high: float, random: np.random.Generator) -> float:
    """A round number, which can be typed."""
    power = floor(log10((high - low) / _VALUES_IN_A_RANGE))
    first, last = ceil(low / 10.0**power - 1e-9), floor(high / 10.0**power + 1e-9)
    return float(f"{random.integers(first, last, endpoint=True)}e{power}")


def _answers(homework: Homework, result: Indices) -> dict[str, tuple[float | str, float | None]]:
    if result.warnings:
        raise InputError(result.warnings[0])
    measured, answers = live_numbers.measured(result), dict[str, tuple[float | str, float | None]]()
    for name in (words.plain_name(exercise.answer) for exercise in homework.exercises):
        if name == LEADER:
            answers[name] = _leader(result), None
            continue
        value, margin = measured[name]
        unit = 1.0 if name.partition(".")[0] in KINDS else value
        tolerance = ceil(100 * (_READING + 2 * margin / unit)) / 100
        if tolerance > _WIDEST_TOLERANCE:
            raise InputError(f"{name} is known only to ±{margin:.2g}. Give the study a larger budget.")
        answers[name] = (
            (round(value, 4) + 0.0, tolerance) if unit == 1 else _in_digits(value, tolerance * unit)
        )
    return answers


def _in_digits(value: float, tolerance: float) -> tuple[float, float]:
    return float(f"{value:.5g}"), float(f"{tolerance:.2g}")


def _leader(result: Indices) -> str:
    margins, best = half_widths(result, "shapley"), int(result.shapley.argmax())
    others = np.delete(result.shapley + margins, best)
    if (result.shapley[best] - margins[best] - others < _CLEAR_LEAD).any():
        raise InputError("The two largest shares are too close to call.")
    return result.names[best]


def key_text(every: list[Variant]) -> str:
    """As CSV."""
    rows = []
    for variant in every:
        row: dict[str, object] = {"student": variant.student, **variant.numbers}
        for name, (value, tolerance) in variant.answers.items():
            row[name] = inert(value) if isinstance(value, str) else value
            row |= {} if tolerance is None else {f"{name} tolerance": tolerance}
        rows.append(row)
    return str(pd.DataFrame(rows).to_csv(index=False, lineterminator="\n", float_format="%.12g"))
