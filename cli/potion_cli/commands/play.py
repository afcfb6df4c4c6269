"""`potions play`"""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from potion_agents.reports.console import FAILED
from potion_cli.commands.arguments import AGENT_KINDS, GAME_NAMES
from potion_envs.catalogue import make_game
from potion_envs.flags import GameFlags, given, with_flags
from potion_envs.util.checks import InputError
from potion_envs.util.extras import require

_DEFAULT_AGENT = "champion"


@with_flags
def play_command(
    game: Annotated[
        str | None, typer.Argument(metavar="GAME", help=f"{GAME_NAMES}. --resume needs none.")
    ] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="AGENT",
            help=f"The opponents, or the team-mates in co-op: {AGENT_KINDS}. "
            f"Repeat it to seat several. By default, {_DEFAULT_AGENT}.",
        ),
    ] = None,
    hint: Annotated[str, typer.Option(metavar="AGENT", help="Who gives hints.")] = "master",
    seat: Annotated[
        int | None, typer.Option(help="Where you sit, counting from 0. By default, 0.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(help="The same seed deals the same game. By default, a new one.")
    ] = None,
    save: Annotated[
        Path | None,
        typer.Option(metavar="RECORD", help="A new file for the game, saved after every move."),
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="RECORD", help="Go on with a saved game.")
    ] = None,
    web: Annotated[bool, typer.Option("--web", help="Play in the browser.")] = False,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port for --web. 0 takes a free one.")
    ] = 0,
    *,
    flags: GameFlags,
) -> None:
    """Play a game against agents, in the terminal or the browser."""
    from potion_cli.table.session import Session
    from potion_cli.table.sessions import Sessions, resumed
    from potion_cli.table.terminal import end_session, play_in_terminal, prepare_input

    prepare_input()
    with ExitStack() as stack:
        if web:
            require("web", "starlette", "uvicorn")
            from potion_cli.serving import listen
            from potion_cli.table.web import play_in_browser

            listener = stack.enter_context(listen(port))
        if resume is not None:
            if settled := list(given(flags)) + ["seed"] * (seed is not None):
                raise InputError(f"--{settled[0]} cannot change a saved game: leave it out")
            session = resumed(resume, game, against or [], hint, seat, save)
        elif game is None:
            raise InputError(f"name a game, {GAME_NAMES}, or a saved one with --resume")
        else:
            rules, agents = make_game(game, **given(flags)), against or [_DEFAULT_AGENT]
            session = Session(rules, agents, adviser=hint, seat=seat or 0, seed=seed, save_to=save)
        sessions = Sessions(session)
        try:
            if web:
                play_in_browser(sessions, listener)
            else:
                play_in_terminal(session)
        finally:
            for each in sessions.played:
                end_session(each, web)
        if any(each.unsaved for each in sessions.played):
            raise SystemExit(FAILED)
