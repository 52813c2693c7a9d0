"""The script that Streamlit runs. It serves each page's address, and starts the renderer."""

from secrets import token_hex

import streamlit as st

from pages.addresses import TITLES
from shapley_core.views.assets import FOLDER

_LOADER = f"""
export default function ({{ parentElement }}) {{
  window.shapleyExplorer ??= import(new URL("{FOLDER}/live.js", document.baseURI));
  window.shapleyExplorer.then((module) => module.default(parentElement));
}}
"""


st.set_page_config(page_title="Shapley Explorer", layout="wide")
# The renderer draws the pages and their menu. Streamlit need only know that these paths exist.
st.navigation(
    [
        st.Page(lambda: None, title=title, url_path=path or None, default=not path)
        for path, title in TITLES.items()
    ],
    position="hidden",
)
renderer = st.components.v2.component("shapley_explorer", js=_LOADER, isolate_styles=False)
renderer(key="renderer", data=token_hex(8))  # New data for each run, so that the renderer hears of it.
