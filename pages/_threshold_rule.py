"""The widgets for the recipe's rule, its costs and the real prevalence."""

from dataclasses import replace
from typing import Any

import streamlit as st

from pages import _state, _widgets
from pages._text import escape
from rarelab.metrics import RULES, ThresholdRule
from rarelab.params import params_of
from rarelab.wording import percent

_PARAMS = params_of(ThresholdRule)
_PERCENTAGES = ("min_recall", "min_precision", "top_share", "prevalence")
_RULES_HELP = "\n\n".join(f"**{escape(r.title)}.** {escape(r.summary)}" for r in RULES.values())
_WIDTH = 190


def controls() -> None:
    lab, recipe = _state.current()
    rule = recipe.decision.rule
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _widgets.choose(
            "Rule",
            "rule",
            {name: info.title for name, info in RULES.items()},
            rule,
            lambda name: _state.update(rule=name),
            help=_RULES_HELP,
            width=250,
        )
        for name in RULES[rule].fields:
            if name != "threshold":
                number(name, "rule")
        st.space("stretch")
        share = float(lab.dataset(recipe).is_positive.mean())
        number("prevalence", "rule", f"{percent(share)} in the table")


def number(name: str, place: str, empty: str | None = None) -> None:
    """A box for one field of the rule. Shares are typed, since 0.05% is beyond a slider's grain."""
    lab, recipe = _state.current()
    param, value = _PARAMS[name], getattr(recipe.decision, name)
    factor = 100 if name in _PERCENTAGES else 1
    if name == "top_n":
        label = f"To review, of {len(lab.split(recipe).test):,}"
        param = replace(param, label=label, help=f"{param.help} The test rows are one batch.")

    def scaled(number: float | None, by: float) -> Any:
        # Without the rounding, 7% would come back as 7.000000000000001.
        return None if number is None else param.kind(float(f"{number * by:.12g}"))

    st.number_input(
        param.label + (" (%)" if factor == 100 else ""),
        scaled(param.low, factor),
        scaled(param.high, factor),
        value=None if param.default is None else "min",
        step=param.kind(1),
        format="%d" if param.kind is int else "%g",
        placeholder=empty,
        help=escape(param.help),
        width=_WIDTH,
        **_widgets.bound(
            f"{place}_{name}",
            scaled(value, factor),
            lambda typed: _state.update(**{name: scaled(typed, 1 / factor)}),
        ),
    )
