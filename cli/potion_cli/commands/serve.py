"""`potions serve`"""

import ipaddress
import re
import warnings
from contextlib import suppress
from typing import Annotated

import typer

from potion_agents.reports.console import say
from potion_cli.commands.arguments import GAME_NAMES
from potion_envs.catalogue import env_id_of, game_names, name_of
from potion_envs.util.checks import InputError
from potion_envs.util.extras import require


def serve_command(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    agent: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=SPEC",
            help="Also serve this agent, as mine=runs/mine or deep=master:256. May be repeated.",
        ),
    ] = None,
    game: Annotated[
        str | None, typer.Option(help=f"Serve only {GAME_NAMES}, which starts sooner.")
    ] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. There is no password.")
    ] = "127.0.0.1",
    origin: Annotated[
        list[str] | None,
        typer.Option(
            help="Let pages of this origin call, as http://localhost:5173. May be repeated."
        ),
    ] = None,
) -> None:
    """Answer POST /v1/move with an agent's move, for apps in any language."""
    require("web", "starlette", "uvicorn")
    from threadpoolctl import threadpool_limits

    from potion_cli.service.app import make_app
    from potion_cli.service.roster import Roster
    from potion_cli.serving import listen, local_hosts, server_for

    games = game_names() if game is None else [name_of(env_id_of(game))]
    origins = [_checked_origin(each) for each in origin or []]
    # The matrix products are small, so more threads would only wait for each other.
    with listen(port, host) as listener, threadpool_limits(1):
        with warnings.catch_warnings(action="ignore"):
            roster = Roster(games, agent or [])
        address, port = listener.getsockname()[:2]
        shown = f"[{address}]" if ":" in address else address
        is_local = ipaddress.ip_address(address).is_loopback
        if not is_local:
            say("Warning: anyone who can reach this address can use the service.")
        hosts = [*local_hosts(port), f"{shown}:{port}"] if is_local else []
        server = server_for(make_app(roster, hosts, origins))
        with suppress(KeyboardInterrupt):
            print(f"Ready at http://{shown}:{port} until you press Ctrl-C.", flush=True)
            server.run([listener])


def _checked_origin(text: str) -> str:
    origin = text.lower().removesuffix("/")
    if not re.fullmatch(r"\*|null|[a-z][a-z0-9+.-]*://[^/\s]+", origin):
        raise InputError(f"--origin is a scheme and a host, as http://localhost:5173, not {text!r}")
    return re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", origin)
