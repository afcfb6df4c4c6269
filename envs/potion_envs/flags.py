"""Command-line flags from dataclasses, shared by the training scripts and `potions`.

Nothing heavy is imported here, so that `--help` is quick.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from typing import Annotated, Any

import typer

from potion_envs.catalogue import GAMES, name_of
from potion_envs.util.options import as_flags


def _every_games_help() -> dict[Any, str]:
    """Games that have an option of the same name share its flag. House rules go last."""
    first: dict[str, Any] = {}
    helps: dict[Any, str] = {}
    for env_id, listing in GAMES.items():
        for each in fields(listing.options):
            shared, game = first.setdefault(each.name, each), name_of(env_id).capitalize()
            helps[shared] = f"{helps.get(shared, '')} {game}: {each.metadata['meaning']}".strip()
    return dict(sorted(helps.items(), key=lambda pair: "house rule:" in pair[1]))


@dataclass(frozen=True)
class GameFlags(as_flags(_every_games_help())):  # type: ignore[misc]
    """Game"""


def given(flags: Any) -> dict[str, Any]:
    """The flags that were not left out."""
    return {name: value for name, value in vars(flags).items() if value is not None}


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
    name = each.name.replace("_", "-")
    flag = typer.Option(
        each.metadata["flag"] or f"--{name}" + f"/--no-{name}" * (each.type == bool | None),
        help=each.metadata["meaning"],
        rich_help_panel=group.__doc__.splitlines()[0],
    )
    return inspect.Parameter(
        each.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=each.default,
        annotation=Annotated[each.type, flag],
    )
