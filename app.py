"""Shapley Explorer. Start it with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from pages.lifespan import lifespan
from pages.routes import routes

app = st.App(
    Path(__file__).parent / "pages" / "shell.py",
    routes=routes(st.get_option("server.allowedHosts")),
    lifespan=lifespan,
)
