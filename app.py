"""Shapley Explorer. Start it with `streamlit run app.py`."""

import streamlit as st

from pages.lifespan import lifespan
from pages.navigation import main
from pages.parts.server import ROUTES

app = st.App(main, routes=ROUTES, lifespan=lifespan)
