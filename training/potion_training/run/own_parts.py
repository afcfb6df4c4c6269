"""The user's own network, shaping and loss: the names that a run stores, and back again."""

import os
import re
import sys
import zlib
from collections.abc import Mapping
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from inspect import isfunction
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
from torch import Tensor

from potion_agents.bots.code import load_code
from potion_envs.util.checks import InputError
from potion_training.settings import DEEP_SETS, MLP, RunSettings

PARTS = ("network", "shaping", "loss")
_LONGEST, _DEEPEST = 40, 2  # of the description of a part that is in no file
_ADDRESS = re.compile(r' at 0x\w+(, file ".*?", line \d+)?')
_loading: ContextVar[str | None] = ContextVar("loading", default=None)


def name_of(kind: str, part: Any) -> str:
    """FILE.py:name or package.module:name. In brackets, a name that nothing can be imported by."""
    if isinstance(part, str | os.PathLike):
        module, _, attribute = os.fspath(part).rpartition(":")
        is_file = module.endswith(".py")
        return f"{Path(module).expanduser().absolute()}:{attribute}" if is_file else os.fspath(part)
    if not callable(part):
        raise InputError(f"{kind} must be a class, a function or FILE.py:name, not {part!r}")
    name = getattr(part, "__qualname__", type(part).__qualname__)
    home = sys.modules.get(getattr(part, "__module__", ""))
    file = getattr(home, "__file__", None)
    if home is None or file is None or not file.endswith(".py") or _found(home, name) is not part:
        return f"<{_described(part)}>"
    in_package = home.__package__ and home.__name__ != "__main__"
    return f"{home.__name__ if in_package else Path(file).absolute()}:{name}"


def _described(value: Any, depth: int = 0) -> str:
    """With its code and the values that it holds, so that `compare` can tell two parts apart."""
    if not callable(value) or depth > _DEEPEST:
        return _text(value.tolist() if isinstance(value, np.ndarray | Tensor) else value, _LONGEST)
    if isinstance(value, type):
        methods = [_described(each, depth + 1) for each in vars(value).values() if isfunction(each)]
        return value.__name__ + _checksum(methods)
    held: dict[Any, Any]
    if isinstance(value, partial):
        name, held = _described(value.func, depth), dict(enumerate(value.args)) | value.keywords
    elif isfunction(value):
        code = value.__code__
        name = value.__name__ + _checksum((code.co_code, code.co_consts, code.co_names))
        used = {n: value.__globals__.get(n) for n in code.co_names}
        held = {n: each for n, each in used.items() if isinstance(each, int | float)}
        held |= dict(enumerate(value.__defaults__ or ())) | (value.__kwdefaults__ or {})
        for variable, cell in zip(code.co_freevars, value.__closure__ or (), strict=True):
            with suppress(ValueError):  # it has no value yet
                held[variable] = cell.cell_contents
    else:  # an instance, or its method
        attributes = getattr(getattr(value, "__self__", value), "__dict__", {})
        name, held = _text(value, _LONGEST), {n: attributes[n] for n in attributes if n[0] != "_"}
    values = ", ".join(f"{n}={_described(each, depth + 1)}" for n, each in held.items())
    return f"{name}({values})" if values else name


def _checksum(value: Any) -> str:
    return f"#{zlib.crc32(_text(value).encode()):08x}"


def _text(value: Any, longest: int = sys.maxsize) -> str:
    """Its repr without addresses. A long one is cut, and ends in its checksum."""
    text = " ".join(_ADDRESS.sub("", repr(value)).split())
    return text if len(text) <= longest else text[:longest] + _checksum(text)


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
        raise InputError(
            f'{file} trains when it is imported: put that under `if __name__ == "__main__":`'
        )


def _load(kind: str, name: str) -> Any:
    if name.startswith("<"):
        raise InputError(f"the run's {kind}, {name}, is in no file: pass it again, as {kind}=")
    module, _, attribute = name.rpartition(":")
    if not module or not attribute:
        built_in = f"{DEEP_SETS}, {MLP}, " * (kind == "network")
        raise InputError(
            f"{kind} must be {built_in}FILE.py:name or package.module:name; not {name!r}"
        )
    token = _loading.set(module)
    try:
        part = load_code(module, attribute, f"the {kind}'s file")[0]
    finally:
        _loading.reset(token)
    if not callable(part):
        raise InputError(f"the {kind} {name} is neither a class nor a function")
    return part


def _found(module: Any, name: str) -> Any:
    try:
        return attrgetter(name)(module)
    except AttributeError:
        return None
