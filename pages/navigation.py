"""The list of pages, and what every one of them has around it."""

import streamlit as st
from streamlit.navigation.page import Page

from . import frames
from .lessons import LESSONS
from .parts import frame, jobs, old_widgets


def _page(path: str, title: str, *, is_lesson: bool = False) -> Page:
    def show() -> None:
        frames.show(path)
        if is_lesson:
            frame.previous_and_next()

    return st.Page(show, title=title, url_path=path or None, default=not path)


def main() -> None:
    st.set_page_config(page_title="Shapley Explorer", layout="wide")
    home, start = _page("", "Explorer"), _page("start", "Start here", is_lesson=True)
    titles = {path: f"{number}. {title}" for number, (path, title) in enumerate(LESSONS.items(), 1)}
    lessons = [_page(*one, is_lesson=True) for one in (titles | {"reference": "Reference"}).items()]
    own = [_page("own-model", "Own model"), _page("own-data", "Own data")]
    page = st.navigation({"": [start, home, *own], "Lessons": lessons}, position="top")
    with jobs.page_run():
        frame.begin(page, tour=[start, home, *lessons], others=own)
        page.run()
        frame.end()
    old_widgets.forget()
