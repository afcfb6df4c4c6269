"""Command-line flags from dataclasses, shared by the training scripts and `potions`.

Nothing heavy is imported here, so that `--help` is quick.
"""

import inspect
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, fields, is_dataclass
from functools import wraps
from typing import Annotated, Any

import typer


def option(
    meaning: str,
    default: Any = None,
    *,
    flag: str | None = None,
    limits: tuple[float, float] | None = None,
) -> Any:
    return field(default=default, metadata={"meaning": meaning, "flag": flag, "limits": limits})


@dataclass(frozen=True)
class GameFlags:
    """Game"""

    players: int | None = option("Seats at the table.")
    edition: str | None = option("Poison: zaubertraenke or classic.")
    rounds: int | None = option("Poison: rounds in a match.")
    mode: str | None = option("Parks: base, solo, coop or draft.")
    cards: str | None = option("Parks: standard, hard or a card file.")
    challenge: str | None = option("Parks solo: the challenge that counts as the win.")


def given(flags: Any) -> dict[str, Any]:
    """The flags that were not left out."""
    return {name: value for name, value in asdict(flags).items() if value is not None}


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Turn each parameter that is a dataclass into a flag for each of its fields.

    The dataclass's docstring begins with the title of its panel in the help.
    """
    signature = inspect.signature(command)
    groups: dict[str, Any] = {
        n: p.annotation for n, p in signature.parameters.items() if is_dataclass(p.annotation)
    }
    parameters = [p for name, p in signature.parameters.items() if name not in groups]
    parameters += [_parameter(group, each) for group in groups.values() for each in fields(group)]

    @wraps(command)
    def run(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{each.name: values.pop(each.name) for each in fields(group)})
        command(**values)

    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _parameter(group: Any, each: Any) -> inspect.Parameter:
    flag = typer.Option(
        each.metadata["flag"] or f"--{each.name.replace('_', '-')}",
        help=each.metadata["meaning"],
        rich_help_panel=group.__doc__.splitlines()[0],
    )
    return inspect.Parameter(
        each.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=each.default,
        annotation=Annotated[each.type, flag],
    )
