"""Recipes as versioned JSON files. Every released format must stay readable here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any

import orjson

from rarelab.data.roles import PROVENANCE_PREFIX, Role
from rarelab.errors import RarelabError
from rarelab.study.lab import Lab
from rarelab.study.recipe import Recipe
from rarelab.study.settings import settings_of, with_settings
from rarelab.wording import listed, quoted

FORMAT = 1


@dataclass(frozen=True)
class SavedRecipe:
    recipe: Recipe
    columns: tuple[str, ...]
    """Those of the table that it was made for."""

    def check_fits(self, columns: Sequence[str], ignored: Sequence[str] = ()) -> None:
        """Refuse a table on which the recipe would mean something else."""
        known = {*self.columns, *ignored}
        absent = [name for name in self.columns if name not in set(columns)]
        added = [n for n in columns if n not in known and not n.startswith(PROVENANCE_PREFIX)]
        faults = [
            f"{verb} {listed(map(quoted, names))}"
            for verb, names in (("lacks", absent), ("also has", added))
            if names
        ]
        if faults:
            raise RarelabError(
                f"The recipe was made for other columns: this table {', and '.join(faults)}."
            )


def dump_recipe(lab: Lab, recipe: Recipe) -> bytes:
    """The target and all defaults are written out, so that later versions cannot change them."""
    dataset, recipe = lab.dataset(recipe), lab.settled(recipe)
    recipe.make_sampler()  # Refuses parameters that contradict each other.
    content = {
        "format": FORMAT,
        "rarelab": version("rarelab"),
        "settings": settings_of(recipe, defaults=True),
        "roles": dict(recipe.columns.roles),
        "columns": [name for name in dataset.roles if not name.startswith(PROVENANCE_PREFIX)],
    }
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
    return orjson.dumps(content, option=options)


def load_recipe(content: bytes) -> SavedRecipe:
    try:
        saved = orjson.loads(content.decode("utf-8-sig"))
    except ValueError as error:
        raise RarelabError(f"The recipe is not valid JSON: {error}.") from None
    number = _part(saved, "format", int)
    if number > FORMAT:
        raise RarelabError(
            f"The recipe has format {number}, from a newer Rarelab. This one reads formats up to "
            f"{FORMAT}: upgrade it to open the recipe."
        )
    settings = _part(saved, "settings", dict)
    if odd := [name for name, value in settings.items() if isinstance(value, list | dict)]:
        raise RarelabError(f"The recipe's setting {quoted(odd[0])} must be a single value.")
    recipe = with_settings(Recipe(), settings)
    roles: dict[str, Role] = _part(saved, "roles", dict)
    columns = tuple(map(str, _part(saved, "columns", list)))
    return SavedRecipe(replace(recipe, columns=recipe.columns.with_roles(roles)), columns)


def _part(saved: Any, name: str, kind: type) -> Any:
    if not isinstance(saved, dict) or not isinstance(saved.get(name), kind):
        raise RarelabError(f"The file is not a Rarelab recipe: it has no valid {quoted(name)}.")
    return saved[name]
