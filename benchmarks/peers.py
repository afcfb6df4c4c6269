"""Random legal play in other suites, with an observation and a mask built for every decision.

Each function returns the observation's size, and a function that plays a little and returns how
many decisions it made. Chance moves are timed, but not counted.
"""

import random
from collections.abc import Callable
from typing import Any

import numpy as np

Workload = tuple[int, Callable[[], int]]


def openspiel_hearts() -> Workload:
    import pyspiel
    from open_spiel.python.observation import make_observation

    game, rng = pyspiel.load_game("hearts"), random.Random(0)
    # Hearts offers only the observation with perfect recall.
    observation = make_observation(game, pyspiel.IIGObservationType(perfect_recall=True))

    def play() -> int:
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            if not state.is_chance_node():
                observation.set_from(state, state.current_player())
                state.legal_actions_mask()
                decisions += 1
            state.apply_action(rng.choice(state.legal_actions()))
        return decisions

    return observation.tensor.size, play


def pettingzoo_loop(env: Any) -> Workload:
    """The usual AEC loop, for our environments and for PettingZoo's own."""
    rng = random.Random(0)
    env.reset(seed=0)

    def play() -> int:
        env.reset()
        decisions = 0
        for _ in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(rng.choice(seen["action_mask"].nonzero()[0]))
                decisions += 1
        return decisions

    return env.last()[0]["observation"].size, play


def connect_four_env() -> Any:
    import pettingzoo

    return pettingzoo.make("aec", "classic/connect_four-v3")


def rlcard_uno() -> Workload:
    import rlcard

    env, rng = rlcard.make("uno", config={"seed": 0}), random.Random(0)

    def play() -> int:
        state, decisions = env.reset()[0], 0
        while not env.is_over():
            legal = list(state["legal_actions"])
            np.zeros(env.num_actions, np.int8)[legal] = 1
            state = env.step(rng.choice(legal))[0]
            decisions += 1
        return decisions

    return env.reset()[0]["obs"].size, play


def pgx_batch(name: Any, size: int) -> Workload:
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make(name)
    step_all = jax.vmap(auto_reset(env.step, env.init))

    @jax.jit
    def advance(state: Any, key: Any) -> tuple[Any, Any]:
        key, for_moves, for_chance = jax.random.split(key, 3)
        moves = jax.random.categorical(for_moves, jax.numpy.log(state.legal_action_mask))
        return step_all(state, moves, jax.random.split(for_chance, size)), key

    key = jax.random.PRNGKey(0)
    state = jax.jit(jax.vmap(env.init))(jax.random.split(key, size))

    def play() -> int:
        nonlocal state, key
        state, key = advance(state, key)
        state.observation.block_until_ready()
        return size

    return state.observation[0].size, play
