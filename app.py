"""Attention Lab. Start it with `python run.py`, or `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from transformer.figures.view import WEB
from transformer.ui.server import MIDDLEWARE, lifespan, routes
from transformer.ui.state import PAGES

HERE = Path(__file__).parent


def main() -> None:
    st.set_page_config(layout="wide", page_icon=WEB / "icon.svg")
    pages = [
        st.Page(HERE / "pages" / f"{slug or 'start'}.py", url_path=slug or None, default=not slug)
        for slug in PAGES
    ]
    st.navigation(pages, position="hidden").run()  # the frame draws its own


# With a function as its entry, Streamlit runs `main` for a deep link too, rather than pages/ alone.
app = st.App(main, routes=routes(), middleware=MIDDLEWARE, lifespan=lifespan)

if __name__ == "__main__":
    main()
