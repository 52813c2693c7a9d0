"""Any page as a step of a lesson: with the step's title, words and question, and its place in the order."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeAlias

from shapley_core import InputError
from shapley_core.lessons import live_numbers, words
from shapley_core.lessons.lesson import Lesson, Step, in_step, require_model, require_sound
from shapley_core.reporting.provenance import Provenance
from shapley_core.studies import checks, variations
from shapley_core.studies.study import Study
from shapley_core.views import questions, study_views
from shapley_core.views.controls import Address, address_of, is_among
from shapley_core.views.page import LESSON, MODES, SLIDE, Page
from shapley_core.views.tree import Box, Node, every_node

from ..addresses import FROM_A_FILE, parsed

#: The app's one way from an address to its page.
Build: TypeAlias = Callable[[str, Mapping[str, str]], Page]

_GUESS = "guess-lesson"


@dataclass(frozen=True)
class Slide:
    #: That of its lesson.
    id: str
    lesson: Lesson
    #: Counted from 1.
    number: int

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number - 1]

    @property
    def name(self) -> str:
        return self.step.title or f"Step {self.number}"

    def address(self) -> Address:
        """A step whose address is wrong leads to a page that says so."""
        place = {LESSON: self.id, SLIDE: str(self.number)}
        if not self.step.address:
            return FROM_A_FILE, place | _options(self.step, self.lesson.study)
        try:
            path, values = _elsewhere(self.step)
        except InputError:
            return FROM_A_FILE, place
        return path, values | place

    def neighbour(self, direction: int) -> "Slide | None":
        number = self.number + direction
        return Slide(self.id, self.lesson, number) if 1 <= number <= len(self.lesson.steps) else None

    def require_sound(self) -> None:
        """All that can be told without building its view."""
        step = self.step
        with in_step(self.number, step.title):
            require_sound(step, self.lesson.study)
            if step.address:
                _elsewhere(step)
                return
            if step.view:
                checks.choice("view", step.view, study_views.LABELS)
            unknown = [key for key in step.options if not is_among(key, study_views.KEYS)]
            checks.keys("options", unknown, [], study_views.KEYS)
            study = require_model(self.lesson.study)
            if step.view == "groups" and study.groups:
                raise InputError("The model has groups of its own, so it has no view 'groups'.")
            _require_known_numbers(step, study)


def slides_of(id_: str, lesson: Lesson) -> list[Slide]:
    return [Slide(id_, lesson, number) for number in range(1, len(lesson.steps) + 1)]


def _elsewhere(step: Step) -> Address:
    path, values = parsed(step.address)
    if path == FROM_A_FILE:
        raise InputError("Its address is in another lesson. Copy that step into this file instead.")
    if path == "own-model" and values.get("model") == "program":
        raise InputError("No address holds the runs of a program.")
    return path, {key: value for key, value in values.items() if key not in (*MODES, LESSON, SLIDE)}


def _options(step: Step, study: Study | None) -> dict[str, str]:
    """A curve against a number is against that of the step's first slider, unless the step says otherwise."""
    numbers = [*study.parameters(), *study.law_numbers()] if study and step.view == "beta" else []
    swept = [str(numbers.index(name) + 1) for name in step.sliders or () if name in numbers]
    return ({"beta": swept[0]} if swept else {}) | dict(step.options)


def slide_of(page: Page) -> Slide | None:
    if not (page.get(LESSON) and page.get(SLIDE)):
        return None
    every = slides_of(page.get(LESSON), page.host.lessons.get(page.get(LESSON)))
    found = next((slide for slide in every if str(slide.number) == page.get(SLIDE)), None)
    if found is None:
        raise InputError(f"This lesson has no step {checks.shown(page.get(SLIDE))}.")
    return found


def _require_known_numbers(step: Step, study: Study) -> None:
    stated = live_numbers.as_set(variations.numbers_of(study))
    known = live_numbers.Named(dict.fromkeys(live_numbers.names_in(study), "") | stated)
    asked = [step.question.text, step.question.why] if step.question else []
    for text in (step.text, *asked):
        words.as_html(text, known.__getitem__)


