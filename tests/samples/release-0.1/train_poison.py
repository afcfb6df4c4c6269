"""Train a Poison agent with PPO, and measure it against the scripted baselines.

python training/train_poison.py --players 5 --edition classic --minutes 10
"""

import typer

from potion_training.command import FolderFlags, print_results, train_from_flags
from potion_training.console import compile_notice, friendly
from potion_training.flags import GameFlags, with_flags
from potion_training.settings import Settings


@with_flags
def main(table: GameFlags, folder: FolderFlags, settings: Settings) -> None:
    """Train a Poison agent: by default for two minutes, by self-play, with four players."""
    with friendly(), compile_notice():
        print_results(train_from_flags("poison", table, folder, settings))


if __name__ == "__main__":
    typer.run(main)
