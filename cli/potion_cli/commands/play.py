"""`potions play`"""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from potion_agents.reports.console import compile_notice, friendly
from potion_cli.commands.arguments import AGENT_KINDS, GameName
from potion_envs.flags import GameFlags, given, with_flags

_DEFAULT_AGENT = "champion"


@with_flags
def play_command(
    game: GameName,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="AGENT",
            help=f"The opponents, or the team-mates in co-op: {AGENT_KINDS}. "
            f"Repeat it to seat several. By default, {_DEFAULT_AGENT}.",
        ),
    ] = None,
    hint: Annotated[str, typer.Option(metavar="AGENT", help="Who gives hints.")] = "master",
    seat: Annotated[int, typer.Option(help="Where you sit, counting from 0.")] = 0,
    seed: Annotated[
        int | None, typer.Option(help="The same seed deals the same game. By default, a new one.")
    ] = None,
    save: Annotated[
        Path | None,
        typer.Option(metavar="RECORD", help="A new file for the game, saved after every move."),
    ] = None,
    web: Annotated[bool, typer.Option("--web", help="Play in the browser.")] = False,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port for --web. 0 takes a free one.")
    ] = 0,
    *,
    flags: GameFlags,
) -> None:
    """Play a game against agents, in the terminal or the browser."""
    with friendly(), compile_notice(), ExitStack() as stack:
        from potion_cli.table.session import Session
        from potion_cli.table.terminal import play_in_terminal, prepare_input, show
        from potion_envs.catalogue import make_game
        from potion_envs.util.extras import require

        prepare_input()
        rules = make_game(game, **given(flags))
        if web:
            require("web", "starlette", "uvicorn")
            from potion_cli.table.web import listen, play_in_browser

            listener = stack.enter_context(listen(port))
        agents = against or [_DEFAULT_AGENT]
        session = Session(rules, agents, adviser=hint, seat=seat, seed=seed, save_to=save)
        try:
            if web:
                play_in_browser(session, listener)
            else:
                play_in_terminal(session)
        finally:
            saved = f" The game is saved in {save}" if save else ""
            show("", f"The seed was {session.seed}.{saved}")
