"""Findings on screen, each with its one-click fix."""

from functools import partial

import streamlit as st

from pages import _state
from pages._text import caption, escape
from rarelab.study.findings import Finding, ignoring, leaks
from rarelab.wording import count, listed, quoted

_OPEN = 5
_FOLDED = 40


def leak_warning() -> None:
    """Stays above the results of any page until every suspected leak is out of the model."""
    lab, recipe = _state.current()
    with st.container():
        names = [str(leak.column) for leak in leaks(lab, recipe)]
        if not names:
            return
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.warning(
                escape(
                    f"{listed(map(quoted, names))} may give the answer away, making every result "
                    "too good. See the Data page."
                ),
                icon=":material/warning:",
            )
            st.button(
                "Ignore it" if len(names) == 1 else "Ignore them",
                on_click=partial(_state.apply, partial(ignoring, names)),
            )


def show_all(found: list[Finding]) -> None:
    """The first few in the open. A wide table can have hundreds, so the rest are only listed."""
    with st.container(gap="xsmall"):
        for finding in found[:_OPEN]:
            _show(finding)
        if rest := found[_OPEN:]:
            with st.expander(count(len(rest), "more finding")):
                for finding in rest[:_FOLDED]:
                    _show(finding)
                if rest[_FOLDED:]:
                    caption(*(f"{finding.title}." for finding in rest[_FOLDED:]))
        caption(
            "" if found else "The checks found nothing.",
            "Some leaks escape any check: ask whether each column is known before the outcome.",
        )


def _show(finding: Finding) -> None:
    icon = ":red[:material/warning:]" if finding.is_serious else ":gray[:material/info:]"
    with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
        with st.container(gap="xxsmall"):
            st.markdown(f"{icon} **{escape(finding.title)}**")
            caption(finding.detail)
        if finding.fix is not None:
            st.button(
                finding.fix.label,
                key=f"fix_{finding.kind}_{finding.column}",
                on_click=partial(_state.apply, finding.fix.apply),
                type="primary" if finding.is_serious else "secondary",
            )
