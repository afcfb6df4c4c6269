"""`potions export`"""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from potion_agents.reports.console import friendly, say
from potion_cli.commands.arguments import GAME_NAMES
from potion_envs.flags import GameFlags, given, with_flags

if TYPE_CHECKING:
    from potion_agents.neural.policy import Policy


@with_flags
def export_command(
    policy: Annotated[
        str, typer.Argument(metavar="POLICY", help="A policy file, a run folder or champion.")
    ],
    onnx: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the model.")],
    game: Annotated[str | None, typer.Option(help=f"{GAME_NAMES}. Only champion needs it.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
    *,
    flags: GameFlags,
) -> None:
    """Write a trained policy as an ONNX model, for apps in other languages."""
    with friendly():
        from potion_envs.util.extras import require

        require("onnx", "onnx")
        from potion_agents.neural.onnx_export import onnx_model
        from potion_envs.util.files import write_atomically

        target = onnx.expanduser()
        _check_target(target, force)
        found = _find_policy(policy, game, given(flags))
        write_atomically(target, onnx_model(found).SerializeToString())
        say(f"Wrote {target}")


def _check_target(target: Path, force: bool) -> None:
    if target.is_dir():
        raise ValueError(f"{target} is a folder: give a file, such as {target / 'policy.onnx'}")
    if not target.parent.is_dir():
        raise ValueError(f"the folder {target.parent} does not exist")
    if os.path.lexists(target):
        if target.suffix.lower() != ".onnx":
            raise ValueError(f"{target} already exists, and only an .onnx file is ever replaced")
        if not force:
            raise ValueError(f"{target} already exists: choose another name, or add --force")


def _find_policy(name: str, game: str | None, options: dict[str, Any]) -> "Policy":
    from potion_agents.loading import BUILT_IN
    from potion_agents.neural.policy import load_policy
    from potion_agents.neural.trained import CHAMPION_FOLDERS, Champion
    from potion_envs.catalogue import game_names, make_game

    if name in CHAMPION_FOLDERS:
        if game is None:
            raise ValueError(f"{name} needs --game {' or --game '.join(game_names())}")
        return Champion(name, game).policy_for(make_game(game, **options))
    if name.partition(":")[0] in BUILT_IN:
        raise ValueError(f"{name} has no network: export a policy file, a run folder or champion")
    if options:
        raise ValueError(f"--{next(iter(options))} picks a champion, but {name} holds one policy")
    return load_policy(Path(name).expanduser(), game)
