"""The list of pages, and what every one of them has around it."""

from importlib import import_module

import streamlit as st
from streamlit.navigation.page import Page

from shapley_core import InputError

from .explorer import page as explorer
from .lessons import LESSONS
from .parts import frame, jobs, text


def _show(module: str) -> None:
    """A page's module is loaded at its first visit."""
    import_module(f"pages.{module.replace('-', '_')}").show()


def _tool(path: str, title: str) -> Page:
    return st.Page(lambda: _show(f"{path}.page"), title=title, url_path=path)


def _lesson(path: str, title: str) -> Page:
    def show() -> None:
        _show(f"lessons.{path}")
        frame.previous_and_next()

    return st.Page(show, title=title, url_path=path)


def main() -> None:
    st.set_page_config(page_title="Shapley Explorer", layout="wide")
    home = st.Page(explorer.show, title="Explorer", default=True)
    lessons = [_lesson(path, f"{number}. {title}") for number, (path, title) in enumerate(LESSONS.items(), 1)]
    lessons.append(_lesson("reference", "Reference"))
    own = [_tool("own-model", "Own model"), _tool("own-data", "Own data")]
    page = st.navigation({"": [home, *own], "Lessons": lessons}, position="top")
    with jobs.page_run():
        frame.begin(page, tour=[home, *lessons], others=own)
        try:
            page.run()
        except InputError as error:
            text.error(error)
