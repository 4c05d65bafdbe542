"""The one place where text is made safe for Streamlit, which reads nearly all of it as Markdown.

Everything from the library is plain text that may hold users' names and labels, so all of it
passes through here. Only select boxes and data frames show their text as it is.
"""

import re
from collections.abc import Iterable

import streamlit as st

# Only what Markdown acts on, because a label's backslashes also reach screen readers.
_MARKUP = re.compile(r"[\\`*_\[\]<>~$&|#{]|:(?=\S)|^[-+=]|(?<=\d)[.)](?=\s|$)")
# Links, emoji codes and arrows are found after backslashes are removed, so an invisible word
# joiner has to break them up.
_FOUND_LATER = re.compile(
    r":(?=//|[\w+/-]+:)|(?<=www)(?=\.)|@(?=[\w-]+\.)|(?<!\S)[<>~-](?=(?:[-=>]|->)(?!\S))",
    re.IGNORECASE,
)


def escape(text: object) -> str:
    """Markdown that shows this text as it is, on one line."""
    joined = _FOUND_LATER.sub(lambda match: match[0] + "\u2060", " ".join(str(text).split()))
    return _MARKUP.sub(r"\\\g<0>", joined)


def caption(*sentences: str) -> None:
    st.caption(escape(" ".join(sentences)))


def paragraph(*sentences: str) -> None:
    st.markdown(escape(" ".join(sentences)))


def notes(sentences: Iterable[str]) -> None:
    """What the library wants the user to know, if anything."""
    if lines := [escape(sentence) for sentence in sentences]:
        st.info("  \n".join(lines), icon=":material/info:")
