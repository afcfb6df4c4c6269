"""The table in a browser: a server for one person's games, on this machine alone."""

import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from potion_agents.bots.bot import AgentError
from potion_agents.reports.console import say
from potion_agents.studies.review import review
from potion_cli.serving import LOOPBACK, Guard, json_of, local_hosts, server_for
from potion_cli.table.mistakes import review_page
from potion_cli.table.page import Drawings, page_file
from potion_cli.table.session import Session
from potion_cli.table.sessions import Sessions
from potion_cli.table.terminal import show

MAX_REQUEST_BYTES = 1_000
# Names the game that a page shows, so that a tab left from another cannot move in this one.
GAME_HEADER = "Potions-Game"
_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
_FILES = ("", "style.css", "table.js", "scene.js", "picking.js", "menu.js")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_FAILED = "Something went wrong. The terminal says what."


def play_in_browser(sessions: Sessions, listener: socket.socket) -> None:
    port = listener.getsockname()[1]
    url = f"http://{LOOPBACK}:{port}/"
    with suppress(KeyboardInterrupt):
        show(f"The table is at {url} until you press Ctrl-C.")
        if sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        server_for(make_app(sessions, port)).run([listener])


def make_app(sessions: Sessions, port: int) -> Starlette:
    table = _Table(sessions)
    routes = [
        *(Route(f"/{name}", _file) for name in _FILES),
        Route("/state", table.state),
        Route("/menu", table.menu),
        Route("/review", table.review),
        *(Route(path, table.act, methods=["POST"]) for path in table.actions),
    ]
    return Starlette(routes=routes, middleware=[Middleware(Guard, local_hosts(port))])


async def _file(request: Request) -> Response:
    name = request.url.path[1:] or "table.html"
    return Response(page_file(name), 200, _HEADERS, _MEDIA_TYPES[name.partition(".")[2]])


class _Table:
    """No handler waits while it works on the session, so moves cannot interleave."""

    def __init__(self, sessions: Sessions) -> None:
        self._sessions, self._run = sessions, secrets.token_hex(8)
        self.actions: dict[str, Callable[[Session, dict[str, Any]], Response]] = {
            "/move": self._move,
            "/hint": self._hint,
            "/cancel": self._cancel,
            "/new": self._new,
        }

    @property
    def _game_id(self) -> str:
        return f"{self._run}-{len(self._sessions.played)}"

    async def state(self, request: Request) -> Response:
        return self._reply(200, steps=self._sessions.current.decisions == 0)

    async def menu(self, request: Request) -> Response:
        return JSONResponse(self._sessions.menu(), headers=_HEADERS)

    async def review(self, request: Request) -> Response:
        session = self._sessions.current
        if not session.view["over"]:
            return PlainTextResponse("The review comes after the game.", 409, _HEADERS)
        record = session.record
        page = await run_in_threadpool(lambda: review_page(record, review(record, session.seat)))
        # The page brings its own policy, which allows its inline script.
        framing = {"Content-Security-Policy": "frame-ancestors 'none'"}
        return HTMLResponse(page, headers=_HEADERS | framing)

    async def act(self, request: Request) -> Response:
        asked = None
        # A form on another site cannot send this content type.
        if request.headers.get("content-type", "").partition(";")[0] == "application/json":
            with suppress(HTTPException):
                asked = await json_of(request, MAX_REQUEST_BYTES)
        if not isinstance(asked, dict) or "decision" not in asked:
            return self._reply(
                400, f"Send at most {MAX_REQUEST_BYTES:,} bytes of JSON, with the decision."
            )
        if request.headers.get(GAME_HEADER, self._game_id) != self._game_id:
            return self._reply(409, "This tab showed another game. Here is the one being played.")
        # A second click, or a second tab, answers a question that is no longer being asked.
        session, path = self._sessions.current, request.url.path
        if asked["decision"] != session.decisions or not (session.view["legal"] or path == "/new"):
            return self._reply(409, "The game had moved on. This is how it stands now.")
        try:
            return self.actions[path](session, asked)
        except ValueError as error:
            # An agent's error may quote its hand, so it is not for the page.
            say(f"Error: {error}")
            return self._reply(500, _FAILED)

    def _move(self, session: Session, asked: dict[str, Any]) -> Response:
        if asked.get("move") not in session.view["legal"]:
            return self._reply(400, "That is not one of your legal moves.")
        session.play(asked["move"])
        return self._reply(200, steps=True)

    def _hint(self, session: Session, asked: dict[str, Any]) -> Response:
        return self._reply(200, f"Hint: {session.hint().words}", session.hint().move)

    def _cancel(self, session: Session, asked: dict[str, Any]) -> Response:
        if not session.can_cancel:
            return self._reply(400, "There is nothing to cancel.")
        session.cancel()
        return self._reply(200)

    def _new(self, session: Session, asked: dict[str, Any]) -> Response:
        try:
            self._sessions.begin(asked)
        except AgentError:
            raise
        except (ValueError, OSError) as error:
            return self._reply(400, f"That game cannot begin: {error}")
        return self._reply(200, steps=True)

    def _reply(
        self, status: int, notice: str = "", hint: str | None = None, *, steps: bool = False
    ) -> Response:
        told = _state(self._sessions.current, steps) | {"notice": notice, "hint": hint}
        return JSONResponse(told, status, _HEADERS | {GAME_HEADER: self._game_id})


def _state(session: Session, with_steps: bool) -> dict[str, Any]:
    """All that the page is ever told."""
    view, display, drawings = session.view, session.game.display, Drawings()
    scene, frames = display.scene(view, session.names), session.frames
    waiting = "Game over" if view["over"] else "An agent has failed. The terminal says why."
    steps = [
        {
            "table": drawings.table(display.scene(frame.view, session.names)),
            "lines": frame.lines,
            "marks": frame.marks,
            "pause": frame.closes and not frame.view["over"],
        }
        for frame in (frames[session.first_new_frame :] if with_steps else ())
    ]
    return {
        "title": session.game.title,
        "decision": session.decisions,
        "picture": scene.svg(),
        "table": drawings.table(scene),
        "steps": steps,
        "drawings": drawings.all,
        "prompt": display.prompt(view) if view["legal"] else waiting,
        "choices": [choice._asdict() for choice in display.choices(view)],
        "can_cancel": session.can_cancel,
        "history": session.history,
        "already_told": sum(len(frame.lines) for frame in frames[1 : session.first_new_frame]),
        "scoring": display.scoring(view) if view["over"] else [],
        "rounds": session.rounds,
        "unsaved": session.unsaved or session.moved,
    }
