"""The script that Streamlit runs: it serves each page's address, with its theme, and gives the renderer a place."""

from secrets import token_hex

import streamlit as st

from pages.navigation import TITLES
from shapley_core.views.assets import FOLDER

_LOADER = f"""
export default function ({{ parentElement }}) {{
  window.shapleyExplorer ??= import(new URL("{FOLDER}/live.js", document.baseURI));
  window.shapleyExplorer.then((module) => module.default(parentElement));
}}
"""


def mount() -> None:
    renderer = st.components.v2.component("shapley_explorer", js=_LOADER, isolate_styles=False)
    # New data for each run, so that the renderer hears of it.
    renderer(key="renderer", data=token_hex(8))


st.set_page_config(page_title="Shapley Explorer", layout="wide")
every_page = [
    st.Page(mount, title=title, url_path=path or None, default=not path) for path, title in TITLES.items()
]
st.navigation(every_page, position="hidden").run()
