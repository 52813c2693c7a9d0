"""A lesson as it is being written: text in boxes, valid or not. The browser stores its address."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlencode

import tomlkit

from shapley_core import InputError
from shapley_core.lessons.files import homework_text, read_lesson, steps_text
from shapley_core.lessons.lesson import MAX_STEPS, Lesson, Question, Step, in_step
from shapley_core.models.formulas import parse_number
from shapley_core.studies import variations
from shapley_core.studies.document import FORMAT
from shapley_core.studies.fields import typed
from shapley_core.studies.files import document_in, study_text
from shapley_core.studies.study import Study
from shapley_core.views import fitted, questions, study_views
from shapley_core.views.controls import address_of, is_among, split_address
from shapley_core.views.page import LESSON, MODES, SLIDE, Page

from ..addresses import FROM_A_FILE
from .slides import slide_of

#: MODEL is the part of the file that comes before the steps. ORDER lists the steps' ids, with commas between.
TITLE, MODEL, ORDER, CHOSEN = "title", "model", "steps", "chosen"


def key_of(id_: str, field: str) -> str:
    return f"s{id_}-{field}"


def order_in(fields: Mapping[str, str]) -> list[str]:
    return [id_ for id_ in dict.fromkeys(fields.get(ORDER, "").split(",")) if id_.isdecimal()]


def own_fields(fields: Mapping[str, str], id_: str) -> dict[str, str]:
    prefix = key_of(id_, "")
    return {key.removeprefix(prefix): value for key, value in fields.items() if key.startswith(prefix)}


def _model_text(study: Study | None, lesson: Lesson | None) -> str:
    model = study_text(replace(study, title="")).partition("\n")[2] if study else ""
    homework = homework_text(lesson.homework) if lesson and lesson.homework else ""
    return f"{model}\n{homework}".strip()


def fields_of(lesson: Lesson) -> dict[str, str]:
    ids = [str(number) for number in range(1, len(lesson.steps) + 1)]
    fields = {TITLE: lesson.title, MODEL: _model_text(lesson.study, lesson), ORDER: ",".join(ids)}
    for id_, step in zip(ids, lesson.steps, strict=True):
        fields |= _fields_of_step(id_, step)
    return fields


def _fields_of_step(id_: str, step: Step) -> dict[str, str]:
    fields = {"title": step.title, "text": step.text, "notes": step.notes, "address": step.address}
    fields |= {"view": step.view, "options": urlencode(step.options)}
    fields |= {variations.SET + name: typed(value) for name, value in step.numbers.items()}
    if asked := step.question:
        right = asked.right()
        fields |= {"ask": asked.text, "choices": "\n".join(asked.choices), "why": asked.why}
        fields["answer"] = asked.answer if right is None else asked.choices[right]
    fields = {field: value for field, value in fields.items() if value}
    if step.sliders is not None:
        fields["sliders"] = ",".join(step.sliders)
    return {key_of(id_, field): value for field, value in fields.items()}


def choices_in(typed_lines: str) -> tuple[str, ...]:
    return tuple(" ".join(line.split()) for line in typed_lines.splitlines() if line.strip())


def _step(own: Mapping[str, str]) -> Step:
    asked = [own.get(field, "") for field in ("ask", "choices", "answer", "why")]
    text, choices, answer, why = asked
    question = Question(text, choices_in(choices), answer, why) if (text + choices + why).strip() else None
    step = Step(title=own.get("title", ""), text=own.get("text", ""), notes=own.get("notes", ""))
    if "address" in own:
        return replace(step, question=question, address=own["address"].strip() or "/")
    numbers = {field.removeprefix(variations.SET): own[field] for field in own if is_among(field, ["set"])}
    return replace(
        step,
        question=question,
        view=own.get("view", ""),
        numbers={name: parse_number(value, name) for name, value in numbers.items() if value.strip()},
        sliders=tuple(filter(None, own["sliders"].split(","))) if "sliders" in own else None,
        options=split_address(f"?{own.get('options', '')}")[1],
    )


def without_steps(fields: Mapping[str, str]) -> Lesson:
    """The title, the model and the homework."""
    title = {"title": fields[TITLE]} if fields.get(TITLE) else {}
    model = fields.get(MODEL, "")
    if misplaced := document_in(model).keys() & {"format", "title", "step"}:
        raise InputError(f"Take {min(misplaced)!r} out of the model's box. This page writes it.")
    source = f"{tomlkit.dumps({'format': FORMAT} | title)}{model.strip()}".strip()
    return replace(read_lesson(f"{source}\n".encode()), steps=())


def lesson_in(fields: Mapping[str, str]) -> Lesson:
    """By way of its file, so that what is shown is what will be saved."""
    head, steps = without_steps(fields), []
    for number, id_ in enumerate(order_in(fields), 1):
        with in_step(number, fields.get(key_of(id_, "title"), "")):
            steps.append(_step(own_fields(fields, id_)))
    return read_lesson((head.source + steps_text(steps)).encode()) if steps else head


def with_view(fields: Mapping[str, str], shown: Page) -> dict[str, str]:
    """The changes that add this page as the last step. The first model that is added becomes the lesson's."""
    order = order_in(fields)
    if len(order) >= MAX_STEPS:
        raise InputError(f"A lesson has at most {MAX_STEPS} steps.")
    id_ = str(1 + max(map(int, order), default=0))
    left_out = (*MODES, LESSON, SLIDE, *questions.ANSWERS, questions.QUESTION, questions.CHOICES)
    values = {key: value for key, value in shown.values.items() if not is_among(key, left_out)}
    step, changes = Step(address=f"/{address_of(shown.path, values)}"), dict[str, str]()
    if shown.study:
        with suppress(InputError):  # While the lesson's model has a mistake, the step is an address.
            step, changes = _on_the_model(fields, shown, shown.study) or (step, changes)
    if shown.path != FROM_A_FILE and fitted.is_from_the_rows(shown.study, shown.result):
        raise InputError(
            "That answer comes from the rows themselves, which a step does not carry, so it was not added. "
            "Save the study, open its file here, and add your steps to that."
        )
    if shown.path == FROM_A_FILE and step.address:
        raise InputError("That step is on another model than this lesson's, so it was not added.")
    if shown.get(questions.QUESTION):
        asked = Question(shown.get(questions.QUESTION), choices_in(shown.get(questions.CHOICES)))
        step = replace(step, question=asked)
    return changes | _fields_of_step(id_, step) | {ORDER: ",".join([*order, id_]), CHOSEN: id_}


def _on_the_model(fields: Mapping[str, str], shown: Page, study: Study) -> tuple[Step, dict[str, str]] | None:
    head = without_steps(fields)
    numbers = variations.numbers_between(head.study or study, study)
    if numbers is None:
        return None
    slide = slide_of(shown) if shown.path == FROM_A_FILE else None
    view = slide.step.view if slide else shown.get("view")
    options = {key: value for key, value in shown.values.items() if is_among(key, study_views.KEYS)}
    step = Step(view=view if view in study_views.LABELS else "", numbers=numbers, options=options)
    if head.study:
        return step, {}
    return step, {MODEL: _model_text(variations.without_rows(study), head), TITLE: head.title or study.title}
