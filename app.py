"""Attention Lab. Start it with `python run.py`, or `streamlit run app.py`."""

import streamlit as st

from transformer.server.app import MIDDLEWARE, lifespan, routes, run_page

# With a function as its entry, Streamlit runs it for every address, and leaves pages/ to us.
app = st.App(run_page, routes=routes(), middleware=MIDDLEWARE, lifespan=lifespan)

if __name__ == "__main__":
    run_page()
