"""Train a Parks & Potions agent with PPO, and measure it against the scripted baselines.

python training/train_parks.py --mode solo --challenge mad-scientist
"""

import typer

from potion_training.command import FolderFlags, print_results, train_from_flags
from potion_training.console import compile_notice, friendly
from potion_training.flags import GameFlags, with_flags
from potion_training.settings import Settings


@with_flags
def main(table: GameFlags, folder: FolderFlags, settings: Settings) -> None:
    """Train a Parks & Potions agent: by default for five minutes, in the base game for three."""
    with friendly(), compile_notice():
        print_results(train_from_flags("parks", table, folder, settings))


if __name__ == "__main__":
    typer.run(main)
