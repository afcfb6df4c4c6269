"""The user's code in a run: the names that the run stores, and what they stand for."""

import os
import sys
from collections.abc import Mapping
from contextvars import ContextVar
from itertools import count
from operator import attrgetter
from pathlib import Path
from typing import Any

from potion_agents.bots.code import Code
from potion_agents.loading import label_of, runs_code
from potion_envs.util.checks import InputError
from potion_training.run.checksums import described
from potion_training.settings import AGENTS, CUSTOM, DEEP_SETS, MLP, RunSettings

_loading: ContextVar[str | None] = ContextVar("loading", default=None)


def name_of(kind: str, code: Any) -> str:
    """FILE.py:name or package.module:name. In brackets, a name that nothing can be imported by."""
    if isinstance(code, str | os.PathLike):
        module, _, attribute = os.fspath(code).rpartition(":")
        is_file = module.endswith(".py")
        return f"{Path(module).expanduser().absolute()}:{attribute}" if is_file else os.fspath(code)
    if not callable(code):
        raise InputError(f"{kind} must be a class, a function or FILE.py:name, not {code!r}")
    name = getattr(code, "__qualname__", type(code).__qualname__)
    home = sys.modules.get(getattr(code, "__module__", ""))
    file = getattr(home, "__file__", None)
    if home is None or file is None or not file.endswith(".py") or _found(home, name) is not code:
        return f"<{described(code)}>"
    in_package = home.__package__ and home.__name__ != "__main__"
    return f"{home.__name__ if in_package else Path(file).absolute()}:{name}"


def with_agents_named(options: Mapping[str, Any], objects: dict[str, Any]) -> dict[str, Any]:
    """The options with a name in brackets for each agent that is an object. `objects` gets them."""

    def name_for(agent: Any) -> Any:
        if agent is None or isinstance(agent, str | os.PathLike):
            return agent
        label = label_of(agent).strip("<>")
        names = (f"<{label} {n}>" if n > 1 else f"<{label}>" for n in count(1))
        return next(name for name in names if objects.setdefault(name, agent) is agent)

    return dict(options) | {
        kind: [*map(name_for, value)] if isinstance(value, list | tuple) else name_for(value)
        for kind in AGENTS
        if (value := options.get(kind)) is not None
    }


def listed(value: Any) -> list[Any]:
    """What a setting names, be it nothing, one thing or several, with paths as text."""
    values = value if isinstance(value, list | tuple) else [value] * (value is not None)
    return [os.fspath(each) if isinstance(each, os.PathLike) else each for each in values]


def is_code(kind: str, name: str) -> bool:
    """Whether it is an object, or may import anything. Built-in agents and policy files don't."""
    if kind in CUSTOM:
        return kind != "network" or name not in (DEEP_SETS, MLP)
    return name.startswith("<") or runs_code(name)


def code_in(settings: RunSettings) -> list[tuple[str, str]]:
    """Each setting that names code, with that name."""
    pairs = ((kind, name) for kind in CUSTOM + AGENTS for name in listed(getattr(settings, kind)))
    return [pair for pair in dict.fromkeys(pairs) if is_code(*pair)]


def load_custom(settings: RunSettings, given: Mapping[str, Any]) -> dict[str, Any]:
    """The user's network, shaping and loss: as they were given, or else imported by name.

    Agents that were given as objects are there too, under their names.
    """
    return {name: given[name] for _, name in code_in(settings) if name in given} | {
        kind: given[kind] if callable(given.get(kind)) else _load(kind, name)
        for kind, name in code_in(settings)
        if kind in CUSTOM
    }


def refuse_while_loading() -> None:
    if (file := _loading.get()) is not None:
        raise InputError(
            f'{file} trains when it is imported: put that under `if __name__ == "__main__":`'
        )


def _load(kind: str, name: str) -> Any:
    module, _, attribute = name.rpartition(":")
    if not module or not attribute or name.startswith("<"):
        built_in = f"{DEEP_SETS}, {MLP}, " * (kind == "network")
        raise InputError(
            f"{kind} must be {built_in}FILE.py:name or package.module:name; not {name!r}"
        )
    token = _loading.set(module)
    try:
        code = Code(module, attribute, f"the {kind}'s file").load()
    finally:
        _loading.reset(token)
    if not callable(code):
        raise InputError(f"the {kind} {name} is neither a class nor a function")
    return code


def _found(module: Any, name: str) -> Any:
    try:
        return attrgetter(name)(module)
    except AttributeError:
        return None
