"""The dashboard's shell: navigation, and the controls that all pages share."""

from pathlib import Path

import streamlit as st

from pages import _housekeeping

PAGES = Path(__file__).parent / "pages"
NAVIGATION = (
    ("playground", "Playground", "scatter_plot"),
    ("data", "Data", "table"),
    ("threshold", "Threshold", "tune"),
    ("compare", "Compare", "leaderboard"),
    ("rare_values", "Rare values", "ssid_chart"),
    ("learn", "Learn", "school"),
    ("present", "Present", "slideshow"),
    ("export", "Export", "download"),
)


def main() -> None:
    _housekeeping.admit()
    # Imported here, so that the server is listening before the slow imports begin.
    from pages import _source, _table, _text, _url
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
        _source.receive()
        if page.url_path != "present":
            _table.controls()
        _url.write()
        page.run()
    except RarelabError as error:
        st.error(_text.escape(error), icon=":material/error:")
    except MemoryError:
        st.error("There is not enough memory for these settings.", icon=":material/error:")


app = st.App(main, lifespan=_housekeeping.lifespan)
