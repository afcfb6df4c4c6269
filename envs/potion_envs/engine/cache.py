"""Numba's cache of compiled code, with a checksum at the end of each file and a key in each entry.

Numba trusts these files, so one that is cut or changed would crash every later run.
"""

import hashlib
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile

_CHECKSUM_BYTES = hashlib.sha256().digest_size


class CheckedCache(FunctionCache):
    """A damaged file, or another entry's, counts as missing, and is compiled and saved again."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        # Numba's key has a pickle of the closure, whose bytes differ from process to process.
        return sig, codegen.magic_tuple(), _identity(self._py_func)


def _identity(value: Any) -> Any:
    if isinstance(value, FunctionType):
        held = [cell.cell_contents for cell in value.__closure__ or ()], value.__defaults__
        return value.__module__, value.__qualname__, value.__code__.co_firstlineno, _identity(held)
    if isinstance(value, tuple | list):
        return type(value).__name__, tuple(map(_identity, value))
    if isinstance(value, np.ndarray | np.generic):  # whose repr is shortened and rounded
        return repr(value.dtype), value.shape, hashlib.sha256(value.tobytes()).digest()
    return repr(value)


class _CheckedFiles(IndexDataCacheFile):
    def save(self, key: Any, data: Any) -> None:
        super().save(key, ((self._version, key), data))

    def load(self, key: Any) -> Any:
        # Two processes that save at once may give one file's name to two entries.
        entry = super().load(key)
        return entry[1] if entry and entry[0] == (self._version, key) else None

    def _load_index(self) -> Any:
        return super()._load_index() if _is_intact(self._index_path) else {}

    def _load_data(self, name: str) -> Any:
        return super()._load_data(name) if _is_intact(self._data_path(name)) else None

    @contextmanager
    def _open_for_write(self, filepath: str) -> Iterator[io.BytesIO]:
        draft = io.BytesIO()
        yield draft
        with super()._open_for_write(filepath) as file:
            # The files are pickles, whose reader stops before the checksum.
            file.write(_with_checksum(draft.getvalue()))


def _with_checksum(content: bytes) -> bytes:
    return content + hashlib.sha256(content).digest()


def _is_intact(path: str) -> bool:
    try:
        stored = Path(path).read_bytes()
    except OSError:
        return False
    return stored == _with_checksum(stored[:-_CHECKSUM_BYTES])
