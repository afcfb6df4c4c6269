"""One definition for a struct: a Protocol class types it, and `dtype_of` lays it out."""

from typing import Annotated, Any, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
View = dict[str, Any]  # all that one seat knows, as plain JSON data

Flag = Annotated[bool, np.bool_]
Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int64 = Annotated[int, np.int64]


def dtype_of(struct: type) -> np.dtype[np.void]:
    """Fields are other structs, `Annotated[T, type]`, or `Annotated[T, type, *shape]`."""
    fields = []
    for name, hint in get_type_hints(struct, include_extras=True).items():
        _, element, *shape = get_args(hint) or (None, hint)
        dtype = element if issubclass(element, np.generic) else dtype_of(element)
        fields.append((name, dtype, tuple(shape)))
    return np.dtype(fields, align=True)
