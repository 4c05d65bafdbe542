"""Seven short lessons, one on screen at a time."""

from functools import partial

import streamlit as st

from pages import _lessons_judging as judging
from pages import _lessons_methods as methods
from pages._lesson import Lesson

LESSONS = {
    "Accuracy": judging.accuracy_lesson,
    "ROC and precision-recall": judging.prevalence_lesson,
    "Under-sampling": methods.undersampling_lesson,
    "SMOTE": methods.smote_lesson,
    "Scale and categories": methods.columns_lesson,
    "The leak": judging.leak_lesson,
    "Weights and boosting": methods.cost_lesson,
}

lesson = Lesson(len(LESSONS))

with st.sidebar, st.container(gap="xxsmall"):
    st.subheader("Lessons", anchor=False)
    for place, topic in enumerate(LESSONS, 1):
        label = f"{place}\\. {topic}"
        st.button(
            f":primary[**{label}**]" if place == lesson.number else label,
            key=f"open_lesson_{place}",
            on_click=partial(st.session_state.update, lesson=place),
            type="tertiary",
        )

list(LESSONS.values())[lesson.number - 1](lesson)
