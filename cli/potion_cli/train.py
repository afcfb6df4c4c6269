"""`potions train`"""

from typing import Annotated

import typer

from potion_training.command import FolderFlags, print_results, train_from_flags
from potion_training.console import compile_notice, friendly
from potion_training.flags import GameFlags, with_flags
from potion_training.settings import Settings


@with_flags
def train_command(
    game: Annotated[str | None, typer.Argument(metavar="GAME", help="poison or parks.")] = None,
    *,
    table: GameFlags,
    folder: FolderFlags,
    settings: Settings,
) -> None:
    """Train an agent with PPO, and measure it against the scripted baselines."""
    with friendly(), compile_notice():
        print_results(train_from_flags(game, table, folder, settings))
