"""Dataclass fields that say what they mean, from which flags and help are made."""

from dataclasses import field
from typing import Any


def option(
    meaning: str,
    default: Any = None,
    *,
    flag: str | None = None,
    limits: tuple[float, float] | None = None,
) -> Any:
    return field(default=default, metadata={"meaning": meaning, "flag": flag, "limits": limits})
