"""A comparison's plan as one value of the URL, so that a link restores the verdict too."""

from dataclasses import replace
from typing import Any

import orjson

from pages._compare_state import Desk
from rarelab.errors import RarelabError
from rarelab.study.comparison import ComparisonPlan, Grid
from rarelab.study.comparison.plan import entries_of
from rarelab.study.recipe import Choice, Recipe


def encode(desk: Desk | None, recipe: Recipe) -> str | None:
    """Only what differs from the study that the recipe would get anyway."""
    if desk is None:
        return None
    usual = vars(ComparisonPlan())
    parts = {name: value for name, value in vars(desk.plan).items() if value != usual[name]}
    if desk.pinned and (desk.pinned.method, desk.pinned.model) != (recipe.method, recipe.model):
        parts["own"] = desk.pinned.method, desk.pinned.model
    return orjson.dumps(parts, _plain, orjson.OPT_PASSTHROUGH_DATACLASS).decode() if parts else None


def _plain(part: Choice | Grid) -> Any:
    if isinstance(part, Grid):
        return part.method, dict(part.axes)
    return (part.name, part.values) if part.items else part.name


def decode(text: str, recipe: Recipe) -> Desk:
    def choices(given: Any) -> list[Choice]:
        return [Choice(c) if isinstance(c, str) else Choice(c[0], **c[1]) for c in given]

    try:
        parts, desk = dict(orjson.loads(text)), Desk()
        if own := parts.pop("own", None):
            method, model = choices(own)
            desk.pinned = replace(recipe, method=method, model=model)
        parts |= {name: choices(parts[name]) for name in ("methods", "models") if name in parts}
        if sweep := parts.pop("sweep", None):
            parts["sweep"] = Grid(sweep[0], **sweep[1])
        desk.plan = ComparisonPlan(**parts)
        entries_of(desk.plan, desk.pinned or recipe)
    except (AttributeError, LookupError, TypeError, ValueError):
        raise RarelabError("The link does not describe a study.") from None
    return desk
