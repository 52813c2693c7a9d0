"""A lesson's list of steps, and its files. With no lesson, the place to open one."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from shapley_core import InputError
from shapley_core.hosting.library import TAUGHT
from shapley_core.lessons.files import read_lesson
from shapley_core.lessons.lesson import Lesson
from shapley_core.studies.files import file_name
from shapley_core.views.controls import Address, address_of
from shapley_core.views.page import LESSON, PRESENT, SLIDE, Page

from ..addresses import EDITOR
from .slides import Build, check, slides_of

#: It gives the text of a deck of these addresses, with this title.
Save: TypeAlias = Callable[[Sequence[Address], str], str]

COPY = "copy"
_OPEN = "open"


def presented(id_: str, lesson: Lesson) -> list[Address]:
    addresses = (slide.address() for slide in slides_of(id_, lesson))
    return [(path, values | {PRESENT: "1"}) for path, values in addresses]


def show(page: Page, build: Build, save: Save) -> None:
    page.title("Open a lesson")
    try:
        if page.get(_OPEN):
            _open(page, build)
        id_ = page.get(LESSON) or (TAUGHT if TAUGHT in page.host.lessons.files else "")
        lesson = page.host.lessons.get(id_) if id_ else None
    except InputError as error:
        page.error(error)
        lesson = None
    if lesson:
        _contents(page, id_, lesson)
        if not page.is_presenting:
            _files(page, id_, lesson, save)
    if not (lesson and page.is_presenting):
        with page.fold("Open another lesson") if lesson else page.box():
            page.upload("A lesson file", _OPEN, accept=".toml", resets=(LESSON, SLIDE))
    if not lesson:
        page.link("Write a lesson of your own", EDITOR)


def _open(page: Page, build: Build) -> None:
    """The upload stays in the address until its check is over, or an unfinished view would drop it."""
    if upload := page.uploaded(page.get(_OPEN)):
        try:
            lesson = read_lesson(upload.content)
            check(id_ := page.host.lessons.add(lesson), lesson, build)
        except InputError as error:
            page.amend({_OPEN: None})
            raise InputError(f"{upload.name} was not opened. {error}") from None
        page.amend({LESSON: id_})
    page.amend({_OPEN: None})


def _contents(page: Page, id_: str, lesson: Lesson) -> None:
    page.title(lesson.title or "A lesson")
    slides = slides_of(id_, lesson)
    if slides:
        page.steps["on"] = {"to": address_of(*slides[0].address())}
    with page.box("contents"):
        for slide in slides:
            page.link(f"{slide.number}. {slide.step.title or 'Untitled'}", *slide.address())
    notes = [[f"{slide.number}. {slide.step.title}", slide.step.notes] for slide in slides]
    if any(said for _, said in notes) and not page.is_presenting:
        with page.fold("Notes for the lecturer", "notes"):
            page.table(["Step", "Notes"], notes, "Notes for the lecturer")


def _files(page: Page, id_: str, lesson: Lesson, save: Save) -> None:
    with page.row():
        save_buttons(page, id_, lesson, save)
        page.link("Edit a copy", EDITOR, {COPY: id_})


def save_buttons(page: Page, id_: str, lesson: Lesson, save: Save) -> None:
    def deck() -> str:
        for slide in slides_of(id_, lesson):
            slide.require_sound()
        return save(presented(id_, lesson), lesson.title)

    name = file_name(lesson.title) or "lesson"
    page.download("Save the file", f"{name}.toml", lambda: lesson.source)
    if lesson.steps:
        page.download("Save the deck", f"{name}.html", deck)
