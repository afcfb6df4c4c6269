"""What the readers of our stored files share."""

import json
import reprlib
from contextlib import suppress
from typing import Any

from potion_envs.util.checks import InputError
from potion_envs.util.files import StrPath, read_limited

_MAX_BYTES = 2**24


def check_version(found: Any, newest: int, name: object = "it") -> None:
    if found not in range(1, newest + 1):
        raise InputError(
            f"{name} has format version {reprlib.repr(found)}, "
            f"and this release of Potion Zoo reads versions 1 to {newest}"
        )


def has_format(file: StrPath, kind: str) -> bool:
    """Whether this is a JSON file of ours, which may be replaced."""
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        return json.loads(read_limited(file, _MAX_BYTES, "the file"))["format"] == kind
    return False
