"""One definition for a struct: a Protocol class types it, and `dtype_of` lays it out."""

import struct
from collections import namedtuple
from collections.abc import Callable
from operator import itemgetter
from typing import Annotated, Any, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
View = dict[str, Any]  # all that one seat knows, as plain JSON data

Flag = Annotated[bool, np.bool_]
Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int64 = Annotated[int, np.int64]
_CODES = {"bool": "?", "int8": "b", "uint8": "B", "int16": "h", "int32": "i", "int64": "q"}


def dtype_of(protocol: type) -> np.dtype[np.void]:
    """Fields are other structs, `Annotated[T, type]`, or `Annotated[T, type, *shape]`."""
    fields = []
    for name, hint in get_type_hints(protocol, include_extras=True).items():
        _, element, *shape = get_args(hint) or (None, hint)
        dtype = element if issubclass(element, np.generic) else dtype_of(element)
        fields.append((name, dtype, tuple(shape)))
    return np.dtype(fields, align=True)


def reader_of(dtype: np.dtype[np.void], *, raw: tuple[str, ...] = ()) -> Callable[..., Any]:
    """From a struct's bytes to its fields as attributes, many times faster than numpy reads them.

    An array becomes a flat tuple, unless it is named in `raw`. Those and inner structs stay bytes.
    """
    fields = sorted((dtype.fields or {}).items(), key=lambda each: each[1][1])
    codes, end, count = "=", 0, 0
    places: list[int | slice] = []
    for name, (kind, offset, *_) in fields:
        codes, end = f"{codes}{offset - end}x", offset + kind.itemsize
        as_bytes = name in raw or kind.base.names is not None
        size = 1 if as_bytes else kind.itemsize // kind.base.itemsize
        codes += f"{kind.itemsize}s" if as_bytes else f"{size}{_CODES[kind.base.name]}"
        places.append(slice(count, count + size) if kind.shape and not as_bytes else count)
        count += size
    unpack, pick = struct.Struct(codes).unpack_from, itemgetter(*places)
    named = namedtuple("Fields", [name for name, _ in fields])  # type: ignore[misc]
    return lambda data, offset=0: tuple.__new__(named, pick(unpack(data, offset)))
