"""`potions export`"""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from potion_agents.reports.console import progress_bar, say
from potion_cli.commands.arguments import GAME_NAMES
from potion_envs.catalogue import game_names, make_game
from potion_envs.flags import GameFlags, given, with_flags
from potion_envs.util.checks import InputError
from potion_envs.util.extras import require
from potion_envs.util.files import write_atomically
from potion_envs.util.formats import has_format

if TYPE_CHECKING:
    from potion_agents.neural.policy import Policy
    from potion_envs.game import Game


@with_flags
def export_command(
    policy: Annotated[
        list[str],
        typer.Argument(
            metavar="AGENT...",
            help="A policy file, a run folder or a champion. --web takes several, "
            "the baselines and levels too, and NAME=AGENT.",
        ),
    ],
    onnx: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write an ONNX model here. FILE.json goes beside it."),
    ] = None,
    web: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write a folder that plays in a browser or in Node."),
    ] = None,
    game: Annotated[
        str | None, typer.Option(help=f"{GAME_NAMES}. --web and the champions need it.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace FILE, or an earlier export in DIR.")
    ] = False,
    *,
    flags: GameFlags,
) -> None:
    """Export a policy as ONNX, or agents and their game as WebAssembly.

    With --web, a run or a policy file brings its own game options, which the flags override.
    """
    if onnx is not None and web is None:
        if len(policy) > 1:
            raise InputError(f"--onnx takes one policy, not {len(policy)}")
        _export_onnx(policy[0], onnx.expanduser(), game, given(flags), force)
    elif web is not None and onnx is None:
        _export_web(policy, web.expanduser(), game, given(flags), force)
    else:
        raise InputError("give either --onnx FILE or --web DIR")


def _export_web(
    agents: list[str], folder: Path, game: str | None, options: dict[str, Any], force: bool
) -> None:
    if game is None:
        raise InputError(f"--web needs --game: {GAME_NAMES}")
    require("wasm", "ziglang")
    from potion_agents.web.folder import export_web

    with progress_bar("Exporting") as bar:
        kept = export_web(agents, game, options, folder, bar, force)
    for name in kept:
        say(f"Kept {folder / name}, as it was changed. Remove it to get a new one.")
    say(f"Wrote {folder}. Import its index.js, or serve the folder and open index.html.")


def _export_onnx(
    policy: str, target: Path, game: str | None, options: dict[str, Any], force: bool
) -> None:
    require("onnx", "onnx")
    from potion_agents.neural.onnx_export import onnx_model
    from potion_agents.neural.sidecar import FORMAT, sidecar

    _check_target(target, force)
    beside = target.with_name(f"{target.name}.json")
    if os.path.lexists(beside) and not has_format(beside, FORMAT):
        raise InputError(f"{beside} already exists, and no export wrote it: choose another name")
    found, rules = _find_policy(policy, game, options)
    model, facts = onnx_model(found).SerializeToString(), json.dumps(sidecar(found, rules))
    write_atomically(target, model)
    write_atomically(beside, facts)
    say(f"Wrote {target} and {beside.name}")


def _check_target(target: Path, force: bool) -> None:
    if target.is_dir():
        raise InputError(f"{target} is a folder: give a file, such as {target / 'policy.onnx'}")
    if not target.parent.is_dir():
        raise InputError(f"the folder {target.parent} does not exist")
    if os.path.lexists(target):
        if target.suffix.lower() != ".onnx":
            raise InputError(f"{target} already exists, and only an .onnx file is ever replaced")
        if not force:
            raise InputError(f"{target} already exists: choose another name, or add --force")


def _find_policy(
    name: str, game: str | None, options: dict[str, Any]
) -> "tuple[Policy, Game | None]":
    """The policy. For a champion, also the game that selected its weights."""
    from potion_agents.loading import BUILT_IN
    from potion_agents.neural.policy import load_policy
    from potion_agents.neural.trained import CHAMPION_FOLDERS, Champion

    if name in CHAMPION_FOLDERS:
        if game is None:
            raise InputError(f"{name} needs --game {' or --game '.join(game_names())}")
        rules = make_game(game, **options)
        return Champion(name, game).policy_for(rules), rules
    if name.partition(":")[0] in BUILT_IN:
        raise InputError(f"{name} has no network: export a policy file, a run folder or champion")
    if options:
        raise InputError(f"--{next(iter(options))} picks a champion, but {name} holds one policy")
    return load_policy(Path(name).expanduser(), game), None
