"""A lesson, and what a step of it may say."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from ..errors import InputError
from ..studies import checks, variations
from ..studies.study import RHO, Study
from .words import has_live_numbers

MAX_STEPS = 100
MOST_CHOICES, CHOICE_LETTERS = 6, 60
_TITLE_LETTERS, _QUESTION_LETTERS, _TEXT_LETTERS = 120, 500, 3000


@dataclass(frozen=True)
class Question:
    """With no ``answer`` it is a vote."""

    text: str
    choices: tuple[str, ...]
    answer: str = ""
    why: str = ""

    def right(self) -> int | None:
        """The position of the answer among the choices."""
        spellings = [choice.casefold() for choice in self.choices]
        if self.answer in self.choices:
            return self.choices.index(self.answer)
        return spellings.index(self.answer.casefold()) if self.answer.casefold() in spellings else None


@dataclass(frozen=True, kw_only=True)
class Step:
    """It shows an ``address`` of the app, or else the lesson's own study."""

    title: str = ""
    text: str = ""
    #: For the lecturer. They are on no slide.
    notes: str = ""
    question: Question | None = None
    address: str = ""
    view: str = ""
    #: The table "set": values for the study's numbers.
    numbers: Mapping[str, float] = field(default_factory=dict)
    #: With None, every parameter has one, and so has ρ.
    sliders: tuple[str, ...] | None = None
    #: The view's own keys, as in an address.
    options: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Exercise:
    """``answer`` names a live number, such as "shapley.price"."""

    text: str
    answer: str


@dataclass(frozen=True)
class Homework:
    text: str
    #: By name, the range from which a student's value is drawn.
    ranges: Mapping[str, tuple[float, float]]
    exercises: tuple[Exercise, ...]


@dataclass(frozen=True)
class Lesson:
    title: str
    study: Study | None
    steps: tuple[Step, ...]
    homework: Homework | None
    #: The text of its file.
    source: str


@contextmanager
def in_step(number: int, title: str) -> Iterator[None]:
    """A mistake that is raised inside says which step it is in."""
    try:
        yield
    except InputError as error:
        place = f"Step {number}, {checks.shown(title)}" if title else f"Step {number}"
        raise InputError(f"{place}: {error}") from None


def require_sound(step: Step, study: Study | None) -> None:
    """All that can be told without building the step's view."""
    require_short("The title", step.title, _TITLE_LETTERS)
    _require_plain("A title", step.title)
    require_short("The text", step.text)
    require_short("The notes", step.notes)
    if step.question:
        _require_answerable(step.question)
    if step.address:
        return
    study = require_model(study)
    require_numbers("set", step.numbers, study)
    require_numbers("sliders", step.sliders or (), study)
    if not set(step.numbers) <= set(study.parameters()):
        variations.with_numbers(study, step.numbers).inputs()


def require_model(study: Study | None) -> Study:
    if study is None:
        raise InputError("This needs the lesson's own model, and the file has no formula and inputs.")
    if study.is_program:
        raise InputError("This needs a formula. A lesson cannot hold the runs of a program.")
    return study


def require_numbers(label: str, names: Iterable[str], study: Study) -> None:
    known = [*variations.numbers_of(study)]
    for name in names:
        if name in study.laws and name not in known:
            own = [number for number in known if number.startswith(f"{name}.")]
            mend = f" Name a number of its law, such as {own[0]!r}." if own else ""
            raise InputError(f"{label} names {name!r}, which is a random input.{mend}")
        if name == RHO and name not in known:
            variations.correlation(study)
        if name not in known:
            raise InputError(
                f"{label} names {checks.shown(name)}, which is no number of the model. "
                + checks.hint(name, known)
            )


def require_short(label: str, text: str, most: int = _TEXT_LETTERS) -> None:
    if len(text) > most:
        raise InputError(f"{label} may have {most:,} letters, not {len(text):,}.")


def _require_plain(label: str, text: str) -> None:
    if has_live_numbers(text):
        raise InputError(f"{label} is plain text. Put live numbers in the text, the question or the reason.")


def _require_answerable(question: Question) -> None:
    if not question.text.strip():
        raise InputError("The question needs its words.")
    require_short("The question", question.text, _QUESTION_LETTERS)
    require_short("The reason", question.why)
    if not 2 <= len(question.choices) <= MOST_CHOICES:
        raise InputError(f"A question has 2 to {MOST_CHOICES} choices, not {len(question.choices)}.")
    for choice in question.choices:
        require_short("A choice", choice, CHOICE_LETTERS)
        _require_plain("A choice", choice)
        if not choice or question.choices.count(choice) > 1:
            raise InputError(f"The choice {checks.shown(choice)} is empty, or is there twice.")
    if question.answer and question.right() is None:
        raise InputError(
            f"The answer {checks.shown(question.answer)} is not among the choices. "
            + checks.hint(question.answer, question.choices)
        )
    if question.why.strip() and not question.answer:
        raise InputError("The question has a reason but no answer. Say which choice is right.")
