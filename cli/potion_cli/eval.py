"""`potions eval`"""

from typing import Annotated

import typer

from potion_cli.arguments import AGENT_KINDS, GameName
from potion_training.console import compile_notice, friendly, print_baseline_table
from potion_training.flags import GameFlags, given, with_flags


@with_flags
def eval_command(
    game: GameName,
    agent: Annotated[str, typer.Argument(metavar="AGENT", help=f"{AGENT_KINDS}.")],
    *,
    flags: GameFlags,
) -> None:
    """Measure one agent among copies of another, in every seat in turn on the same deals."""
    with friendly(), compile_notice():
        print_baseline_table(agent, game, **given(flags))
