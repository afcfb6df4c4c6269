"""What the table's server and the move service share: a socket, a guard and a request's JSON."""

import json
import socket
from asyncio import CancelledError
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import anyio
import uvicorn
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from potion_envs.util.checks import InputError

LOOPBACK = "127.0.0.1"
UPLOAD_SECONDS = 10
_STOPPING_SECONDS = 3  # for the requests in hand, after Ctrl-C or SIGTERM


def listen(port: int, host: str = LOOPBACK) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(f"port {port} cannot be used on {host}: {error.strerror}") from None
    # Connections inherit it. Otherwise a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def local_hosts(port: int) -> list[str]:
    """The Host headers to accept. Browsers omit port 80."""
    return [f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost", "[::1]")]


def server_for(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app, log_level="warning", lifespan="off", ws="none", proxy_headers=False
    )
    config.timeout_graceful_shutdown = _STOPPING_SECONDS
    return uvicorn.Server(config)


class Guard:
    """Keeps other sites' pages out, even one whose name was made to point at this machine.

    Without `hosts`, any name is taken. The origin "*" lets every page in.
    """

    def __init__(self, app: ASGIApp, hosts: Collection[str], origins: Collection[str] = ()) -> None:
        self._app, self._hosts, self._origins = app, hosts, origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers, app = Headers(scope=scope), self._app
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if self._hosts and host not in self._hosts:
            app = JSONResponse({"error": "the Host header names another machine or port"}, 403)
        elif origin not in (None, f"http://{host}", *self._origins) and "*" not in self._origins:
            app = JSONResponse({"error": "the page's Origin is not allowed here"}, 403)
        with suppress(CancelledError):  # a stopping server would log it as a bug
            await app(scope, receive, send)


async def json_of(request: Request, limit: int) -> Any:
    """The body, or an HTTPException."""
    content = bytearray()
    try:
        with anyio.fail_after(UPLOAD_SECONDS):
            async for chunk in request.stream():
                content += chunk
                if len(content) > limit:
                    raise HTTPException(413, f"the body is over the limit of {limit:,} bytes")
        return json.loads(content)
    except TimeoutError:
        late = f"the body did not arrive within {UPLOAD_SECONDS} seconds"
        raise HTTPException(408, late, {"Connection": "close"}) from None
    except (ValueError, RecursionError, ClientDisconnect) as error:
        raise HTTPException(400, f"the body is not JSON: {error}") from None