@contextmanager
def dressing(page: Page, slide: Slide, place: Box) -> Iterator[None]:
    """Around the building of the step's page. Its words go into ``place``."""
    is_finished = False

    def dress() -> None:
        if slide.step.title:
            page.heading["text"] = slide.step.title
        page.steps = neighbours(slide)
        place.nodes.clear()
        with place:
            try:
                with in_step(slide.number, slide.step.title):
                    _words(page, slide, is_finished=is_finished)
            except InputError as mistake:
                page.error(mistake)
                page.mistakes.append(mistake)

    page.before_view = dress
    try:
        yield
    finally:
        is_finished = True
        dress()
        page.before_view = lambda: None


def _words(page: Page, slide: Slide, *, is_finished: bool) -> None:
    nodes = list(every_node(page.nodes))
    sliders = {node["name"]: node["value"] for node in nodes if node["role"] == "slider"}
    stated = live_numbers.as_set(sliders | (variations.numbers_of(page.study) if page.study else {}))
    computed = live_numbers.written(page.result) if page.result else {}
    numbers, used = live_numbers.Named(computed | stated), set()
    has_failed = any(node["role"] in ("error", "warning") for node in nodes)

    def number_named(name: str) -> str:
        used.add(name)
        if name not in numbers and not is_finished:
            return "…"
        if name not in numbers and not page.result and has_failed and live_numbers.may_be_of_a_result(name):
            return "undefined"
        return numbers[name]

    def with_badge(text: str) -> str:
        """Whether the numbers in it are exact."""
        used.clear()
        html = words.as_html(text, number_named)
        if not (page.result and used & (computed.keys() - stated.keys())):
            return html
        badge = Provenance(page.result.precision)
        return f'{html}<span class="se-badge se-{badge.precision}">{badge}</span>'

    if slide.step.text.strip():
        page.add("markdown", html=with_badge(slide.step.text), name="said")
    if asked := slide.step.question:
        options = {str(number): choice for number, choice in enumerate(asked.choices, 1)}
        right = asked.right()
        questions.ask(
            page,
            _GUESS,
            f"{slide.id} {slide.number} {asked.text}",
            options,
            html=with_badge(asked.text),
            right=None if right is None else str(right + 1),
            reason=with_badge(asked.why),
        )


def neighbours(slide: Slide) -> dict[str, Node]:
    """The links that a clicker follows."""
    both = {"back": slide.neighbour(-1), "on": slide.neighbour(1)}
    return {
        way: {"to": address_of(*other.address()), "resumes": way == "back"}
        for way, other in both.items()
        if other
    }


def turning_links(page: Page, slide: Slide) -> None:
    """The presenter view has room only for arrows."""
    before, after = slide.neighbour(-1), slide.neighbour(1)
    place = f"{slide.number} / {len(slide.lesson.steps)}"
    if before:
        page.link("‹" if page.is_presenting else f"← {before.name}", *before.address(), resumes=True)
    page.link(place if page.is_presenting else f"Contents ({place})", FROM_A_FILE, {LESSON: slide.id})
    if after:
        page.link("›" if page.is_presenting else f"{after.name} →", *after.address())


def require_right(slide: Slide, page: Page) -> None:
    """``page`` is the slide's own, as it was built."""
    if page.mistakes:
        raise page.mistakes[0]
    if page.unusable:
        key = page.unusable[0]
        with in_step(slide.number, slide.step.title):
            raise InputError(f"{checks.shown(key)} cannot be {checks.shown(page.get(key))} in this view.")


def check(id_: str, lesson: Lesson, build: Build) -> None:
    """Refuse the first mistake in any step. Those that take no computing are found first."""
    if not lesson.steps:
        raise InputError("This lesson has no steps. Start each with [[step]].")
    for slide in slides_of(id_, lesson):
        slide.require_sound()
    for slide in slides_of(id_, lesson):
        require_right(slide, build(*slide.address()))
