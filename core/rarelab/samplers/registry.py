"""Every method by name."""

import dataclasses
import difflib
from functools import partial

from rarelab.errors import RarelabError
from rarelab.params import Value
from rarelab.samplers.base import Sampler
from rarelab.samplers.chain import Chain
from rarelab.samplers.method import OFFERED, Family, Method
from rarelab.wording import quoted

COMMON = (
    "none",
    "class-weight",
    "smote",
    "random-over",
    "random-under",
    "nearmiss-1",
    "nearmiss-2",
    "nearmiss-3",
    "enn",
    "tomek",
)
THEN = "then_"
"""The prefix of the second method's parameters in ``first+second``."""


def _place(method: Method) -> tuple[int, int, str]:
    common = COMMON.index(method.name) if method.name in COMMON else len(COMMON)
    return common, list(Family).index(method.family), method.name


METHODS: dict[str, Method] = {method.name: method for method in sorted(OFFERED, key=_place)}


def method_named(name: str) -> Method:
    """A method of ``METHODS``, or any one followed by any other, as in ``smote+random-under``."""
    parts = [_single(part.strip().lower()) for part in name.split("+")]
    if len(parts) > 2:
        raise RarelabError(f"{quoted(name)} joins {len(parts)} methods, and the most is two.")
    if len(parts) == 1:
        return parts[0]
    first, second = parts
    later = {
        THEN + key: dataclasses.replace(param, name=THEN + key, label=f"Then: {param.label}")
        for key, param in second.params.items()
    }
    return Method(
        name=f"{first.name}+{second.name}",
        title=f"{first.title} + {second.title}",
        family=Family.COMBINED,
        summary=f"{first.title}, and then {second.title} on its result.",
        params=first.params | later,
        make=partial(_chain, first, second),
        call=f"Chain({first.call}, {second.call})",
    )


def _single(name: str) -> Method:
    if name in METHODS:
        return METHODS[name]
    close = difflib.get_close_matches(name, METHODS, n=1)
    hint = f" Did you mean {close[0]}?" if close else ""
    raise RarelabError(
        f"There is no method {quoted(name)}.{hint} The methods are {', '.join(METHODS)}, "
        "or two of them joined by +."
    )


def _chain(first: Method, second: Method, random_state: int, **values: Value) -> Sampler:
    earlier = {key: value for key, value in values.items() if key in first.params}
    later = {key.removeprefix(THEN): value for key, value in values.items() if key not in earlier}
    return Chain(first.make(**earlier), second.make(**later), random_state=random_state)
