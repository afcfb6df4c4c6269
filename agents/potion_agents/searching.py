"""`master`'s search for any network, with a policy and values to train on."""

from dataclasses import replace
from typing import Any, cast

import numpy as np

from potion_agents.kit.objective import Training
from potion_agents.loading import AgentSpec, load_agent
from potion_agents.neural.master import Found, Master
from potion_agents.neural.policy import Policy
from potion_agents.neural.trained import NetworkAgent, Trained
from potion_envs.batch import Batch
from potion_envs.engine.structs import Array
from potion_envs.util.checks import InputError, seed_key


def search_batch(
    batch: Batch, network: AgentSpec, budget: int | None = None, seed: int | None = 0
) -> Found:
    """Search for the seat on turn in each game, from what it knows. A finished game gets zeros.

    `network` is a trained agent, its name, or `f(observations, masks) -> (logits, values)`.
    """
    game, rows = batch.game, np.flatnonzero(~batch.over)
    agent = _wrapped(network, batch) if callable(network) else load_agent(network, game.env_id)
    if not isinstance(agent, NetworkAgent):
        raise InputError(f"{agent.name} has no network: give a trained agent, or a function")
    noise = batch.noise(rows, np.full(len(rows), seed_key(seed), np.int64))
    return Master("master", agent, seed, budget).search(batch, rows, noise)


def _wrapped(network: Any, batch: Batch) -> Trained:
    def checked(observations: Array, masks: Array) -> list[Array]:
        given = network(observations, masks)
        outputs = [np.asarray(each) for each in given] if isinstance(given, tuple | list) else []
        if [each.shape for each in outputs] != (wanted := [masks.shape, masks.shape[:1]]):
            raise InputError(f"the network must give logits and values, of the shapes {wanted}")
        if not (np.isfinite(outputs[0][masks != 0]).all() and np.isfinite(outputs[1]).all()):
            raise InputError("the network gave a value or a legal move's logit that is not finite")
        return outputs

    policy = Policy(batch.game.env_id, batch.game.options, cast(Any, checked))
    training = Training(replace(policy.objective, reward=batch.reward))
    return Trained("the network", replace(policy, training=training))
