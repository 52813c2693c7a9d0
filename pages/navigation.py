"""The list of pages, and what every one of them has around it."""

from importlib import import_module

import streamlit as st
from streamlit.navigation.page import Page

from shapley_core import InputError

from .explorer import page as explorer
from .lessons import LESSONS
from .parts import frame, jobs, text


def _page(module: str, path: str, title: str) -> Page:
    """A page whose module is loaded at its first visit. In ``module``, {} stands for the path."""

    def show() -> None:
        import_module(module.format(path.replace("-", "_"))).show()

    return st.Page(show, title=title, url_path=path)


def main() -> None:
    st.set_page_config(page_title="Shapley Explorer", layout="wide")
    home = st.Page(explorer.show, title="Explorer", default=True)
    lessons = [
        _page("pages.lessons.{}", path, f"{number}. {title}")
        for number, (path, title) in enumerate(LESSONS.items(), 1)
    ]
    lessons.append(_page("pages.lessons.{}", "reference", "Reference"))
    own = [_page("pages.{}.page", "own-model", "Own model"), _page("pages.{}.page", "own-data", "Own data")]
    page = st.navigation({"": [home, *own], "Lessons": lessons}, position="top")
    with jobs.page_run():
        frame.begin(page, tour=[home, *lessons], others=own)
        try:
            page.run()
        except InputError as error:
            text.error(error)
