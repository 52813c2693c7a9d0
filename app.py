"""Shapley Explorer. Start it with `streamlit run app.py`."""

import streamlit as st

from pages import frames, releases
from pages.lifespan import lifespan
from pages.navigation import main
from pages.parts import room, server
from pages.saved import download

app = st.App(
    main,
    routes=[*frames.ROUTES, releases.ROUTE, download.ROUTE, room.ROUTE, *server.ROUTES],
    lifespan=lifespan,
)
