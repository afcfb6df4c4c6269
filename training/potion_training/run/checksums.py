"""Checksums of code, values and files that are the same in every process."""

import hashlib
import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import is_dataclass
from functools import partial
from inspect import isclass, iscode, isfunction, ismethod, ismodule
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from torch import Tensor, nn

from potion_agents.bots.code import is_library

_LONGEST = 40  # of a value in a description
_DEEPEST = 5  # code and values may hold themselves
_ADDRESS = re.compile(r" at 0x\w+")


def checksum(value: Any, depth: int = 0) -> str:
    return f"#{zlib.crc32(_text(value, depth).encode()):08x}"


def files_checksum(files: Iterable[Path]) -> str:
    """Of what they hold, wherever they are."""
    digests = []
    for file in filter(Path.is_file, files):
        with file.open("rb") as stream:
            digests.append(hashlib.file_digest(stream, "sha256").hexdigest())
    return checksum(sorted(digests))


def code_checksum(code: Any) -> str:
    """Of the values that it holds, its file, and the user's files which that imports."""
    files: set[Path] = set()
    waiting = [code]
    while waiting:
        each = waiting.pop()
        if isfunction(each) or ismodule(each):
            names = each.__globals__ if isfunction(each) else vars(each)
            file = Path(names.get("__file__") or __file__)
            if file not in files and not is_library(file):
                files.add(file)
                waiting += names.values()
        else:
            waiting += _methods(each if isclass(each) else type(each))
    return checksum([described(code), files_checksum(files)])


def described(code: Any, depth: int = 0) -> str:
    """Its name, a checksum of its instructions, and the values that it holds."""
    held: dict[Any, Any] = {}
    if isclass(code):
        name = code.__name__ + checksum(_methods(code), depth)
    elif ismethod(code):
        name = f"{_text(code.__self__, depth + 1)}.{code.__name__}"
    elif isinstance(code, partial):
        name, held = described(code.func, depth), dict(enumerate(code.args)) | code.keywords
    elif isfunction(code):
        used = {n: code.__globals__.get(n) for n in code.__code__.co_names}
        held = {n: each for n, each in used.items() if isinstance(each, int | float)}
        held |= dict(enumerate(code.__defaults__ or ())) | (code.__kwdefaults__ or {})
        for variable, cell in zip(code.__code__.co_freevars, code.__closure__ or (), strict=True):
            with suppress(ValueError):  # it has no value yet
                held[variable] = cell.cell_contents
        is_users = not is_library(Path(code.__code__.co_filename))
        name = code.__name__ + checksum([code.__code__, used] * is_users, depth)
    else:
        name = getattr(code, "__name__", None) or described(type(code), depth)
        held = {n: each for n, each in getattr(code, "__dict__", {}).items() if n[0] != "_"}
        if isinstance(code, nn.Module):  # a network's own first weights count as its seed
            held |= {"layers": repr(code), "weights": code.state_dict() if depth else None}
    texts = {n: _text(each, depth + 1) for n, each in held.items()}
    values = ", ".join(f"{n}={t if len(t) <= _LONGEST else checksum(t)}" for n, t in texts.items())
    return f"{name}({values})" if values else name


def _methods(owner: type) -> list[Any]:
    """Those that the user wrote."""
    functions = (each for base in owner.__mro__ for each in vars(base).values() if isfunction(each))
    files = ((each, each.__code__.co_filename) for each in functions)
    return [each for each, file in files if not (is_library(Path(file)) or "<frozen" in file)]


def _text(value: Any, depth: int) -> str:
    """Like repr, but whole, without addresses, and with sets in order."""
    inner = partial(_text, depth=depth + 1)
    if depth > 2 * _DEEPEST or (depth > _DEEPEST and callable(value)):
        return "..."
    if ismodule(value):
        return value.__name__
    if iscode(value):
        return inner((value.co_code, value.co_consts, value.co_names))
    if isinstance(value, np.ndarray | Tensor):
        return repr(value.tolist())
    if isinstance(value, set | frozenset):
        return f"{{{', '.join(sorted(map(inner, value)))}}}"
    if isinstance(value, dict):  # one that was filled from a set is in the set's order
        return f"{{{', '.join(sorted(f'{inner(k)}: {inner(v)}' for k, v in value.items()))}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(inner, value))}]"
    is_plain = isinstance(value, SimpleNamespace) or _ADDRESS.search(repr(value))
    if callable(value) or (hasattr(value, "__dict__") and (is_plain or is_dataclass(value))):
        return described(value, depth)
    return _ADDRESS.sub("", repr(value))
