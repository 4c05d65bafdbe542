"""The dashboard's shell: navigation, and the controls that all pages share."""

from pathlib import Path

import streamlit as st

PAGES = Path(__file__).parent / "pages"
NAVIGATION = (
    ("playground", "Playground", "scatter_plot"),
    ("data", "Data", "table"),
)


def main() -> None:
    # Imported here, so that the server is listening before the slow imports begin.
    from pages import _source, _text, _url
    from rarelab.errors import RarelabError

    st.set_page_config(page_icon=str(PAGES / "_icon.svg"), layout="wide", initial_sidebar_state=330)
    st.logo(str(PAGES / "_logo.svg"), icon_image=str(PAGES / "_icon.svg"))
    page = st.navigation(
        [
            st.Page(PAGES / f"{name}.py", title=title, icon=f":material/{icon}:")
            for name, title, icon in NAVIGATION
        ],
        position="top",
    )
    try:
        _source.controls()
        _url.write()
        page.run()
    except RarelabError as error:
        st.error(_text.escape(error), icon=":material/error:")


app = st.App(main)
