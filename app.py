"""Shapley Explorer. Start it with `streamlit run app.py`."""

import streamlit as st

from pages.lifespan import lifespan
from pages.routes import routes
from pages.shell import main

app = st.App(main, routes=routes(st.get_option("server.allowedHosts")), lifespan=lifespan)
