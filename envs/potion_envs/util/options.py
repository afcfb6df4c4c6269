"""Dataclass fields that say what they mean, from which flags and help are made."""

from dataclasses import Field, field
from typing import Any, get_args


def option(
    meaning: str,
    default: Any = None,
    *,
    flag: str | None = None,
    limits: tuple[float, float] | None = None,
) -> Any:
    return field(default=default, metadata={"meaning": meaning, "flag": flag, "limits": limits})


def kind_of(option: "Field[Any]") -> type:
    """What an option is where only a number, a switch or text can be given."""
    return next(
        (kind for kind in (bool, int) if kind in (option.type, *get_args(option.type))), str
    )
