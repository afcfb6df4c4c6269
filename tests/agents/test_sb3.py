"""Stock stable-baselines3 on our environments, and its models in the arena."""

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

from potion_agents import SB3Bot, evaluate, load_agent
from potion_envs import poison_v0
from potion_envs.util import extras
from potion_training import PerSeatBuffer, PotionVecEnv

POISON = "potions/Poison-v0"
SMALL = {"n_steps": 32, "batch_size": 32, "n_epochs": 1, "seed": 0}
over_games = pytest.mark.parametrize("env_id", [POISON, "potions/Parks-v0"])


@over_games
@pytest.mark.filterwarnings("error")
def test_sb3s_checker_passes(env_id):
    check_env(gymnasium.make(env_id))


@over_games
def test_a_model_trains_and_enters_the_arena(env_id):
    env = gymnasium.make(env_id, on_illegal="raise")
    model = MaskablePPO("MlpPolicy", env, **SMALL).learn(64)
    observation, _ = env.reset(seed=1)
    action, _ = model.predict(observation, action_masks=env.action_masks(), deterministic=True)
    assert load_agent(SB3Bot(model), env.game.name).choose(env.view()) == env.moves[action]


@over_games
def test_sb3_makes_an_env_from_its_id_without_the_render_extra(env_id, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda module: None)
    assert MaskablePPO("MlpPolicy", env_id, **SMALL).learn(32).num_timesteps == 32
    games = make_vec_env(env_id, 2, env_kwargs={"max_episode_steps": 4, "on_illegal": "raise"})
    model = MaskablePPO("MlpPolicy", games, **SMALL).learn(64)
    assert [episode["l"] for episode in model.ep_info_buffer] == [4] * 16


def test_torchs_integers_are_actions():
    env, envs = gymnasium.make(POISON, on_illegal="raise"), gymnasium.make_vec(POISON, 1)
    action = torch.as_tensor(env.reset(seed=0)[1]["action_mask"]).argmax()
    envs.reset(seed=0)
    assert np.array_equal(env.step(action)[0], envs.step(action[None])[0][0])


def test_the_vec_env_works_behind_vec_monitor_and_vec_normalize(tmp_path):
    games = PotionVecEnv(poison_v0.batch(4, rounds=1), against="greedy")
    env = VecNormalize(VecMonitor(games))
    model = MaskablePPO("MlpPolicy", env, **SMALL).learn(128)
    assert {episode["l"] for episode in model.ep_info_buffer} == {12, 13}
    env.training = False
    returns, _ = evaluate_policy(model, env, 8, return_episode_rewards=True)
    assert len(returns) == 8
    assert all(-58 <= total <= 0 and total == int(total) for total in returns)

    actions, _ = model.predict(env.reset(), action_masks=env.action_masks(), deterministic=True)
    bot = SB3Bot(model, env)
    assert np.array_equal(load_agent(bot, "poison").act(games.batch), actions)
    assert np.array_equal(load_agent(SB3Bot(model), "poison").act(games.batch), actions)
    model.save(tmp_path / "model.zip")
    with pytest.raises(ValueError, match="trained behind VecNormalize"):
        SB3Bot(MaskablePPO.load(tmp_path / "model.zip"))
    assert evaluate(bot, "poison", games=8, rounds=1).games == 8


def test_self_play_takes_the_per_seat_buffer():
    env = PotionVecEnv(poison_v0.batch(2, rounds=1))
    buffer = {"rollout_buffer_class": PerSeatBuffer, "rollout_buffer_kwargs": {"env": env}}
    model = MaskablePPO("MlpPolicy", env, **buffer, **SMALL).learn(64)
    assert set(model.rollout_buffer.seats.ravel()) == {0, 1, 2, 3}


def test_the_wrong_kind_of_thing_is_refused():
    for wrong in ("model.zip", PPO("MlpPolicy", gymnasium.make(POISON))):
        with pytest.raises(ValueError, match="takes action_masks"):
            SB3Bot(wrong)
    with pytest.raises(ValueError, match="needs a batch"):
        PotionVecEnv(poison_v0.env())
