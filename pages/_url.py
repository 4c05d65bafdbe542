"""The settings of an example in the address bar, so that a link restores the view."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from pages import _url_study
from pages._state import FIRST_METHOD, Bench, bench, example_bench, with_target
from rarelab.data.columns import find_name
from rarelab.data.examples import EXAMPLES, Example, Spiral
from rarelab.errors import RarelabError
from rarelab.params import Value, check_params, params_of
from rarelab.study.settings import all_settings, parse_value, settings_of, with_settings

_ROLE = "role."
_AXES = ("across", "up")


def write() -> None:
    """On an example the URL holds every setting. A user's own column names never go there."""
    here = bench()
    settings: dict[str, Value] = {}
    if isinstance(here.source, Example):
        start_with = {name: param.default for name, param in params_of(here.source).items()}
        start_with |= {"example": Spiral.name, "method": FIRST_METHOD, "model": here.source.model}
        roles = {_ROLE + name: role.value for name, role in here.recipe.columns.roles}
        settings = {"example": here.source.name, **vars(here.source)}
        settings |= settings_of(here.recipe) | roles
        settings |= dict(zip(_AXES, here.kept.get("axes") or (), strict=False))
        settings["study"] = _url_study.encode(here.kept.get("comparison"), here.recipe)
        settings["on_training"] = here.kept.get("on_training") or None
        settings = {n: v for n, v in settings.items() if v != start_with.get(n)}
    ours = {name for name in st.query_params if _is_ours(name)}
    for name in ours - settings.keys():
        del st.query_params[name]
    changed = {n: str(v) for n, v in settings.items() if st.query_params.get(n) != str(v)}
    if changed:
        st.query_params.update(changed)


def _is_ours(name: str) -> bool:
    of_example = any(name in params_of(example) for example in EXAMPLES.values())
    return (
        name in ("example", "study", "on_training", *_AXES)
        or of_example
        or name in all_settings()
        or name.startswith(_ROLE)
    )


def read() -> Bench:
    """The view that a link describes. A setting that makes no sense stays at its default."""
    query = st.query_params.to_dict()
    kind = EXAMPLES.get(query.get("example", ""), Spiral)
    example = kind()
    for name, param in params_of(kind).items():
        with suppress(KeyError, RarelabError):
            changed = replace(example, **{name: parse_value(name, param, query[name])})
            check_params(changed)
            example = changed
    here = example_bench(example)
    with suppress(KeyError):
        here.kept["axes"] = tuple(query[name] for name in _AXES)
    # These three come first, because other settings depend on them.
    for name in sorted(query, key=lambda name: name not in ("target", "method", "model")):
        with suppress(KeyError, RarelabError):
            if name.startswith(_ROLE):
                column = find_name(name.removeprefix(_ROLE), here.lab.guessed_roles)
                roles: dict[str, Any] = {column: query[name]}
                here.recipe = replace(here.recipe, columns=here.recipe.columns.with_roles(roles))
            elif name == "target":
                target = find_name(query[name], here.lab.guessed_roles)
                here.recipe = with_target(here.lab, target, here.recipe)
            else:
                value = parse_value(name, all_settings()[name], query[name])
                here.recipe = with_settings(here.recipe, {name: value})
    here.kept["on_training"] = query.get("on_training", "").lower() == "true"
    with suppress(KeyError, RarelabError):
        here.kept["comparison"] = _url_study.decode(query["study"], here.recipe)
    return here
