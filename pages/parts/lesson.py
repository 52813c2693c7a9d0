"""The pieces that every lesson ends with."""

from collections.abc import Callable, Iterable, Mapping

import streamlit as st

from shapley_core import InputError

from . import frame, link, text


def slides_differ(markdown: str) -> None:
    """One line for a lecturer who has the talk's slides open."""
    st.caption(f"**Unlike the slides.** {markdown}")


def predict(
    key: str, question: str, options: Mapping[str, str], answer: Callable[[], tuple[str, str]]
) -> None:
    """Choosing an option reveals the answer. ``answer`` computes the right option's id and the reason."""
    with st.container(border=True):
        st.markdown(f"**Predict.** {question}")
        guess = link.optional_choice("Your prediction", key, options, label_visibility="collapsed")
        if guess is None:
            return
        try:
            right, reason = answer()
        except InputError as error:
            text.warning(error)
            return
        verdict = (
            ":green[**Right.**]"
            if guess == right
            else f":orange[**Not quite.**] The answer is **{options[right]}**."
        )
        st.markdown(f"{verdict} {reason}")


def open_in_explorer(function: str, beta: Iterable[float], rho: float, **others: str) -> None:
    """By the Explorer's address, which is a promise, so that no lesson depends on how that page is built."""
    numbers = {f"b{j}": value for j, value in enumerate(beta, 1)}
    numbers |= {"d": len(numbers)} if numbers else {}
    typed = {key: link.encode_number(value) for key, value in (numbers | {"rho": rho}).items()}
    frame.page_link("", "Open this case in the Explorer", {"f": function} | typed | others)
