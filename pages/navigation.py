"""The list of pages, and what every one of them has around it."""

from importlib import import_module

import streamlit as st
from streamlit.navigation.page import Page

from shapley_core import InputError

from .explorer import page as explorer
from .lessons import LESSONS
from .own_data import page as own_data
from .own_model import page as own_model
from .parts import frame, jobs, text


def _lesson(path: str, title: str) -> Page:
    """A page whose module is loaded at its first visit."""

    def show() -> None:
        import_module(f"pages.lessons.{path.replace('-', '_')}").show()
        frame.previous_and_next()

    return st.Page(show, title=title, url_path=path)


def main() -> None:
    st.set_page_config(page_title="Shapley Explorer", layout="wide")
    home = st.Page(explorer.show, title="Explorer", default=True)
    lessons = [_lesson(path, f"{number}. {title}") for number, (path, title) in enumerate(LESSONS.items(), 1)]
    lessons.append(_lesson("reference", "Reference"))
    own = [
        st.Page(own_model.show, title="Own model", url_path="own-model"),
        st.Page(own_data.show, title="Own data", url_path="own-data"),
    ]
    page = st.navigation({"": [home, *own], "Lessons": lessons}, position="top")
    with jobs.page_run():
        frame.begin(page, tour=[home, *lessons], others=own)
        try:
            page.run()
        except InputError as error:
            text.error(error)
