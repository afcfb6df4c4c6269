"""Names that are imported when first used, so that `--help` loads neither Numba nor torch."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any


def export_lazily(
    module: str, homes: Mapping[str, str], check: Callable[[], None] = lambda: None
) -> list[str]:
    """Give a module these names, and list them. `homes` has the module that holds or is each."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        check()
        home = import_module(homes[name])
        return home if home.__name__ == f"{module}.{name}" else getattr(home, name)

    own = vars(sys.modules[module])
    own.update(__getattr__=find, __dir__=lambda: [*own, *homes])
    return list(homes)
