"""`potions eval`"""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from potion_agents.reports.console import compile_notice, friendly
from potion_cli.commands.arguments import AGENT_KINDS, AsJson, GameName, Jobs, Seed
from potion_envs.flags import GameFlags, given, with_flags

if TYPE_CHECKING:
    from potion_agents.arena.comparison import Comparison

_HEADLINE = "greedy"  # as in `evaluate`


@with_flags
def eval_command(
    game: GameName,
    agent: Annotated[str, typer.Argument(metavar="AGENT", help=f"{AGENT_KINDS}.")],
    against: Annotated[
        str | None,
        typer.Option(
            metavar="AGENT",
            help="The opponents, or the team-mates in co-op. By default, each scripted baseline.",
        ),
    ] = None,
    games: Annotated[int, typer.Option(help="Rounded up to whole rotations.")] = 1000,
    seed: Seed = 0,
    jobs: Jobs = 1,
    as_json: AsJson = False,
    *,
    flags: GameFlags,
) -> None:
    """Measure one agent among copies of another, in every seat in turn on the same deals.

    A run or a policy file brings its own game options, which the flags override.
    """
    with friendly(), compile_notice():
        from potion_agents.arena.comparison import compare

        comparison = compare(
            agent, game, against, games=games, seed=seed, jobs=jobs, **given(flags)
        )
        if as_json:
            print(json.dumps(_as_data(comparison, against), indent=2), flush=True)
        else:
            comparison.print()


def _as_data(comparison: "Comparison", against: str | None) -> dict[str, Any]:
    headline = _HEADLINE if against is None else next(iter(comparison.rows))
    data = asdict(comparison.alone or comparison.rows[headline])
    if against is None or comparison.alone:
        data["rows"] = {name: asdict(result) for name, result in comparison.rows.items()}
    return data
