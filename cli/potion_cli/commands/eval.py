"""`potions eval`"""

from pathlib import Path
from typing import Annotated

import typer

from potion_cli.commands.arguments import (
    AgentName,
    AsJson,
    BotFlags,
    GameName,
    Jobs,
    Records,
    Resume,
    Seed,
)
from potion_cli.commands.reporting import reporting
from potion_envs.flags import GameFlags, given, with_flags
from potion_envs.util.checks import InputError


@with_flags
def eval_command(
    game: GameName,
    agent: AgentName,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="AGENT",
            help="The opponents, or the team-mates in co-op: give it once, or once for each other "
            "seat. By default, each scripted baseline.",
        ),
    ] = None,
    games: Annotated[int, typer.Option(help="Rounded up to whole rotations.")] = 1000,
    seed: Seed = 0,
    jobs: Jobs = 1,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for JSON, CSV and a web page.")
    ] = None,
    resume: Resume = False,
    records: Records = False,
    as_json: AsJson = False,
    *,
    bots: BotFlags,
    flags: GameFlags,
) -> None:
    """Measure one agent among others, in every seat in turn.

    A run or a policy file brings its own game options, which the flags override.
    """
    from potion_agents.arena.comparison import EvalTable, compare
    from potion_agents.arena.running.executor import Executor
    from potion_agents.arena.storage.saving import claimed
    from potion_cli.index_page import save_index

    def save(table: EvalTable, folder: Path) -> None:
        table.save(folder)
        save_index(folder, table.report(), table.game, table.seed, table.line_ups)

    if records and out is None:
        raise InputError("--records needs --out, the folder to save them in")
    with claimed(out, resume), reporting(as_json, out, save) as report:
        table = compare(
            agent,
            game,
            against[0] if against and len(against) == 1 else against or None,
            games=games,
            seed=seed,
            executor=Executor(jobs, **vars(bots)),
            records=records,
            out=out,
            **given(flags),
        )
        report(table)
