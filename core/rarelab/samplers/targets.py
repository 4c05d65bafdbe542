"""A number of rows for each class, as a mapping or as text: ``fraud=500, unsure=200``."""

import re
from collections.abc import Mapping
from numbers import Integral
from typing import Any, TypeAlias

from rarelab.data.columns import find_name, label_of
from rarelab.errors import RarelabError
from rarelab.params import Param
from rarelab.samplers.rows import Rows
from rarelab.wording import quoted

Targets: TypeAlias = str | Mapping[Any, int]

TARGETS = Param(
    "Rows per class",
    "Or the rows that named classes end with, as in a=200, b=150. Other classes stay as they are.",
    str,
    also=(Mapping,),
)

_PAIR = re.compile(r"\s*(.+?)\s*=\s*(\d{1,12})\s*(?:,|$)", re.DOTALL)


def parse_targets(targets: Targets) -> dict[str, int]:
    if isinstance(targets, str):
        pairs: list[tuple[Any, Any]] = [(name, int(n)) for name, n in _PAIR.findall(targets)]
        is_valid = not _PAIR.sub("", targets).strip()
    else:
        pairs, is_valid = list(targets.items()), True
    if not (is_valid and pairs and all(isinstance(n, Integral) and int(n) > 0 for _, n in pairs)):
        raise RarelabError(
            "targets must give each class a whole number of rows from 1, as in a=200, b=150, "
            f"not {quoted(targets)}."
        )
    sizes = {label_of(name): int(rows) for name, rows in pairs}
    if len(sizes) < len(pairs):
        raise RarelabError(f"targets must name each class once, unlike {quoted(targets)}.")
    return sizes


def targets_text(targets: Targets) -> str:
    return ", ".join(f"{name}={rows}" for name, rows in parse_targets(targets).items())


def class_targets(targets: Targets, rows: Rows) -> dict[int, int]:
    """By class number, for the classes that a sampler may change."""
    labels = {label_of(rows.label(label)): label for label in range(len(rows.counts))}
    wanted = {}
    for name, size in parse_targets(targets).items():
        if rows.share != 1 and name not in labels and _is_absent(name, rows):
            continue
        label = labels[find_name(name, labels, "class")]
        if rows.active[label]:
            wanted[label] = max(1, round(size * rows.share))
    return wanted


def _is_absent(name: str, rows: Rows) -> bool:
    """A class of the table that is too small to be in every fold."""
    return name in getattr(rows.y.dtype, "categories", ())
