"""The service's description, in OpenAPI 3.1."""

from collections.abc import Mapping, Sequence
from typing import Any

from potion_cli.serving import UPLOAD_SECONDS
from potion_envs import __version__
from potion_envs.catalogue import game_names
from potion_envs.util.checks import MAX_SEED
from potion_envs.util.schemas import TEXT, Schema, array, dict_of, integer, mapping, or_null, word
from potion_envs.views import view_schema

MAX_BODY_BYTES = 256 * 1024
MAX_WAITING = 64  # moves, for each slow agent
_REFUSALS = {
    400: "The body is not JSON.",
    403: "The Host or the Origin is not allowed.",
    408: f"The body did not arrive within {UPLOAD_SECONDS} seconds.",
    413: f"The body is larger than {MAX_BODY_BYTES:,} bytes.",
    422: "A key is missing or wrong, or the view is impossible or not on turn.",
    429: f"The agent already has {MAX_WAITING} moves waiting.",
    500: "An agent that was named at the start has failed.",
}
_NUMBER = {"type": "number"}
_ANSWER = {
    "move": TEXT,
    "probabilities": dict_of(_NUMBER) | {"description": "From a trained agent, by legal move."},
    "value": _NUMBER | {"description": "From a trained agent: the reward that it still expects."},
}


def openapi(agents: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    """`agents` has the games that each plays."""
    served = [game for game in game_names() if any(game in games for games in agents.values())]
    # A generated client names its classes by the titles.
    names = {f"{game.capitalize()}View": game for game in served}
    views = {name: view_schema(game) | {"title": name} for name, game in names.items()}
    seed = {"description": "For the agent's own chance. By default it follows from the position."}
    question = {
        "agent": word(agents),
        "view": {"oneOf": [_named(name) for name in views]},
        "seed": or_null(integer(0, MAX_SEED)) | seed,
    }
    schemas = views | {
        "Question": mapping(question, ("agent", "view")) | {"additionalProperties": False},
        "Answer": mapping(_ANSWER, ["move"]),
        "Agents": mapping({"agents": dict_of(array(word(served)))}, ["agents"]),
        "Refusal": mapping({"error": TEXT}, ["error"]),
    }
    refusals = {str(code): _json(words, "Refusal") for code, words in _REFUSALS.items()}
    move = {
        "operationId": "move",
        "summary": "An agent's move for the seat on turn.",
        "requestBody": _json("An agent's name, and all that the seat knows.", "Question")
        | {"required": True},
        "responses": {"200": _json("The move.", "Answer"), **refusals},
    }
    listing = {
        "operationId": "agents",
        "summary": "The agents that are served.",
        "responses": {"200": _json("The games that each plays.", "Agents"), "403": refusals["403"]},
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Potion Zoo", "version": __version__},
        "paths": {"/v1/move": {"post": move}, "/v1/agents": {"get": listing}},
        "components": {"schemas": schemas},
    }


def _named(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def _json(description: str, schema: str) -> dict[str, Any]:
    return {"description": description, "content": {"application/json": {"schema": _named(schema)}}}
