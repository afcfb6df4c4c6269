"""How code is compiled: `jit` for the rules, `kernel` for the entry points that Python calls."""

import hashlib
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

from potion_envs.engine.cache import CheckedCache
from potion_envs.engine.linking import (
    CalleeCompiler,
    InlineCompiler,
    KernelCompiler,
    UnaliasedCompiler,
)
from potion_envs.util.checks import InputError

if numba.config.DISABLE_JIT:
    raise InputError("Potion Zoo's games run only as compiled code: unset NUMBA_DISABLE_JIT")

Function = TypeVar("Function", bound=Callable[..., Any])

# Without the runtime nothing can be allocated, and nothing pays for reference counts.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_IMPORT = re.compile(rb"^(?:from (\S+) )?import (\([^)]*\)|.*)", re.MULTILINE)

# Numba's int() keeps a narrow field's type, and a function is compiled again for each type.
wide = cast(Callable[[Any], int], np.int64)


def jit(function: Function) -> Function:
    """Let compiled code call a function. It is compiled with the first kernel that does."""
    return cast(Function, register_jitable(pipeline_class=CalleeCompiler, **_OPTIONS)(function))


def inline(function: Function) -> Function:
    """Like `jit`, for a small function that is always expanded where it is called."""
    return cast(Function, register_jitable(pipeline_class=InlineCompiler, **_OPTIONS)(function))


def unaliased(function: Function) -> Function:
    """Like `jit`, for arguments that share no memory, so loads can be reused after stores."""
    return cast(Function, register_jitable(pipeline_class=UnaliasedCompiler, **_OPTIONS)(function))


def kernel(function: Function) -> Function:
    """Compile a function on its first call from Python, and keep the result on disk."""
    # Numba sees edits only in the function's own file, so put a hash in the cached name.
    function.__qualname__ += "_" + fingerprint(function)
    dispatcher = numba.njit(nogil=True, pipeline_class=KernelCompiler, **_OPTIONS)(function)
    with suppress(RuntimeError):  # no cache folder is writable
        dispatcher._cache = CheckedCache(function)
    return cast(Function, dispatcher)


def compile_unlinked(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Numba's result for these types, without machine code: for linking for another processor."""
    build = numba.njit(
        [arguments], pipeline_class=CalleeCompiler, no_cpython_wrapper=True, **_OPTIONS
    )
    return build(function).overloads[arguments]


def fingerprint(function: Callable[..., Any]) -> str:
    """A hash of the function's module, the modules it closes over, and all that they import."""
    digest = hashlib.sha256(f"bounds checks: {numba.config.BOUNDSCHECK}".encode())
    waiting, seen = list(_home_modules(function)), set()
    while waiting:
        module = waiting.pop()
        if module not in seen:
            seen.add(module)
            source, imported = _read_module(module)
            digest.update(source)
            waiting += imported
    return digest.hexdigest()[:16]


def _home_modules(function: Callable[..., Any]) -> Iterator[str]:
    yield function.__module__
    for cell in function.__closure__ or ():
        if isinstance(cell.cell_contents, FunctionType):
            yield from _home_modules(cell.cell_contents)


@cache
def _read_module(module: str) -> tuple[bytes, list[str]]:
    """A module's source, and the names that it may import from its package or from ours."""
    package, *parts = module.split(".")
    root = getattr(sys.modules.get(package), "__file__", None)
    if root is None:
        return b"", []
    path = Path(root).parent.joinpath(*parts)
    file = path.with_suffix(".py") if parts else Path(root)
    parent = module.rpartition(".")[0]
    if not file.is_file():
        file, parent = path / "__init__.py", module
    if not file.is_file():
        return b"", []
    source = file.read_bytes()
    imported = []
    for origin, names in _IMPORT.findall(source):
        base = resolve_name(origin.decode(), parent) + "." if origin else ""
        imported += [base + name for name in re.findall(r"[\w.]+", names.decode())]
        imported.append(base.rstrip("."))
    # A top-level __init__ imports every game, which would tie each game's cache to the others'.
    return source, [name for name in imported if name.startswith((f"{package}.", "potion_envs."))]
