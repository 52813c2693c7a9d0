"""The pieces that every lesson ends with."""

from collections.abc import Callable, Iterable, Mapping

from shapley_core import InputError

from . import address, frame, link, room, scene, text
from .room import REVEAL
from .scene import st


def slides_differ(markdown: str) -> None:
    """One line for a lecturer who has the talk's slides open."""
    st.caption(f"**Unlike the slides.** {markdown}")


def predict(
    key: str,
    question: str,
    options: Mapping[str, str],
    answer: Callable[[], tuple[str, str]],
    *,
    is_due: bool = True,
) -> None:
    """Choosing an option reveals the answer, and so does the clicker. ``answer`` computes the right option's
    id and the reason. One that is not due in this part is shown only to a link that answers it."""
    if not (is_due or address.get(key)) or scene.is_draft():
        return
    if rehearsal := scene.current():
        right, reason = answer()
        asked = {"question": f"**Predict.** {question}", "choices": list(options.values())}
        told = f"The answer is **{options[right]}**. {reason}"
        rehearsal.add("prediction", **asked, right=list(options).index(right), reason=told)
        return
    with st.container(border=True, key=f"prediction-{key}", horizontal=True, vertical_alignment="center"):
        st.markdown(f"**Predict.** {question}")
        guess = link.optional_choice("Your prediction", key, options, label_visibility="collapsed")
        room.count(key, question, list(options.values()), list(options).index(guess) if guess else None)
        if guess is None and not address.get(REVEAL):
            frame.offer_step(1, address.params() | {REVEAL: "1"})
            return
        try:
            right, reason = answer()
        except InputError as error:
            text.warning(error)
            return
        told = f"The answer is **{options[right]}**."
        verdict = ":green[**Right.**]" if guess == right else ":orange[**Not quite.**] " * bool(guess) + told
        st.markdown(f"{verdict} {reason}")


def open_in_explorer(function: str, beta: Iterable[float], rho: float, **others: str) -> None:
    """By the Explorer's address, which is a promise, so that no lesson depends on how that page is built."""
    numbers = {f"b{j}": value for j, value in enumerate(beta, 1)}
    numbers |= {"d": len(numbers)} if numbers else {}
    typed = {key: link.encode_number(value) for key, value in (numbers | {"rho": rho}).items()}
    if not frame.is_presenting():
        frame.page_link("", "Open this case in the Explorer", {"f": function} | typed | others)
