"""Names that are imported when first used, so that `--help` loads neither Numba nor torch."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any


def lazy_names(module: str, homes: Mapping[str, str]) -> Callable[[str], Any]:
    """A module's `__getattr__`. `homes` gives the module that holds each name, or that is it."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        home = import_module(homes[name])
        return home if home.__name__ == f"{module}.{name}" else getattr(home, name)

    return find


def keep_old_names(old: str, new: str, *names: str) -> None:
    """Let pickles find the classes that have moved out of a module, which may itself be gone."""
    module = import_module(old) if find_spec(old) else sys.modules.setdefault(old, ModuleType(old))
    vars(module)["__getattr__"] = lazy_names(old, dict.fromkeys(names, new))
