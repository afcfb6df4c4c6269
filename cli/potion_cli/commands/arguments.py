"""The arguments that several commands share."""

from typing import Annotated

import typer

from potion_envs.catalogue import game_names

GAME_NAMES = " or ".join(game_names())

AGENT_KINDS = (
    "random, greedy, heuristic, search, search:BUDGET, easy, medium, hard, champion, champion-v1, "
    "master, master:BUDGET, master:RUN, a policy or ONNX file, a run folder, "
    "my_bot.py:choose or package.module:name"
)

GameName = Annotated[str, typer.Argument(metavar="GAME", help=f"{GAME_NAMES}.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same games.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the results as JSON.")]
MoveTimeout = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="A time limit for each move of your own bots."),
]
LoadTimeout = Annotated[
    float, typer.Option(metavar="SECONDS", help="A time limit for loading each of your own bots.")
]
OnError = Annotated[
    str,
    typer.Option(
        metavar="stop|random",
        help="When a bot raises, plays an illegal move, times out or ends its process: "
        "stop the run, or count the fault and play a random move for it.",
    ),
]
Records = Annotated[
    bool, typer.Option("--records", help="Also save each game under --out, to replay.")
]
Jobs = Annotated[int, typer.Option(help="Local processes to play in. The results stay the same.")]
