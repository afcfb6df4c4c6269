"""Dataclass fields that say what they mean, from which flags and help are made."""

from collections.abc import Mapping, Sequence
from dataclasses import Field, field, make_dataclass
from typing import Any, get_args


def option(
    meaning: str,
    default: Any = None,
    *,
    flag: str | None = None,
    limits: tuple[float, float] | None = None,
) -> Any:
    return field(default=default, metadata={"meaning": meaning, "flag": flag, "limits": limits})


def kind_of(option: "Field[Any]") -> Any:
    """An option's type as a flag: a switch, a number, text or a list of texts."""
    if option.type == Sequence[str]:
        return list[str]
    kinds = (option.type, *get_args(option.type))
    return next((kind for kind in (bool, int, float) if kind in kinds), str)


def as_flags(helps: Mapping["Field[Any]", str]) -> Any:
    """A dataclass of these options with this help, in which None stands for one left out."""
    flags = [
        (each.name, kind_of(each) | None, option(text, flag=each.metadata["flag"]))
        for each, text in helps.items()
    ]
    return make_dataclass("Flags", flags, frozen=True)
