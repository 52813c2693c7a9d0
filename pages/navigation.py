"""The one way from an address to its page, and what every page has around it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module

from shapley_core import InputError
from shapley_core.hosting.host import Host
from shapley_core.hosting.jobs import Job, PartOf
from shapley_core.hosting.library import TAUGHT
from shapley_core.views import questions
from shapley_core.views.controls import Address, address_of
from shapley_core.views.page import LESSON, MODES, PRESENT, Page
from shapley_core.views.standalone import deck

from .addresses import EDITOR, FROM_A_FILE, LESSON_MENU, MAIN_MENU, TITLES, UNSAVED
from .own_lesson import contents, editor, slides, study_step
from .own_lesson.slides import Slide

#: The order in which a clicker, and the links under a lesson, turn the pages.
_TOUR = ["start", "", *LESSON_MENU]
_MODULES = {"": "explorer.page", "own-model": "own_model.page", "own-data": "own_data.page"}


def build(path: str, values: Mapping[str, str], host: Host, job: Job, tab: str = "") -> Page:
    page, slide, lost = Page(path, values, host, job, tab), None, None
    if path == EDITOR and page.is_presenting:
        page.amend({PRESENT: None})
    try:
        slide = slides.slide_of(page)
    except InputError as error:
        lost = error
    if not page.is_presenting:
        _menu(page)
    _title_row(page, slide)
    questions.typed_question(page)
    # The page of lesson files says it for itself, unless it has the lesson and only lacks the step.
    if lost and (path != FROM_A_FILE or page.get(LESSON) in host.lessons):
        page.warning(lost)
    try:
        if slide:
            _show_step(page, slide)
        else:
            _show_alone(page)
    except InputError as error:
        page.error(error)
    if (slide or path) and not page.is_presenting:
        with page.row("turning"):
            if slide:
                slides.turning_links(page, slide)
            else:
                _turning_links(page)
    return page


def finished_view(path: str, values: Mapping[str, str], host: Host | None = None) -> bytes:
    """For a reader who waits for all of it, however long it takes."""
    with Job() as job:
        return build(path, values, host or Host(), job).view()


def _show(page: Page) -> None:
    if page.path not in TITLES:
        raise InputError(f"There is no page {page.path[:80]!r}.")
    if page.path in (FROM_A_FILE, EDITOR):
        (editor if page.path == EDITOR else contents).show(page, partial(_unseen, page), partial(_deck, page))
        return
    # A page's module is loaded at its first visit.
    import_module(f"pages.{_MODULES.get(page.path, 'lessons.' + page.path.replace('-', '_'))}").show(page)


def _unseen(page: Page, path: str, values: Mapping[str, str]) -> Page:
    """Another page, which this one wants to look at."""
    with page.working("Computing a step") as progress:
        return build(path, values, page.host, PartOf(page.job, lambda: progress(0)), page.tab)


def _show_alone(page: Page) -> None:
    before, after = _neighbour(page.path, -1), _neighbour(page.path, 1)
    if before is not None:
        page.steps["back"] = {"to": before, "resumes": True}
    if after is not None:
        page.steps["on"] = {"to": after}
    if not page.path and not page.is_presenting and (title := _files(page).get(TAUGHT)):
        with page.row("taught"):
            page.link(f"Today's lesson: {title} →", FROM_A_FILE, {LESSON: TAUGHT})
    _show(page)


def _show_step(page: Page, slide: Slide) -> None:
    page.title(slide.name)
    try:
        slide.require_sound()
    except InputError as mistake:
        page.steps = slides.neighbours(slide)
        page.mistakes.append(mistake)
        raise
    if page.path != slide.address()[0]:
        raise InputError("The lesson has changed since this link was made. Open the step from its contents.")
    if slide.step.address:
        with slides.dressing(page, slide, page.box("words")):
            _show(page)
    else:
        formula, words, knobs, answer = study_step.layout(page)
        with slides.dressing(page, slide, words):
            study_step.show(page, slide, formula, knobs, answer)


def _neighbour(path: str, direction: int) -> str | None:
    place = _TOUR.index(path) + direction if path in _TOUR else -1
    return _TOUR[place] if 0 <= place < len(_TOUR) else None


def _turning_links(page: Page) -> None:
    if (before := _neighbour(page.path, -1)) is not None:
        page.link(f"← {TITLES[before]}", before, resumes=True)
    if (after := _neighbour(page.path, 1)) is not None:
        page.link(f"{TITLES[after]} →", after)


def _files(page: Page) -> dict[str, str]:
    """The titles of the lesson files that the server has on disk."""
    titles = {}
    for id_, path in page.host.lessons.files.items():
        titles[id_] = path.stem
        with suppress(InputError):  # Its own page says what is wrong with it.
            titles[id_] = page.host.lessons.get(id_).title or path.stem
    return titles


def _menu(page: Page) -> None:
    with page.holder("navigation"):
        for path, title in MAIN_MENU.items():
            page.link(title, path, resumes=True)
        with page.menu("Lessons"):
            for path, title in LESSON_MENU.items():
                page.link(title, path, resumes=True)
            with page.box("lesson-files"):
                for id_, title in _files(page).items():
                    page.link(title, FROM_A_FILE, {LESSON: id_})
                for path in (FROM_A_FILE, EDITOR):
                    page.link(TITLES[path], path)


def _title_row(page: Page, slide: Slide | None) -> None:
    with page.row("title") as row:
        row.nodes.append(page.heading)
        if page.path == EDITOR:
            return
        is_a_view = page.path not in UNSAVED and (slide or page.path != FROM_A_FILE)
        if slide and page.is_presenting:
            slides.turning_links(page, slide)
        elif is_a_view and not page.is_presenting:
            _add_link(page)
        # A phone is no projector, and its owner has yet to answer.
        with page.holder("share", rooms=page.host.room_urls, omits=(*MODES, *questions.ANSWERS)):
            if is_a_view:
                _save_link(page)
                _add_link(page)
            questions.boxes(page)
        if page.is_presenting:
            page.button("Leave", {PRESENT: None}, style="quiet")
        else:
            page.button("Present", {PRESENT: "1"}, style="quiet")


def _add_link(page: Page) -> None:
    with page.box("add"):
        page.link("Add to my lesson", EDITOR, {editor.ADD: f"/{address_of(page.path, page.values)}"})


def _save_link(page: Page) -> None:
    name = f"shapley-{page.path or 'explorer'}.html"
    with page.row():
        page.download("Save this view", name, lambda: _deck(page, [(page.path, page.values)]), is_link=True)
        page.remark("as one HTML file, whose sliders work with no server.")


def _deck(page: Page, addresses: Sequence[Address], title: str = "") -> str:
    limits = page.host.limits

    def view_at(path: str, values: Mapping[str, str]) -> bytes:
        """Each is a job of its own, so that other visitors get their turns in between."""
        with Job(limits.seconds) as job:
            job.take_turn()
            built = build(path, values, page.host, job, page.tab)
        if built.mistakes:
            raise built.mistakes[0]
        return built.view()

    return deck(view_at, addresses, min(limits.saving_seconds, limits.deck_seconds / len(addresses)), title)
