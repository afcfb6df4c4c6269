"""The user's own network, shaping and loss: the names that a run stores, and back again."""

import os
import sys
from collections.abc import Mapping
from contextvars import ContextVar
from operator import attrgetter
from pathlib import Path
from typing import Any

from potion_agents.bots.code import load_code
from potion_training.settings import DEEP_SETS, MLP, RunSettings

PARTS = ("network", "shaping", "loss")
_loading: ContextVar[str | None] = ContextVar("loading", default=None)


def name_of(kind: str, part: Any) -> str:
    """FILE.py:name or package.module:name. In brackets, a name that nothing can be imported by."""
    if isinstance(part, str | os.PathLike):
        module, _, attribute = os.fspath(part).rpartition(":")
        is_file = module.endswith(".py")
        return f"{Path(module).expanduser().absolute()}:{attribute}" if is_file else os.fspath(part)
    if not callable(part):
        raise ValueError(f"{kind} must be a class, a function or FILE.py:name, not {part!r}")
    name = getattr(part, "__qualname__", type(part).__qualname__)
    home = sys.modules.get(getattr(part, "__module__", ""))
    file = getattr(home, "__file__", None)
    if home is None or file is None or not file.endswith(".py") or _found(home, name) is not part:
        return f"<{name}>"
    in_package = home.__package__ and home.__name__ != "__main__"
    return f"{home.__name__ if in_package else Path(file).absolute()}:{name}"


def load_parts(settings: RunSettings, given: Mapping[str, Any]) -> dict[str, Any]:
    """The parts that are the user's: as they were given, or else imported by their names."""
    names = {kind: getattr(settings, kind) for kind in PARTS}
    return {
        kind: given[kind] if callable(given.get(kind)) else _load(kind, name)
        for kind, name in names.items()
        if name is not None and (kind, name) not in (("network", DEEP_SETS), ("network", MLP))
    }


def refuse_while_loading() -> None:
    if (file := _loading.get()) is not None:
        raise ValueError(
            f'{file} trains when it is imported: put that under `if __name__ == "__main__":`'
        )


def _load(kind: str, name: str) -> Any:
    if name.startswith("<"):
        raise ValueError(f"the run's {kind}, {name}, is in no file: pass it again, as {kind}=")
    module, _, attribute = name.rpartition(":")
    if not module or not attribute:
        built_in = f"{DEEP_SETS}, {MLP}, " * (kind == "network")
        raise ValueError(
            f"{kind} must be {built_in}FILE.py:name or package.module:name; not {name!r}"
        )
    token = _loading.set(module)
    try:
        part = load_code(module, attribute, f"the {kind}'s file")[0]
    finally:
        _loading.reset(token)
    if not callable(part):
        raise ValueError(f"the {kind} {name} is neither a class nor a function")
    return part


def _found(module: Any, name: str) -> Any:
    try:
        return attrgetter(name)(module)
    except AttributeError:
        return None
