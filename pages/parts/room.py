"""The room answers: a lecturer's own question on any view, and the count of a class's answers."""

from collections.abc import Sequence

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from shapley_core.hosting.polls import Polls

from . import address, caption, component, limits, link, scene, text
from .scene import st
from .server import BROWSER_FILES, SCRIPT_FOLDER

QUESTION, CHOICES, ANSWER, REVEAL = "ask", "choices", "answer", "reveal"
_MOST_CHOICES, _QUESTION_LETTERS, _CHOICE_LETTERS = 6, 200, 60
_HIDING = (BROWSER_FILES / "unanswered.css").read_text("utf-8")
_polls = Polls()


def count(key: str, question: str, choices: Sequence[str], chosen: int | None) -> None:
    """In a workshop, sends a student's answer, and shows the presenter how all have answered."""
    if limits.is_workshop() and not scene.current():
        data = {"poll": _polls.name(address.page(), question, choices), "choices": choices, "chosen": chosen}
        component.mount("poll", key, data | {"presenting": address.is_presenting()})


def _typed() -> tuple[str, list[str]]:
    return address.get(QUESTION).strip(), [*filter(None, map(str.strip, address.get(CHOICES).splitlines()))]


def _fault(question: str, choices: list[str]) -> str:
    if not question or not 2 <= len(choices) <= _MOST_CHOICES:
        return f"A question needs its words, and 2 to {_MOST_CHOICES} choices on lines of their own."
    if len(question) > _QUESTION_LETTERS or max(map(len, choices)) > _CHOICE_LETTERS:
        return f"A question has at most {_QUESTION_LETTERS} letters, and a choice {_CHOICE_LETTERS}."
    return ""


def boxes() -> None:
    """Where the lecturer types it."""
    with st.expander("Ask the room a question", expanded=any(_typed())), caption.aside():
        link.text("Question", QUESTION)
        link.text("Choices, one to a line", CHOICES, area=True)


def is_unanswered() -> bool:
    return not (_fault(*_typed()) or _chosen() is not None or address.get(REVEAL))


def _chosen() -> int | None:
    return {str(at + 1): at for at in range(len(_typed()[1]))}.get(address.get(ANSWER))


def question() -> None:
    """The question in the address, if there is one. Until it is answered, the results are hidden."""
    asked, choices = _typed()
    if scene.is_draft() or not (asked or choices):
        return
    if fault := _fault(asked, choices):
        text.warning(fault)
        return

    def answer(sent: object) -> None:
        match sent:
            case {"choice": int(choice), "question": str(seen)} if seen == asked:
                address.update({ANSWER: str(choice + 1)})

    data = {"question": asked, "choices": choices, "chosen": _chosen()}
    with st.container(border=True, key="asked"):
        component.mount("question", QUESTION, data, on_commit=answer)
        count(QUESTION, asked, choices, _chosen())
        if is_unanswered() and not scene.current():
            st.html(f'<i class="se-unanswered" hidden></i><style>{_HIDING}</style>')


async def _poll(request: Request) -> Response:
    name, voter, choice = (request.query_params.get(key, "")[:100] for key in ("poll", "voter", "choice"))
    if request.method == "GET":
        return JSONResponse(_polls.counts(name), headers={"Cache-Control": "no-store"})
    return JSONResponse(choice.isdecimal() and _polls.vote(name, voter, int(choice)))


ROUTE = Route(f"/{{prefix:path}}{SCRIPT_FOLDER}/poll", _poll, methods=["GET", "POST"])
