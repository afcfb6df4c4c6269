"""PettingZoo's own tests, and what its users count on besides."""

from functools import partial

import numpy as np
import pettingzoo
import pytest
from pettingzoo import test as conformance

from tests.playing import (
    every_game,
    every_table,
    every_variant,
    known_to,
    play_on,
    positions,
)

# They advise against any observation that is a dict, though PettingZoo's own card games use one.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation is not a NumPy array",
    "ignore:Observation space for each agent probably",
    "ignore:Action mask numpy array is all zeros",
    "ignore:reset ignores the option",  # they pass one on purpose
)


def seeded(env):
    """The same env, whose unseeded resets and sampled actions repeat from run to run."""
    env.reset(seed=0)
    for seat, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(seat)
    return env


@every_table
def test_api(module, options):
    conformance.api_test(seeded(module.env(**options)), num_cycles=60)


@every_table
def test_parallel_api(module, options):
    conformance.parallel_api_test(seeded(module.parallel_env(**options)), num_cycles=40)


@every_table
def test_seeds(module, options):
    conformance.seed_test(partial(module.env, **options), num_cycles=10)
    conformance.parallel_seed_test(partial(module.parallel_env, on_illegal="forfeit", **options))


@every_table
def test_state(module, options):
    options = options | {"on_illegal": "forfeit"}
    conformance.state_test(seeded(module.env(**options)), module.parallel_env(**options))


@pytest.mark.slow
@every_variant
def test_render(module, options):
    conformance.render_test(lambda **mode: seeded(module.env(**options, **mode)))


@every_variant
def test_human_rendering_prints_each_position_as_ansi_returns_it(module, options, capsys):
    human, ansi = (module.env(render_mode=mode, **options) for mode in ("human", "ansi"))
    human.reset(seed=1)
    for action in positions(ansi, seed=1):
        assert capsys.readouterr().out.strip() == ansi.render().strip() != ""
        human.step(action)
    assert capsys.readouterr().out.strip() == ansi.render().strip()


@every_variant
@pytest.mark.parametrize(("api", "maker"), [("aec", "env"), ("parallel", "parallel_env")])
def test_registration(module, options, api, maker):
    direct = getattr(module, maker)(**options)
    made = pettingzoo.make(api, direct.game.env_id, **options)
    assert type(made.unwrapped) is type(direct)
    assert made.unwrapped.game.options == direct.game.options


@every_table
def test_options_survive_a_reset(module, options):
    env, fresh = (module.env(reward="win", **options) for _ in range(2))
    list(positions(env, seed=1))
    env.reset(options={"a key of some wrapper": 1})
    assert options.items() <= env.view(0)["options"].items()
    assert len(env.agents) == options["players"]
    fresh.reset(seed=2)
    for action in positions(env, seed=2):
        fresh.step(action)
    assert known_to(env, 0) == known_to(fresh, 0)
    assert env.rewards == fresh.rewards


@every_variant
def test_plain_resets_deal_the_seeds_next_games(module, options):
    def first_views(seed):
        env = module.env(**options)
        env.reset(seed=seed)
        views = [env.view(0)]
        for _ in range(3):
            env.reset()
            views.append(env.view(0))
        return list(map(repr, views))

    assert first_views(2**64 - 1) == first_views(2**64 - 1)
    assert len({*first_views(0), *first_views(1), *first_views(2**64 - 1)}) == 12


@every_game
def test_unseeded_envs_differ_and_leave_the_global_generator_alone(module):
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    one, other = module.env(), module.env()
    one.reset()
    other.reset()
    assert one.view(0) != other.view(0)
    assert (np.random.get_state()[1] == before).all()  # noqa: NPY002


@every_variant
def test_what_is_returned_never_changes_later(module, options):
    env, kept = module.env(**options), []
    for _ in positions(env, seed=3):
        arrays = [*env.observe(env.agent_selection).values(), env.state()]
        for data in (*arrays, env.rewards, env.view(0)):
            kept.append((data, data.tobytes() if isinstance(data, np.ndarray) else repr(data)))
    env.reset()
    for data, then in kept:
        assert (data.tobytes() if isinstance(data, np.ndarray) else repr(data)) == then


@every_variant
def test_changing_what_is_returned_changes_no_game(module, options):
    def wreck(data):
        for part in list(data.values() if isinstance(data, dict) else data):
            if isinstance(part, dict | list):
                wreck(part)
        data.clear()

    env = module.env(**options)
    env.reset(seed=0)
    before = repr(known_to(env, 0))
    wreck(env.view(0))
    for array in env.observe("player_0").values():
        array.fill(1)
    assert repr(known_to(env, 0)) == before


@every_table
def test_masks_are_the_legal_moves_on_turn_and_empty_off_turn(module, options):
    env = module.env(**options)
    for number, _ in enumerate(positions(env, seed=4)):
        for agent in env.agents if number % 9 == 0 else ():
            names = [env.moves[move] for move in np.flatnonzero(env.observe(agent)["action_mask"])]
            assert names == env.view(agent)["legal"]
            assert bool(names) == (agent == env.agent_selection)
    assert not any(env.observe(agent)["action_mask"].any() for agent in env.agents)


@every_variant
def test_the_parallel_env_plays_the_same_game(module, options):
    env, parallel = module.env(**options), module.parallel_env(**options)
    env.reset(seed=5)
    observations, infos = parallel.reset(seed=5)
    for action in play_on(env, seed=5):
        agent = env.agent_selection
        assert {info["active_agent"] for info in infos.values()} == {agent}
        assert (observations[agent]["observation"] == env.observe(agent)["observation"]).all()
        ignored = dict.fromkeys(env.agents, "whatever")
        observations, rewards, ended, _, infos = parallel.step(ignored | {agent: action})
    assert (rewards, ended, parallel.agents) == (env.rewards, env.terminations, [])
    assert infos["player_0"].pop("action_mask").all()
    assert infos["player_0"] == env.infos["player_0"] | {"active_agent": None}
