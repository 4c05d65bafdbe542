"""Learn from imbalanced data, and see honestly whether resampling helps."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rarelab.api import *  # noqa: F403
else:
    # The public names load on first use, so that a command pays only for the parts that it needs.
    def __getattr__(name: str) -> Any:
        if name == "__all__" or not name.startswith("_"):
            if name.islower() and name.isidentifier() and find_spec(f"rarelab.{name}"):
                return import_module(f"rarelab.{name}")
            api = import_module("rarelab.api")
            if name == "__all__" or name in api.__all__:
                return getattr(api, name)
        raise AttributeError(f"module 'rarelab' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __getattr__("__all__")
