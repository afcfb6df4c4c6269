"""What other libraries, and other languages, expect of the PettingZoo envs and the batch."""

import json
import pickle

import numpy as np
import pettingzoo
import pytest
import supersuit
import torch
from pettingzoo.test import max_cycles_test

from potion_agents import load_agent
from potion_envs import parks_v0, poison_v0
from tests.playing import every_game, every_variant, known_to, lively, play_on, snapshots


def first_legal(env):
    return int(env.observe(env.agent_selection)["action_mask"].argmax())


@every_game
def test_copies_of_what_was_never_seeded_deal_different_games(module):
    for unused in (module.env(), module.parallel_env(), module.batch(1)):
        copies = [pickle.loads(pickle.dumps(unused)) for _ in range(3)]
        for each in copies:
            each.reset()
        assert len({repr(each.view(0)) for each in copies}) == 3
    batch = module.batch(1)
    assert np.array_equal(batch.reset().observation, batch.reset().observation)


@every_game
def test_supersuit_plays_different_games_and_meets_no_empty_mask_in_the_infos(module):
    env = module.parallel_env(players=3, max_cycles=5)
    envs = supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(env), 3)
    observations, infos = envs.reset()
    assert len({game.tobytes() for game in np.split(observations["observation"], 3)}) == 3
    for step in range(1, 12):
        masks = np.array([info["action_mask"] for info in infos])
        on_turn = observations["action_mask"].any(axis=1)
        assert on_turn.sum() == 3
        assert np.array_equal(masks[on_turn], observations["action_mask"][on_turn])
        assert masks[~on_turn].all()
        observations, _, terminated, truncated, infos = envs.step(masks.argmax(axis=1))
        assert not terminated.any()
        assert truncated.tolist() == [step % 5 == 0] * 9


def test_pettingzoos_max_cycles_test():
    class Masked:
        """The test ignores masks, so whatever it samples is replaced by a legal move."""

        @staticmethod
        def env(**options):
            env = poison_v0.env(**options)
            for space in env.action_spaces.values():
                space.sample = lambda: first_legal(env)
            return env

        @staticmethod
        def parallel_env(**options):
            env = poison_v0.parallel_env(**options)
            for space in env.action_spaces.values():
                space.sample = lambda: first_legal(env._env)
            return env

    max_cycles_test(Masked)


@every_game
def test_truncated_agents_step_none(module):
    env = pettingzoo.make("aec", module.env().game.env_id, players=3, max_cycles=2)
    for _ in range(2):
        env.reset(seed=0)
        for _ in range(6):
            assert env.last()[2:4] == (False, False)
            env.step(first_legal(env))
        with pytest.raises(ValueError, match="None"):
            env.step(first_legal(env))
        endings = []
        for _ in env.agent_iter():
            endings.append(env.last()[2:4])
            env.step(None)
        assert endings == [(False, True)] * 3
    with pytest.raises(ValueError, match="max_cycles"):
        module.parallel_env(max_cycles=0)


def test_a_game_that_ends_on_its_last_allowed_move_is_not_truncated():
    env = poison_v0.env(players=5, rounds=1, max_cycles=10)
    env.reset(seed=0)
    assert len(list(play_on(env, seed=0))) == 50
    assert env.last()[2:4] == (True, False)


@every_game
def test_torchs_integers_are_actions(module):
    env, parallel, batch = module.env(), module.parallel_env(), module.batch(1)
    for each in (env, parallel, batch):
        each.reset(seed=0)
    action = torch.tensor(first_legal(env))
    for wrong in (action.float(), action.bool(), action[None]):
        with pytest.raises(ValueError, match="integer"):
            env.step(wrong)
    parallel.step({env.agent_selection: action.int()})
    env.step(action)
    batch.step([action])
    assert env.view(0) == parallel.view(0) == batch.view(0, 0)
    assert env.record().moves == [env.moves[action]]


@every_game
def test_all_that_comes_before_a_reset_says_so(module):
    env = module.env()
    for call in (
        env.record,
        module.parallel_env().record,
        lambda: env.last(observe=False),
        lambda: next(iter(env.agent_iter())),
        lambda: env.num_agents,
        lambda: env.rewards,
    ):
        with pytest.raises(RuntimeError, match=r"call reset\(\)"):
            call()
    assert not hasattr(env, "agents")


@pytest.mark.parametrize(
    ("module", "key", "hint"),
    [
        (poison_v0, "Hand", "Did you mean 'hands'"),
        (parks_v0, "ability", "Did you mean 'abilities'"),
        (poison_v0, "players", "reset cannot change players"),
        (parks_v0, "challenge", "reset cannot change challenge"),
    ],
)
def test_an_option_that_reset_would_not_obey_is_refused(module, key, hint):
    for env in (module.env(), module.parallel_env()):
        env.reset(seed=0)
        before = env.view(0)
        with pytest.raises(ValueError, match=hint):
            env.reset(seed=1, options={key: 1})
        assert env.view(0) == before


@pytest.mark.parametrize("key", [7, "level"])
def test_a_wrappers_option_of_reset_warns_and_changes_nothing(key):
    for env in (poison_v0.env(), poison_v0.parallel_env()):
        env.reset(seed=0)
        plain = env.view(0)
        with pytest.warns(UserWarning, match=f"{key!r}. It knows dealer, hands"):
            env.reset(seed=0, options={key: 1})
        assert (env.view(0), env.record().set_up) == (plain, None)


@every_variant
def test_a_view_whose_numbers_are_all_floats(module, options):
    for env in snapshots(module.env(**lively(module, options)), seed=0, every=60):
        seat = env.view(None)["turn"] or 0
        view = env.view(seat)
        floats = json.loads(json.dumps(view), parse_int=float)
        rebuilt = module.from_view(floats, seed=0)
        assert json.dumps(rebuilt.view(seat)) == json.dumps(view)
        assert known_to(rebuilt, seat) == known_to(env, seat)
        if view["legal"]:
            agent = load_agent("greedy", env.game.name)
            assert agent.choose(floats) == load_agent("greedy", env.game.name).choose(view)
        assert isinstance(floats["seat"], float)


@every_game
@pytest.mark.parametrize("value", [3.5, 0.5, float("nan"), float("inf"), True])
def test_other_floats_and_booleans_are_refused_by_key(module, value):
    env = module.env(players=3)
    env.reset(seed=0)
    view = env.view(0)
    for key, change in [("turn", {"turn": value}), ("players", {"options": {"players": value}})]:
        with pytest.raises(ValueError, match=f"{key} must be a whole number"):
            module.from_view(view | change)
