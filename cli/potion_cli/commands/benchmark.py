"""`potions benchmark`"""

from typing import Annotated

import typer

from potion_agents.reports.console import progress_bar
from potion_cli.commands.arguments import AGENT_KINDS, AsJson, BotFlags, Jobs, PlotFolder, Resume
from potion_cli.commands.reporting import reporting, show
from potion_envs.flags import with_flags
from potion_envs.util.checks import InputError


@with_flags
def benchmark_command(
    agents: Annotated[list[str], typer.Argument(metavar="AGENT...", help=f"{AGENT_KINDS}.")],
    task: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME[=AGENT]",
            help="NAME plays only the tasks that are named; NAME=AGENT gives one its own agent. "
            "May be repeated.",
        ),
    ] = None,
    share: Annotated[
        float, typer.Option(help="For a slow agent: play only this share of each task's deals.")
    ] = 1.0,
    jobs: Jobs = 1,
    out: PlotFolder = None,
    resume: Resume = False,
    as_json: AsJson = False,
    *,
    bots: BotFlags,
) -> None:
    """Score an agent on the frozen suite v1, where random is 0 and champion-v2 is 100.

    Given several agents, each task goes to the first one that can play it.
    """
    from potion_agents import benchmark

    names = [each.partition("=")[0] for each in task or []]
    own = dict(each.split("=", 1) for each in task or [] if "=" in each)
    if len(own) < sum("=" in each for each in task or []):
        raise InputError("--task gives one task two agents")
    with reporting(as_json, out), progress_bar("games") as bar:
        scorecard = benchmark(
            agents,
            tasks=names if len(names) > len(own) else None,
            agents=own,
            share=share,
            jobs=jobs,
            out=out,
            resume=resume,
            on_progress=bar,
            **vars(bots),
        )
    show(scorecard, as_json)
