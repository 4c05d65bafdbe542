"""How a sampler is offered by name, on screen, on the command line and in the reference table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from typing import TypeVar

from rarelab.params import Param, Value, check_values, params_of
from rarelab.samplers.base import Sampler

S = TypeVar("S", bound=type[Sampler])


class Family(StrEnum):
    """A group of methods. Its value is its title."""

    UNCHANGED = "Keep the rows"
    OVER = "Over-sampling"
    UNDER = "Under-sampling"
    CLEANING = "Cleaning"
    COMBINED = "Combined"

    @property
    def help(self) -> str:
        """When the family helps."""
        return _FAMILY_HELP[self]


_FAMILY_HELP = {
    Family.UNCHANGED: "Try these first: with a well-chosen threshold they are hard to beat.",
    Family.OVER: "Adds rare rows. Helps when they are too few for the model to notice.",
    Family.UNDER: "Drops common rows. Helps when they are plentiful and training is slow.",
    Family.CLEANING: "Drops rows that blur the boundary. Helps with overlap and wrong labels.",
    Family.COMBINED: "One method after another. Helps when classes are both uneven and mixed.",
}


@dataclass(frozen=True)
class Method:
    """A sampler under its ``--method`` name."""

    name: str
    title: str
    family: Family
    summary: str
    """What it does and when it helps."""
    params: dict[str, Param]
    make: Callable[..., Sampler] = field(repr=False)
    call: str = ""
    """How it is written in Python."""
    peer: str = ""
    """The same in imbalanced-learn, in terms of this method's parameters."""

    def build(self, values: Mapping[str, Value], seed: int) -> Sampler:
        """The sampler with these parameters, which are checked; the rest keep their defaults."""
        check_values(self.title, self.params, values)
        sampler = self.make(**values, random_state=seed)
        sampler.check()
        return sampler


OFFERED: list[Method] = []


def offered(
    name: str,
    title: str,
    family: Family,
    summary: str,
    *,
    peer: str = "",
    fixed: Mapping[str, Value] | None = None,
    without: tuple[str, ...] = (),
) -> Callable[[S], S]:
    """Offer a sampler class as a method, with some parameters ``fixed`` or left out."""
    settings = dict(fixed or {})

    def register(sampler: S) -> S:
        params = {
            key: param
            for key, param in sorted(params_of(sampler).items(), key=lambda item: item[1].advanced)
            if key not in settings and key not in without
        }
        arguments = ", ".join(f"{key}={value!r}" for key, value in settings.items())
        call = f"{sampler.__name__}({arguments})"
        OFFERED.append(
            Method(name, title, family, summary, params, partial(sampler, **settings), call, peer)
        )
        return sampler

    return register
