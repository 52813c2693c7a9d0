"""The list of pages, and what every one of them has around it."""

from collections.abc import Mapping
from importlib import import_module

from shapley_core import InputError
from shapley_core.hosting.host import Host
from shapley_core.hosting.jobs import Job
from shapley_core.views import questions
from shapley_core.views.page import PRESENT, Page
from shapley_core.views.saving import deck

from .lessons import LESSONS

_MENU = {"start": "Start here", "": "Explorer", "own-model": "Own model", "own-data": "Own data"}
_LESSONS = {path: f"{number}. {title}" for number, (path, title) in enumerate(LESSONS.items(), 1)}
_LESSONS["reference"] = "Reference"
#: By path. The Explorer's is "".
TITLES = _MENU | _LESSONS
#: The order in which a clicker, and the links under a lesson, turn the pages.
_TOUR = ["start", "", *_LESSONS]
_MODULES = {"": "explorer.page", "own-model": "own_model.page", "own-data": "own_data.page"}


def build(path: str, values: Mapping[str, str], host: Host, job: Job, tab: str = "") -> Page:
    """The one way from an address to its view."""
    page = Page(path, values, host, job, tab)
    if not page.is_presenting:
        _menu(page)
    _title_row(page)
    questions.typed_question(page)
    before, after = _neighbour(path, -1), _neighbour(path, 1)
    if before is not None:
        page.steps["back"] = {"to": before, "resumes": True}
    if after is not None:
        page.steps["on"] = {"to": after}
    try:
        if path not in TITLES:
            raise InputError(f"There is no page {path[:80]!r}.")
        # A page's module is loaded at its first visit.
        import_module(f"pages.{_MODULES.get(path, 'lessons.' + path.replace('-', '_'))}").show(page)
    except InputError as error:
        page.error(error)
    if path and not page.is_presenting:
        with page.row("turning"):
            if before is not None:
                page.link(f"← {TITLES[before]}", before, resumes=True)
            if after is not None:
                page.link(f"{TITLES[after]} →", after)
    return page


def finished_view(path: str, values: Mapping[str, str], host: Host | None = None) -> bytes:
    """For a reader who waits for all of it, however long it takes."""
    with Job() as job:
        return build(path, values, host or Host(), job).view()


def _neighbour(path: str, direction: int) -> str | None:
    place = _TOUR.index(path) + direction if path in _TOUR else -1
    return _TOUR[place] if 0 <= place < len(_TOUR) else None


def _menu(page: Page) -> None:
    with page.holder("navigation"):
        for path, title in _MENU.items():
            page.link(title, path, resumes=True)
        with page.menu("Lessons"):
            for path, title in _LESSONS.items():
                page.link(title, path, resumes=True)


def _title_row(page: Page) -> None:
    with page.row("title") as row:
        row.nodes.append(page.heading)
        # A phone is no projector, and its owner has yet to answer.
        own = (PRESENT, "embed", "embed_options", *questions.ANSWERS)
        with page.holder("share", rooms=page.host.room_urls, omits=own):
            if page.path != "own-data":
                _save_link(page)
            questions.boxes(page)
        if page.is_presenting:
            page.button("Leave", {PRESENT: None}, style="quiet")
        else:
            page.button("Present", {PRESENT: "1"}, style="quiet")


def _save_link(page: Page) -> None:
    def view_at(path: str, values: Mapping[str, str]) -> bytes:
        return build(path, values, page.host, page.job, page.tab).view()

    def saved() -> str:
        page.job.take_turn()
        return deck(view_at, [(page.path, page.values)], page.host.limits.saving_seconds)

    with page.row():
        page.download("Save this view", f"shapley-{page.path or 'explorer'}.html", saved, is_link=True)
        page.remark("as one HTML file, whose sliders work with no server.")
