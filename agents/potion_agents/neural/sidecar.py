"""The JSON file beside an exported model, for runtimes that cannot read a model's metadata."""

from typing import Any

import numpy as np

from potion_agents.neural.architecture import ILLEGAL_LOGIT
from potion_agents.neural.onnx_export import named_layout
from potion_agents.neural.onnx_network import INPUTS, PLAYS
from potion_agents.neural.policy import Policy
from potion_agents.neural.trained import Trained
from potion_envs.batch import ONLY_ROW, Batch
from potion_envs.catalogue import game_from_json, make_game
from potion_envs.game import Game

FORMAT, FORMAT_VERSION = "potion-zoo-export", 1
_VECTORS = 8


def sidecar(policy: Policy, game: Game | None = None) -> dict[str, Any]:
    """The test vectors are from `game`, or else from the one that the policy trained on."""
    if game is None:
        known = "players" in policy.options
        game = game_from_json(policy.game, policy.options) if known else make_game(policy.game)
    positions = _spread_through_a_game(policy, game.drawn(0, [0])[0])
    return {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "env_id": game.env_id,
        "options": game.options,
        "moves": game.moves,
        "layout": named_layout(type(game)),
        "test_vectors": [_test_vector(policy, position) for position in positions],
    }


def _spread_through_a_game(policy: Policy, game: Game) -> list[Batch]:
    agent, batch = Trained("the policy", policy), Batch(game, 1, seed=0, restart=False)
    positions = []
    batch.reset()
    while not batch.over[0]:
        positions.append(batch.copy())
        batch.advance(agent.act(batch))
    places = np.linspace(0, len(positions), _VECTORS, endpoint=False).astype(int)
    return [positions[place] for place in np.unique(places)]


def _test_vector(policy: Policy, position: Batch) -> dict[str, Any]:
    inputs = policy.inputs(position, ONLY_ROW)
    logits = np.where(inputs[1], policy.network(*inputs)[0], ILLEGAL_LOGIT)[0]
    (probabilities,), (value,) = Trained("the policy", policy).assess(position)
    return {
        "view": position.view(0),
        **{name: each[0].tolist() for name, each in zip((*INPUTS, PLAYS), inputs, strict=False)},
        "logits": logits.tolist(),
        "probabilities": probabilities.tolist(),
        "value": float(value),
        "move": position.moves[logits.argmax()],
    }
