"""The table in a browser: a server for one person's session, on this machine alone."""

import json
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from potion_agents.reports.console import say
from potion_cli.table.frames import page_file
from potion_cli.table.session import Session
from potion_cli.table.terminal import show

ADDRESS = "127.0.0.1"
MAX_REQUEST_BYTES = 1_000
_FILES = {
    "/": ("table.html", "text/html"),
    "/table.js": ("table.js", "text/javascript"),
    "/style.css": ("style.css", "text/css"),
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((ADDRESS, port))
    except OSError as error:
        raise ValueError(f"port {port} cannot be used: {error.strerror}") from None


def play_in_browser(session: Session, listener: socket.socket) -> None:
    port = listener.getsockname()[1]
    url = f"http://{ADDRESS}:{port}/"
    config = uvicorn.Config(make_app(session, port), log_level="warning", lifespan="off", ws="none")
    with suppress(KeyboardInterrupt):
        show(f"The table is at {url} until you press Ctrl-C.")
        if sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        uvicorn.Server(config).run([listener])


def make_app(session: Session, port: int) -> Starlette:
    """No handler waits while it works on the session, so moves cannot interleave."""
    # A browser leaves HTTP's own port unsaid.
    hosts = [f"{name}:{port}".removesuffix(":80") for name in (ADDRESS, "localhost")]

    async def guard(request: Request, go_on: RequestResponseEndpoint) -> Response:
        host, origin = request.headers.get("host"), request.headers.get("origin")
        if host not in hosts or origin not in (None, f"http://{host}"):
            return PlainTextResponse("This table serves only its own page.", 403, _HEADERS)
        response = await go_on(request)
        response.headers.update(_HEADERS)
        return response

    async def file(request: Request) -> Response:
        name, media_type = _FILES[request.url.path]
        return Response(page_file(name), media_type=media_type)

    async def state(request: Request) -> Response:
        return JSONResponse(_state(session))

    async def move(request: Request) -> Response:
        return _answer(session, await _body(request), hinting=False)

    async def hint(request: Request) -> Response:
        return _answer(session, await _body(request), hinting=True)

    routes = [
        *(Route(path, file) for path in _FILES),
        Route("/state", state),
        Route("/move", move, methods=["POST"]),
        Route("/hint", hint, methods=["POST"]),
    ]
    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=guard)])


def _state(session: Session) -> dict[str, Any]:
    """All that the page is ever told."""
    view, display = session.view, session.game.display
    waiting = "Game over" if view["over"] else "An agent has failed. The terminal says why."
    return {
        "title": session.game.title,
        "decision": session.decisions,
        "picture": display.picture(view, session.names),
        "prompt": display.prompt(view) if view["legal"] else waiting,
        "choices": [choice._asdict() for choice in display.choices(view)],
        "history": session.history,
        "scoring": display.scoring(view) if view["over"] else [],
    }


async def _body(request: Request) -> Any:
    """The request's JSON, or None. A form on another site cannot send this content type."""
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        return None
    content = b""
    async for chunk in request.stream():
        content += chunk
        if len(content) > MAX_REQUEST_BYTES:
            return None
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        return None


def _answer(session: Session, asked: Any, hinting: bool) -> Response:
    def reply(status: int, notice: str = "", hint: str | None = None) -> Response:
        return JSONResponse({**_state(session), "notice": notice, "hint": hint}, status)

    if not isinstance(asked, dict) or "decision" not in asked:
        return reply(400, f"Send at most {MAX_REQUEST_BYTES:,} bytes of JSON, with the decision.")
    # A second click, or a second tab, answers a question that is no longer being asked.
    if asked["decision"] != session.decisions or not session.view["legal"]:
        return reply(409, "The game had moved on. This is how it stands now.")
    if not hinting and asked.get("move") not in session.view["legal"]:
        return reply(400, "That is not one of your legal moves.")
    try:
        if hinting:
            return reply(200, f"Hint: {session.hint().words}", session.hint().move)
        session.play(asked["move"])
    except (ValueError, OSError) as error:
        # An agent's error may quote its hand, so it is not for the page.
        say(f"Error: {error}")
        return reply(500, "Something went wrong. The terminal says what.")
    return reply(200)
