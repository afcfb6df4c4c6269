"""The table in a browser: a server for one person's games, on this machine alone."""

import math
import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from potion_agents.bots.bot import AgentError
from potion_agents.reports.console import say
from potion_cli.serving import LOOPBACK, Guard, json_of, local_hosts, server_for
from potion_cli.table.page import Drawings, page_file
from potion_cli.table.reviewing import BackgroundReview
from potion_cli.table.session import Session
from potion_cli.table.sessions import Sessions, where_saved
from potion_cli.table.terminal import show

MAX_REQUEST_BYTES = 1_000
# Names the game that a page shows, so that a tab left from another cannot move in this one.
GAME_HEADER = "Potions-Game"
_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
_FILES = ("", "style.css", "table.js", "scene.js", "picking.js", "menu.js", "side.js", "focus.js")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_FAILED = "Something went wrong. The terminal says what."
_AGENT_FAILED = "An agent has failed. The terminal says why."


def play_in_browser(sessions: Sessions, listener: socket.socket) -> None:
    port = listener.getsockname()[1]
    url = f"http://{LOOPBACK}:{port}/"
    with suppress(KeyboardInterrupt):
        show(f"The table is at {url} until you press Ctrl-C.")
        show(where_saved(sessions.current, web=True))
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
        self._reviews: dict[str, BackgroundReview] = {}
        self._failed = False  # whether an agent did, at the last action
        self.actions: dict[str, Callable[[Session, dict[str, Any]], Response]] = {
            "/move": self._move,
            "/next": self._next,
            "/hint": self._hint,
            "/cancel": self._cancel,
            "/new": self._new,
        }

    @property
    def _game_id(self) -> str:
        return f"{self._run}-{len(self._sessions.played)}"

    @property
    def _thinking(self) -> bool:
        view = self._sessions.current.view
        return not (view["legal"] or view["over"] or self._failed)

    @property
    def _finished(self) -> dict[str, Session]:
        """By their numbers in this visit."""
        return {str(n): s for n, s in enumerate(self._sessions.played, 1) if s.view["over"]}

    async def state(self, request: Request) -> Response:
        """After a reload, show the opening moves again, or a round's end not yet dismissed."""
        session = self._sessions.current
        news = range(session.first_new_frame, len(session.frames))
        shown = (n for n in news if not session.decisions or session.frames[n].pauses)
        return self._reply(200, since=next(shown, None))

    async def menu(self, request: Request) -> Response:
        return JSONResponse(self._sessions.menu(), headers=_HEADERS)

    async def review(self, request: Request) -> Response:
        """Until the review is ready, a page that shows the progress and reloads itself."""
        finished = self._finished
        number = request.query_params.get("game", max(finished, key=int, default=""))
        if number not in finished:
            return PlainTextResponse("The review comes after the game.", 409, _HEADERS)
        if number not in self._reviews:
            self._reviews[number] = BackgroundReview(finished[number])
        work = self._reviews[number]
        if work.is_alive():
            return HTMLResponse(work.progress_page(), 202, _HEADERS)
        if not work.page:
            self._reviews.pop(number, None)  # so that a reload tries again
            return PlainTextResponse(_FAILED, 500, _HEADERS)
        # The page brings its own policy, which allows its inline script.
        framing = {"Content-Security-Policy": "frame-ancestors 'none'"}
        return HTMLResponse(work.page, headers=_HEADERS | framing)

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
        is_due = {"/new": True, "/next": self._thinking}.get(path, session.view["legal"])
        if asked["decision"] != session.decisions or not is_due:
            return self._reply(409, "The game had moved on. This is how it stands now.")
        try:
            self._failed = False
            return self.actions[path](session, asked)
        except (ValueError, ChildProcessError) as error:
            # An agent's error may quote its hand, so it is not for the page.
            say(f"Error: {error}")
            self._failed = True
            return self._reply(500, _FAILED)

    def _move(self, session: Session, asked: dict[str, Any]) -> Response:
        if asked.get("move") not in session.view["legal"]:
            return self._reply(400, "That is not one of your legal moves.")
        # The page shows the move at once, and asks for the others' with /next.
        session.play(asked["move"], frames=0)
        return self._reply(200, since=session.first_new_frame)

    def _next(self, session: Session, asked: dict[str, Any]) -> Response:
        since = len(session.frames)
        session.go_on(math.inf if asked.get("skip") else 1)
        return self._reply(200, since=since)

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
        return self._reply(200, since=0)

    def _reply(
        self, status: int, notice: str = "", hint: str | None = None, *, since: int | None = None
    ) -> Response:
        told = _state(self._sessions.current, since, self._thinking)
        told |= {"notice": notice, "hint": hint, "reviews": list(self._finished)}
        return JSONResponse(told, status, _HEADERS | {GAME_HEADER: self._game_id})


def _state(session: Session, since: int | None, thinking: bool) -> dict[str, Any]:
    """All that the page is told of the game. Its steps are the frames from `since` on."""
    view, display, names, drawings = session.view, session.game.display, session.names, Drawings()
    scene, frames, last = display.scene(view, names), session.frames, session.frames[-1]
    scoring = display.scoring(view) if view["over"] else []
    waiting = f"Game over. {scoring[-1]}" if scoring else _AGENT_FAILED
    waiting = f"Seat {view['turn']} is thinking…" if thinking else waiting
    steps = [
        {
            "table": drawings.table(
                scene if frame.view == view else display.scene(frame.view, names)
            ),
            "lines": frame.lines,
            "marks": frame.marks,
            "pause": frame.pauses,
        }
        for frame in ([] if since is None else frames[since:])
    ]
    return {
        "title": session.game.title,
        "decision": session.decisions,
        "table": drawings.table(scene),
        "steps": steps,
        "drawings": drawings.all,
        "prompt": display.prompt(view) if view["legal"] else waiting,
        "thinking": thinking,
        "latest": {"lines": last.lines, "marks": last.marks, "pause": last.pauses},
        "choices": [choice._asdict() for choice in session.choices()],
        "can_cancel": session.can_cancel,
        "history": session.history,
        "already_told": sum(len(frame.lines) for frame in frames[1 : session.first_new_frame]),
        "scoring": scoring,
        "rounds": session.rounds,
        "unsaved": session.unsaved or session.moved,
        "saved": where_saved(session, web=True),
    }
