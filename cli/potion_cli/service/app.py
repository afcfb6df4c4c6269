"""The service's routes."""

from collections.abc import Collection

from anyio import CancelScope, CapacityLimiter, create_task_group, to_thread
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from potion_agents.kit.plays import NoPlaysError
from potion_agents.reports.console import say
from potion_cli.service.openapi import MAX_BODY_BYTES, MAX_WAITING, openapi
from potion_cli.service.roster import Question, Roster
from potion_cli.serving import Guard, json_of

_AT_ONCE = 2  # moves of one slow agent
_CLIENT_LEFT = 499
_LONGEST_ERROR = 500  # it may quote the request


def make_app(roster: Roster, hosts: Collection[str], origins: Collection[str] = ()) -> Starlette:
    # Each slow agent has its own threads, so that it holds up no other.
    limiters = {name: CapacityLimiter(_AT_ONCE) for name in roster.listing()}

    async def move(request: Request) -> Response:
        asked = await json_of(request, MAX_BODY_BYTES)
        try:
            question = roster.question(asked)
        except ValueError as error:
            raise HTTPException(422, str(error)) from None
        if question.entry.is_quick:
            return _answer(question)
        limiter = limiters[asked["agent"]]
        if limiter.statistics().tasks_waiting >= MAX_WAITING:
            raise HTTPException(429, "this agent has too many moves waiting", {"Retry-After": "1"})
        answer = Response(status_code=_CLIENT_LEFT)
        async with create_task_group() as group:
            group.start_soon(_cancel_on_leaving, request, group.cancel_scope)
            answer = await to_thread.run_sync(_answer, question, limiter=limiter)
            group.cancel_scope.cancel()
        return answer

    routes = [
        Route("/v1/move", move, methods=["POST"]),
        Route("/v1/agents", JSONResponse({"agents": roster.listing()}), methods=["GET"]),
        Route("/openapi.json", JSONResponse(openapi(roster.listing())), methods=["GET"]),
    ]
    middleware = [Middleware(Guard, hosts, origins)]
    if origins:
        cors = Middleware(
            CORSMiddleware, list(origins), ["GET", "POST"], allow_private_network=True
        )
        middleware.append(cors)
    return Starlette(
        routes=routes, middleware=middleware, exception_handlers={HTTPException: _refusal}
    )


async def _cancel_on_leaving(request: Request, waiting: CancelScope) -> None:
    """A client that has left gives up its place in the queue."""
    await request.receive()  # after the body, there is no other news
    waiting.cancel()


def _answer(question: Question) -> Response:
    try:
        return JSONResponse(question.answer())
    except NoPlaysError as error:
        return JSONResponse({"error": str(error)}, 422)
    except (ValueError, ChildProcessError) as error:
        # It may name files and code, which are not the client's business.
        say(f"Error: {error}")
        return JSONResponse({"error": "the agent failed, and the service's log says why"}, 500)


async def _refusal(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    # JSON can carry half of a surrogate pair, which UTF-8 cannot.
    words = error.detail[:_LONGEST_ERROR].encode(errors="backslashreplace").decode()
    return JSONResponse({"error": words}, error.status_code, error.headers)
