"""`potions benchmark`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from potion_agents.reports.console import compile_notice, friendly, progress_bar, say
from potion_cli.commands.arguments import (
    AGENT_KINDS,
    AsJson,
    Jobs,
    LoadTimeout,
    MoveTimeout,
    OnError,
)
from potion_envs.util.checks import InputError

if TYPE_CHECKING:
    from potion_agents.studies.benchmark.scorecard import Scorecard


def benchmark_command(
    agent: Annotated[str, typer.Argument(metavar="AGENT", help=f"{AGENT_KINDS}.")],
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
    move_timeout: MoveTimeout = None,
    load_timeout: LoadTimeout = 30,
    on_error: OnError = "stop",
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for the JSON and a plot.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score an agent on the frozen suite v1, where random is 0 and champion-v2 is 100."""
    with friendly(), compile_notice():
        from potion_agents import benchmark
        from potion_agents.arena.stopping import left_by

        def show(scorecard: "Scorecard") -> None:
            if as_json:
                print(scorecard.to_json(), flush=True)
            else:
                scorecard.print()

        names = [each.partition("=")[0] for each in task or []]
        own = dict(each.split("=", 1) for each in task or [] if "=" in each)
        if len(own) < sum("=" in each for each in task or []):
            raise InputError("--task gives one task two agents")
        try:
            with progress_bar("games") as bar:
                scorecard = benchmark(
                    agent,
                    tasks=names if len(names) > len(own) else None,
                    agents=own,
                    share=share,
                    jobs=jobs,
                    move_timeout=move_timeout,
                    isolate=True,
                    on_error=on_error,
                    load_timeout=load_timeout,
                    out=out,
                    on_progress=bar,
                )
        except BaseException as stop:
            if finished := left_by(stop):
                show(finished)
                say("These are the tasks that were finished.")
            raise
        show(scorecard)
