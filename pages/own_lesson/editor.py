"""My lesson: add views, write their words, put them in order, and save the file or the deck."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from shapley_core import InputError
from shapley_core.lessons import live_numbers
from shapley_core.lessons.files import read_lesson
from shapley_core.notation import pretty
from shapley_core.studies import variations
from shapley_core.studies.fields import typed
from shapley_core.studies.study import RHO, Study
from shapley_core.views import study_views
from shapley_core.views.controls import split_address
from shapley_core.views.page import MODES, Page
from shapley_core.views.tree import Node, every_node

from ..addresses import TITLES, parsed
from . import contents, draft
from .contents import COPY, Save
from .draft import CHOSEN, MODEL, ORDER, TITLE, key_of
from .slides import Build, Slide, require_right, slides_of

#: Keys that ask for something to be done once. ADD holds an address, and _REMOVE a step's id.
ADD, _OPEN, _REMOVE, _AFRESH = "add", "open", "remove", "afresh"
_ACTIONS = (ADD, COPY, _OPEN, _REMOVE, _AFRESH)
# All the fields as they were. Any later edit drops them, as going back to them would lose it.
_UNDO = "undo"
_HOW_TO_WRITE = (
    "A name in braces is a live number: `{shapley.x}`, `{first_order.x}`, `{total_order.x}`, `{leader}`, "
    "`{variance}`, `{sd}`, `{rho}`, or any parameter. Write `$x^2$` for a formula, `**bold**` and `*italic*`."
)


def show(page: Page, build: Build, save: Save) -> None:
    page.title("My lesson")
    _act(page, build)
    buttons, faults = page.row("actions-of-lesson"), page.box()
    left, middle, right = page.columns([1, 1.45, 1.45], "editor")
    lesson, study, slides = None, None, list[Slide]()
    with faults:
        try:
            study = draft.without_steps(page.values).study
            lesson = draft.lesson_in(page.values)
            slides = slides_of(id_ := page.host.lessons.add(lesson), lesson)
        except InputError as error:
            page.error(error)
    with buttons:
        if lesson and slides:
            page.link("Present", *contents.presented(id_, lesson)[0])
            contents.save_buttons(page, id_, lesson, save)
        _other_buttons(page)
    order = draft.order_in(page.values)
    chosen = page.get(CHOSEN) if page.get(CHOSEN) in order else next(iter(order), "")
    with left:
        _box(page, "Title of the lesson", TITLE)
        _list(page, order, chosen)
        with page.fold("The model and homework, as in the file", is_open=lesson is None and study is None):
            _box(page, "Model", MODEL, lines=14, hides_label=True)
    if not order:
        with middle:
            _how_to_start(page)
        return
    with middle:
        _form(page, chosen, study)
    for slide in slides:
        try:
            slide.require_sound()
            if order[slide.number - 1] == chosen:
                with right:
                    _preview(page, slide, build)
        except InputError as mistake:
            with faults:
                page.error(mistake)


def _act(page: Page, build: Build) -> None:
    asked = {key: page.get(key) for key in _ACTIONS if page.get(key)}
    fields = {key: value for key, value in page.values.items() if key not in (*_ACTIONS, *MODES, _UNDO)}
    try:
        changed = _after(page, fields, asked, build)
    except InputError as error:
        page.error(error)
        changed = fields
    if changed != fields:
        # Until the next edit, Undo goes back to the last lesson that was written by hand.
        written = urlencode(fields) if draft.order_in(fields) or fields.get(MODEL) else None
        undo = {_UNDO: None if ADD in asked else page.get(_UNDO) or written}
        page.amend(dict.fromkeys(fields) | changed | undo)
    page.amend(dict.fromkeys(asked))


def _after(page: Page, fields: dict[str, str], asked: Mapping[str, str], build: Build) -> dict[str, str]:
    if ADD in asked:
        return fields | draft.with_view(fields, build(*parsed(asked[ADD])))
    if COPY in asked:
        return draft.fields_of(page.host.lessons.get(asked[COPY]))
    if upload := page.uploaded(asked.get(_OPEN, "")):
        try:
            return draft.fields_of(read_lesson(upload.content))
        except InputError as error:
            raise InputError(f"{upload.name} was not opened. {error}") from None
    if _REMOVE in asked:
        kept = {key: fields[key] for key in fields if not key.startswith(key_of(asked[_REMOVE], ""))}
        return kept | {ORDER: ",".join(id_ for id_ in draft.order_in(fields) if id_ != asked[_REMOVE])}
    return {} if _AFRESH in asked else fields


def _box(page: Page, label: str, key: str, **look: Any) -> str:
    return page.entry(label, key, resets=(_UNDO,), **look)


def _other_buttons(page: Page) -> None:
    with page.menu("Open"):
        page.upload("A lesson or study file", _OPEN, accept=".toml")
    if page.get(ORDER) or page.get(MODEL):
        page.button("Start afresh", {_AFRESH: "1"})
    if page.get(_UNDO):
        page.button("Undo", split_address(f"?{page.get(_UNDO)}")[1], clears=True, style="primary")
    page.remark("This browser keeps your work until you start afresh.")


def _how_to_start(page: Page) -> None:
    page.markdown(
        "Go to any view, set it as you want to show it, and choose **Add to my lesson**. "
        "Then write its words here. Or **Open** a study file, or copy one of the lessons in the menu."
    )
    for path in ("own-model", ""):
        page.link(TITLES[path], path, resumes=True)


def _list(page: Page, order: list[str], chosen: str) -> None:
    for at, id_ in enumerate(order):
        with page.row("chosen-step" if id_ == chosen else "listed-step"):
            title = page.get(key_of(id_, "title")) or "Untitled"
            page.button(f"{at + 1}. {title[:120]}", {CHOSEN: id_}, style="quiet")
    if order:
        at = order.index(chosen)
        with page.row():
            for label, place in (("Move up", at - 1), ("Move down", at + 1)):
                if 0 <= place < len(order):
                    moved = [id_ for id_ in order if id_ != chosen]
                    moved.insert(place, chosen)
                    page.button(label, {ORDER: ",".join(moved), CHOSEN: chosen}, resets=(_UNDO,))
            page.button("Remove", {_REMOVE: chosen})


def _form(page: Page, id_: str, study: Study | None) -> None:
    own = draft.own_fields(page.values, id_)
    _box(page, "Title of the step", key_of(id_, "title"))
    _box(page, "Text", key_of(id_, "text"), lines=3, help=_HOW_TO_WRITE)
    if study and "address" not in own:
        page.remark(f"Live numbers look like {{{live_numbers.names_in(study)[0]}}}.")
    with page.row("fields"):
        _box(page, "Question", key_of(id_, "ask"), lines=3, placeholder="optional")
        choices = draft.choices_in(_box(page, "Choices, one to a line", key_of(id_, "choices"), lines=3))
    with page.row("fields"):
        answers = {"": "None: only a vote"} | {one: one for one in (*choices, own.get("answer")) if one}
        page.choice("Right answer", key_of(id_, "answer"), answers, resets=(_UNDO,))
        _box(page, "Why", key_of(id_, "why"), lines=2)
    if "address" in own:
        # No text is its default, so that the step is never left with no address.
        page.entry("Address", key_of(id_, "address"), "\n", resets=(_UNDO,))
    elif study:
        _view_and_numbers(page, id_, own, study)
    _box(page, "Notes for the lecturer", key_of(id_, "notes"), lines=2)


def _view_and_numbers(page: Page, id_: str, own: Mapping[str, str], study: Study) -> None:
    """A name that has left the model stays on offer, so that it can be taken out."""
    numbers = variations.numbers_of(study)
    usual = [name for name in numbers if name in study.parameters() or name == RHO]
    sliders = [name for name in own.get("sliders", "").split(",") if name]
    moved = [field.removeprefix(variations.SET) for field in own if field.startswith(variations.SET)]
    with page.row("fields"):
        views = {"": "The bars alone"} | study_views.LABELS
        page.choice("View", key_of(id_, "view"), views, resets=(_UNDO,))
        names = {name: "ρ" if name == RHO else pretty(name) for name in (*numbers, *sliders, *moved)}
        page.choices("Sliders", key_of(id_, "sliders"), names, usual, placeholder="None", resets=(_UNDO,))
    with page.row("fields"):
        for name in dict.fromkeys([*usual, *sliders, *moved]):
            stated = (
                f"{numbers[name]:.4g}" if name == RHO and name in numbers else typed(numbers.get(name, 0))
            )
            _box(page, names[name], key_of(id_, variations.SET + name), placeholder=stated)


def _preview(page: Page, slide: Slide, build: Build) -> None:
    shown = build(*slide.address())
    require_right(slide, shown)
    page.link("Open this step", *slide.address())
    with page.box("preview") as preview:
        page.fixed("title", shown.heading["text"])
        preview.nodes += _words_and_a_chart(shown)


def _words_and_a_chart(shown: Page) -> list[Node]:
    """The chart is that of the open view if there is one, with the sentence that says how exact it is."""
    nodes = list(every_node(shown.nodes))
    said = [node for node in nodes if node.get("name") == "said" or node["role"] == "error"]
    views = [list(every_node([node])) for node in nodes if node.get("name") == "view" and "nodes" in node]
    for part in (*views, nodes):
        with suppress(StopIteration):
            at, chart = next((at, node) for at, node in enumerate(part) if node["role"] == "chart")
            sentence = next(node for node in part[at:] if node["role"] == "sentence")
            return [*said, {key: value for key, value in chart.items() if key != "opens"}, sentence]
    return said
