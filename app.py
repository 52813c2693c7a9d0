"""Shapley Explorer. Start it with `streamlit run app.py`."""

import streamlit as st

from pages import frames
from pages.lifespan import lifespan
from pages.navigation import main
from pages.parts.server import ROUTES

app = st.App(main, routes=[frames.ROUTE, *ROUTES], lifespan=lifespan)
