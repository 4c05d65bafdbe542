"""The frame that every lesson fills: a question, a few sentences, controls, figures, a reading."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

import plotly.graph_objects as go
import streamlit as st

from pages import _findings, _state, _widgets
from pages._text import caption, escape, paragraph
from rarelab.data.examples import Example, Spiral
from rarelab.study.lessons.material import Material, material_for, whole

T = TypeVar("T")

# The figures take whatever height the sentences leave.
_FILL_WINDOW = """<style>
[data-testid="stMainBlockContainer"] { padding-inline: min(2.5rem, 3vw); padding-bottom: 0; }
div:has(> .st-key-lesson_frame) { flex: none; height: clamp(600px, 100vh - 75px, 950px); }
.st-key-lesson_frame h1 { padding-top: 0; }
.st-key-lesson_panels > div { min-width: 200px; }
</style>"""


class Panel(NamedTuple):
    title: str
    figure: go.Figure
    caption: str = ""


class Lesson:
    """Each control is bound to the URL, under a key that starts with the lesson's number."""

    def __init__(self, lessons: int) -> None:
        st.html(_FILL_WINDOW)
        with st.container(key="lesson_frame", gap="xsmall", height="stretch"):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                self._source = st.container()
                self.number = st.pagination(lessons, key="lesson", bind="query-params")
            self._title = st.container(horizontal=True, vertical_alignment="center")
            text, controls = st.columns([9, 5], gap="medium")
            self._text = text.container(gap="xsmall")
            self._controls = controls.container(gap="xxsmall")
            self._body = st.container(gap="xsmall", height="stretch")

    def ask(self, question: str) -> None:
        self._title.title(escape(question), anchor=False)

    def part(self, options: Sequence[T]) -> T:
        """Which part of a lesson is open."""
        with self._text:
            return self._segments("Part", "part", options, label_visibility="collapsed")

    def tell(self, text: str) -> None:
        with self._text:
            paragraph(text)

    def steps(self, name: str, options: Sequence[T]) -> T:
        with self._controls:
            return self._segments("Step", name, options, width="stretch", size="small")

    def slider(self, label: str, name: str, low: int, high: int, value: int, **more: Any) -> int:
        with self._controls:
            chosen: int = st.slider(label, low, high, value, **self._bound(name), **more)
        return chosen

    def share(self, label: str, name: str, low: int, high: int, value: int, step: int) -> float:
        """A slider in per cent, returned as a share."""
        return self.slider(label, name, low, high, value, step=step, format="%d%%") / 100

    def stops(
        self, label: str, name: str, options: Sequence[T], value: T, show: Callable[[T], str] = str
    ) -> T:
        """A slider over uneven values."""
        with self._controls:
            chosen: T = st.select_slider(label, options, value, show, **self._bound(name))
        return chosen

    def toggle(self, label: str, name: str) -> bool:
        return self._controls.toggle(label, True, **self._bound(name))

    def material(
        self,
        narrow: Callable[[Material], Material] = whole,
        example: type[Example] = Spiral,
        scored: bool = False,
    ) -> Material:
        """The rows to work on, named above the lesson. ``scored`` if a model is judged on them."""
        material = self.compute(material_for, *_state.current(), narrow, example)
        self.cite(material.note)
        if scored and not material.stands_in:
            with self._body:
                _findings.leak_warning()
        return material

    def cite(self, note: str) -> None:
        with self._source:
            caption(note)

    def compute(self, job: Callable[..., T], *arguments: Any) -> T:
        return _state.compute("lesson", partial(job, *arguments))

    def label_leak(self) -> None:
        self._title.badge(
            "A leak, on purpose: red figures are not results",
            icon=":material/warning:",
            color="red",
        )

    def show(self, *panels: Panel) -> None:
        with self._body.container(
            key="lesson_panels", horizontal=True, gap="xsmall", height="stretch"
        ):
            for place, panel in enumerate(panels):
                with st.container(border=True, gap=None, height="stretch"):
                    st.markdown(f"**{escape(panel.title)}**")
                    _widgets.chart(
                        panel.figure, f"lesson_figure_{place}", panel.title, height="stretch"
                    )
                    if panel.caption:
                        caption(panel.caption)

    def conclude(self, reading: str) -> None:
        with self._body, st.container(key="lesson_reading"):
            st.info(escape(reading), icon=":material/lightbulb:")

    def _segments(self, label: str, name: str, options: Sequence[T], **look: Any) -> T:
        chosen = st.segmented_control(
            label, options, default=options[0], required=True, **self._bound(name), **look
        )
        return options[0] if chosen is None else chosen

    def _bound(self, name: str) -> dict[str, Any]:
        return {"key": f"lesson{self.number}_{name}", "bind": "query-params"}
