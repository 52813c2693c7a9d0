"""A lesson's prediction, and a lecturer's own question. The browser reveals them, as the address says."""

from collections.abc import Callable, Mapping
from threading import Lock

from cachetools import LRUCache, cached

from ..lessons.lesson import CHOICE_LETTERS, MOST_CHOICES
from .page import Page
from .tree import as_html

QUESTION, CHOICES, ANSWER, REVEAL = "ask", "choices", "answer", "reveal"
#: The keys that say what one person has answered or seen. A prediction's key is q1 or guess-something.
ANSWERS = ("q", "guess", ANSWER, REVEAL)
_QUESTION_LETTERS = 200


def ask(page: Page, key: str, question: str, options: Mapping[str, str], **words: str | None) -> None:
    """The room's answers are counted by ``question``. What is shown is in ``words``."""
    poll = page.host.polls and page.host.polls.name(page.path, question, list(options.values()))
    page.add("question", name=key, options=list(options.items()), poll=poll, **words)


@cached(LRUCache(256), key=lambda question, answer: question, lock=Lock())
def _answer_to(question: str, answer: Callable[[], tuple[str, str]]) -> tuple[str, str]:
    """A question states its own case, so no control changes its answer."""
    return answer()


def predict(
    page: Page,
    key: str,
    question: str,
    options: Mapping[str, str],
    answer: Callable[[], tuple[str, str]],
    *,
    is_due: bool = True,
) -> None:
    """``answer`` computes the right option's id and the reason.

    One that is not due in this part is shown only to a link that answers it.
    """
    if page.read_choice(key, options, "") or is_due:
        right, reason = _answer_to(question, answer)
        asked = as_html(f"**Predict.** {question}")
        ask(page, key, question, options, html=asked, right=right, reason=as_html(reason))


def _typed(page: Page) -> tuple[str, list[str]]:
    return page.get(QUESTION).strip(), [*filter(None, map(str.strip, page.get(CHOICES).splitlines()))]


def boxes(page: Page) -> None:
    """Where the lecturer types it. A new question starts unanswered."""
    with page.fold("Ask the room a question", is_open=any(_typed(page))):
        page.entry("Question", QUESTION, resets=(ANSWER, REVEAL))
        page.entry("Choices, one to a line", CHOICES, lines=3, resets=(ANSWER, REVEAL))


def typed_question(page: Page) -> None:
    """The question in the address, if there is one. Until it is answered, the results are hidden."""
    question, choices = _typed(page)
    if not (question or choices):
        return
    if not question or not 2 <= len(choices) <= MOST_CHOICES:
        page.warning(f"A question needs its words, and 2 to {MOST_CHOICES} choices on lines of their own.")
    elif len(question) > _QUESTION_LETTERS or max(map(len, choices)) > CHOICE_LETTERS:
        page.warning(f"A question has at most {_QUESTION_LETTERS} letters, and a choice {CHOICE_LETTERS}.")
    else:
        options = {str(number): choice for number, choice in enumerate(choices, 1)}
        ask(page, ANSWER, question, options, text=question)
