"""`potions eval`"""

from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from potion_agents.reports.console import compile_notice, friendly, say
from potion_cli.commands.arguments import (
    AGENT_KINDS,
    AsJson,
    BotFlags,
    GameName,
    Jobs,
    Records,
    Seed,
)
from potion_cli.commands.reporting import if_stopped, show
from potion_envs.flags import GameFlags, given, with_flags
from potion_envs.util.checks import InputError

if TYPE_CHECKING:
    from potion_agents.arena.comparison import EvalTable


@with_flags
def eval_command(
    game: GameName,
    agent: Annotated[str, typer.Argument(metavar="AGENT", help=f"{AGENT_KINDS}.")],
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
    records: Records = False,
    as_json: AsJson = False,
    *,
    bots: BotFlags,
    flags: GameFlags,
) -> None:
    """Measure one agent among others, in every seat in turn.

    A run or a policy file brings its own game options, which the flags override.
    """
    with friendly(), compile_notice():
        from potion_agents.arena.comparison import compare
        from potion_agents.arena.storage.saving import claimed

        if records and out is None:
            raise InputError("--records needs --out, the folder to save them in")
        report = partial(_report, as_json=as_json, out=out)
        with nullcontext() if out is None else claimed(out):
            with if_stopped(report):
                table = compare(
                    agent,
                    game,
                    against[0] if against and len(against) == 1 else against or None,
                    games=games,
                    seed=seed,
                    jobs=jobs,
                    isolate=True,
                    records=records,
                    **vars(bots) | given(flags),
                )
            report(table)


def _report(table: "EvalTable", as_json: bool, out: Path | None) -> None:
    from potion_cli.index_page import save_index

    # Neither a closed pipe nor a full disk may lose the other copy.
    try:
        show(table, as_json)
    finally:
        if out is not None:
            table.save(out)
            save_index(out, table.report(), table.game, table.line_ups)
            say(f"Saved in {out}")
