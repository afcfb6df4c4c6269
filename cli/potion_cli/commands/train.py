"""`potions train`"""

from typing import Annotated

import typer

from potion_cli.commands.arguments import GAME_NAMES
from potion_envs.flags import GameFlags, with_flags
from potion_training.command import FolderFlags, print_results, train_from_flags
from potion_training.settings import Settings


@with_flags
def train_command(
    game: Annotated[str | None, typer.Argument(metavar="GAME", help=f"{GAME_NAMES}.")] = None,
    *,
    options: GameFlags,
    folder: FolderFlags,
    settings: Settings,
) -> None:
    """Train an agent with PPO, and measure it against the scripted baselines and its opponents."""
    print_results(train_from_flags(game, options, folder, settings), bots=settings.against)
