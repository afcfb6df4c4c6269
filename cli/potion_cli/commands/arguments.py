"""The arguments that several commands share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from potion_agents.arena.stopping import LOAD_TIMEOUT
from potion_envs.catalogue import game_names
from potion_envs.util.options import option

GAME_NAMES = " or ".join(game_names())

AGENT_KINDS = (
    "random, greedy, heuristic, search, search:BUDGET, easy, medium, hard, champion, champion-v1, "
    "champion-v2, champion-v3, master, master:BUDGET, master:RUN, a policy or ONNX file, "
    "a run folder, my_bot.py:choose, package.module:name, exec:COMMAND, mix:AGENT=WEIGHT,... or "
    "TRAINED@0.5"
)

GameName = Annotated[str, typer.Argument(metavar="GAME", help=f"{GAME_NAMES}.")]
AgentName = Annotated[str, typer.Argument(metavar="AGENT", help=f"{AGENT_KINDS}.")]
RecordFile = Annotated[Path, typer.Argument(metavar="RECORD", help="A saved game.")]
PlotFolder = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A new folder for the JSON and a plot.")
]
Seed = Annotated[int, typer.Option(help="The same seed gives the same games.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the results as JSON.")]
Records = Annotated[
    bool, typer.Option("--records", help="Also save each game under --out, to replay.")
]
Resume = Annotated[
    bool, typer.Option("--resume", help="Finish the run in --out. Give the same command again.")
]
Jobs = Annotated[int, typer.Option(help="Local processes to play in. The results stay the same.")]


@dataclass(frozen=True)
class BotFlags:
    """Your own bots"""

    move_timeout: float | None = option("The seconds that a bot has for each move.")
    load_timeout: float = option("The seconds that a bot has to load.", LOAD_TIMEOUT)
    on_error: str = option(
        "When a bot raises, plays an illegal move, times out or ends its process: "
        "stop, or random to count the fault and play a random move for it.",
        "stop",
    )
    concurrency: int = option("How many calls of an async or exec: bot may overlap.", 1)
