"""`potions eval`"""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from potion_agents.reports.console import compile_notice, friendly, say
from potion_cli.commands.arguments import AGENT_KINDS, AsJson, GameName, Jobs, MoveTimeout, Seed
from potion_envs.flags import GameFlags, given, with_flags

if TYPE_CHECKING:
    from potion_agents.arena.comparison import EvalTable

_HEADLINE = "greedy"  # as in `evaluate`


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
    move_timeout: MoveTimeout = None,
    as_json: AsJson = False,
    *,
    flags: GameFlags,
) -> None:
    """Measure one agent among others, in every seat in turn.

    A run or a policy file brings its own game options, which the flags override.
    """
    with friendly(), compile_notice():
        from potion_agents.arena.comparison import compare
        from potion_agents.arena.stopping import left_by

        def show(table: "EvalTable", interrupted: bool) -> None:
            if as_json:
                print(json.dumps(_as_data(table, against, interrupted), indent=2), flush=True)
            else:
                table.print()

        try:
            table = compare(
                agent,
                game,
                against[0] if against and len(against) == 1 else against or None,
                games=games,
                seed=seed,
                jobs=jobs,
                move_timeout=move_timeout,
                isolate=True,
                **given(flags),
            )
        except BaseException as stop:
            if finished := left_by(stop):
                show(finished, interrupted=True)
                say("These are the results of the games that were finished.")
            raise
        show(table, interrupted=False)


def _as_data(table: "EvalTable", against: list[str] | None, interrupted: bool) -> dict[str, Any]:
    rows = {name: asdict(result) for name, result in table.rows.items()}
    if table.alone:
        data = asdict(table.alone) | {"rows": rows}
    elif against:
        (data,) = rows.values()
    else:
        data = rows.get(_HEADLINE, {}) | {"rows": rows}
    return data | {"interrupted": True} if interrupted else data
