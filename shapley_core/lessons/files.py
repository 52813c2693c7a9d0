"""Lessons as TOML. Reading checks the file's shape. What its steps say is checked by `require_sound`."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import Any

import tomlkit

from ..errors import InputError
from ..studies import checks
from ..studies.document import LESSON_TABLES, checked_range, require_known_format, study_from
from ..studies.files import document_in, inline, text_in
from .lesson import MAX_STEPS, Exercise, Homework, Lesson, Question, Step, in_step

_OF_THE_STUDY = ("view", "set", "sliders", "options")
_MOST_EXERCISES = 30


def read_lesson(content: bytes) -> Lesson:
    source = text_in(content)
    document = document_in(source)
    require_known_format(document)
    if "draft" in document:
        raise InputError("This study is an unfinished draft. Open it on the Own model page, and finish it.")
    if "inputs" not in document and "formula" not in document:
        checks.keys("The lesson", document, ["format"], ["title", "formula", "inputs", *LESSON_TABLES])
    study = study_from(document) if "inputs" in document or "formula" in document else None
    given = document.get("step", [{}] if study else [])
    if not isinstance(given, list):
        raise InputError("Start each step with [[step]], in double brackets.")
    if len(given) > MAX_STEPS:
        raise InputError(f"A lesson has at most {MAX_STEPS} steps, not {len(given):,}.")
    return Lesson(
        title=checks.text("The title", document.get("title", "")),
        study=study,
        steps=tuple(step_from(table, number) for number, table in enumerate(given, 1)),
        homework=_homework(document["homework"]) if "homework" in document else None,
        source=source,
    )


def step_from(given: object, number: int) -> Step:
    table = checks.table(f"Step {number}", given, '{ title = "Why?" }')
    title = table.get("title")
    with in_step(number, title if isinstance(title, str) else ""):
        checks.keys("It", table, [], ["title", "text", "notes", "ask", "address", *_OF_THE_STUDY])
        if "address" in table and (extra := [key for key in _OF_THE_STUDY if key in table]):
            raise InputError(f"An address holds its own view and values, so take out {extra[0]!r}.")
        words = {key: checks.text(key, table.get(key, "")) for key in ("title", "text", "notes", "view")}
        sliders = checks.listed("sliders", table.get("sliders", []), '["rho"]')
        options = checks.table("options", table.get("options", {}), '{ step = "orders" }')
        numbers = _dotted(checks.table("set", table.get("set", {}), "{ rho = 0.5 }"))
        return Step(
            title=" ".join(words["title"].split()),
            text=words["text"],
            notes=words["notes"],
            view=words["view"].strip().lower(),
            address=(checks.text("address", table["address"]).strip() or "/") if "address" in table else "",
            question=_question(table["ask"]) if "ask" in table else None,
            numbers={name: checks.number(f"The value of {name[:60]}", numbers[name]) for name in numbers},
            sliders=tuple(checks.text("A slider", name) for name in sliders) if "sliders" in table else None,
            options={key: _word(f"The option {key[:60]}", value) for key, value in options.items()},
        )


def _dotted(table: Mapping[str, Any]) -> dict[str, Any]:
    """TOML reads price.sd = 2, with no quotes, as a table inside the table."""
    found: dict[str, Any] = {}
    for name, value in table.items():
        if isinstance(value, Mapping):
            found |= {f"{name}.{key}": inner for key, inner in value.items()}
        else:
            found[name] = value
    return found


def _word(label: str, value: object) -> str:
    """Text on one line. A number needs no quotes."""
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return checks.shown(value) if is_number else " ".join(checks.text(label, value).split())


def _question(given: object) -> Question:
    table = checks.table("ask", given, '{ text = "Who gains?", choices = ["A", "B"], answer = "B" }')
    checks.keys("ask", table, [], ["text", "choices", "answer", "why"])
    choices = checks.listed("choices", table.get("choices", []), '["A", "B"]')
    return Question(
        checks.text("The question", table.get("text", "")),
        tuple(_word("A choice", choice) for choice in choices),
        _word("The answer", table.get("answer", "")),
        checks.text("The reason", table.get("why", "")),
    )


def _homework(given: object) -> Homework:
    table = checks.table("homework", given, "{ vary = { k = [1, 2] } }")
    checks.keys("[homework]", table, [], ["text", "vary", "ask"])
    ranges = {}
    for name, ends in _dotted(checks.table("vary", table.get("vary", {}), "{ k = [1, 2] }")).items():
        label = f"In [homework], the range of {checks.shown(name)}"
        if len(checks.listed(label, ends, "[300, 700]")) != 2:
            raise InputError(f"{label} must be its two ends, as in [300, 700].")
        low, high = (checks.number(label, end) for end in ends)
        ranges[name] = checked_range(label, low, high, inf)
    example = '{ text = "What is its share?", answer = "shapley.price" }'
    asked = checks.listed("In [homework], ask", table.get("ask", []), f"[{example}]")
    if len(asked) > _MOST_EXERCISES:
        raise InputError(f"Homework has at most {_MOST_EXERCISES} questions, not {len(asked):,}.")
    exercises = []
    for number, one in enumerate(asked, 1):
        label = f"Homework question {number}"
        checks.keys(label, checks.table(label, one, example), ["text", "answer"])
        text, answer = (checks.text(f"{label}: {key}", one[key]) for key in ("text", "answer"))
        exercises.append(Exercise(text, answer.strip("{} ")))
    return Homework(checks.text("The homework's text", table.get("text", "")), ranges, tuple(exercises))


def homework_text(homework: Homework) -> str:
    table: dict[str, Any] = {"text": homework.text} if homework.text else {}
    table["vary"] = inline({name: list(ends) for name, ends in homework.ranges.items()})
    table["ask"] = tomlkit.array().multiline(True)
    table["ask"].extend(inline({"text": one.text, "answer": one.answer}) for one in homework.exercises)
    return tomlkit.dumps({"homework": table})


def steps_text(steps: Sequence[Step]) -> str:
    return "".join(f"\n[[step]]\n{tomlkit.dumps(_table_of(step))}" for step in steps)


def _table_of(step: Step) -> dict[str, Any]:
    table: dict[str, Any] = {
        "title": step.title,
        "address": step.address,
        "view": step.view,
        "set": inline(step.numbers),
        "options": inline(step.options),
        "text": step.text,
        "notes": step.notes,
    }
    table = {key: value for key, value in table.items() if value}
    if step.sliders is not None:
        table["sliders"] = list(step.sliders)
    if asked := step.question:
        parts = {"text": asked.text, "choices": list(asked.choices), "answer": asked.answer, "why": asked.why}
        table["ask"] = inline({key: value for key, value in parts.items() if value})
    return table
