"""Shapley Explorer. Start it with `streamlit run app.py`."""

import streamlit as st

from pages.navigation import main
from pages.parts.server import ROUTES, lifespan

app = st.App(main, routes=ROUTES, lifespan=lifespan)
