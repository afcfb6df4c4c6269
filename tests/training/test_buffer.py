"""The buffer and the VecEnv together, under stock MaskablePPO."""

import copy
import io

import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize
from torch.nn.utils import parameters_to_vector

from potion_envs import poison_v0
from potion_envs.batch import Batch
from potion_training import PerSeatBuffer, PotionVecEnv
from tests.training.runs import ROOT


@pytest.mark.parametrize("against", [None, "greedy"])
def test_each_first_decision_returns_that_seats_final_score(against):
    env = PotionVecEnv(poison_v0.batch(8, seed=3, rounds=1), against)
    model = MaskablePPO(
        "MlpPolicy",
        env,
        n_steps=56,
        batch_size=448,
        n_epochs=1,
        gamma=1,
        gae_lambda=1,
        rollout_buffer_class=PerSeatBuffer,
        rollout_buffer_kwargs={"env": env},
    )
    buffer = model.learn(1).rollout_buffer
    replay = PotionVecEnv(poison_v0.batch(8, seed=3, rounds=1), against)
    replay.reset()
    finals = {}
    for actions in buffer.actions[..., 0].astype(int):
        outcome = replay.seating.step(actions)
        for game in np.flatnonzero(outcome.done):
            finals.setdefault(game, outcome.final_scores[game])
    assert len(finals) == 8
    for game, scores in finals.items():
        seats = buffer.seats[:4, game]
        assert len(set(seats)) == (4 if against is None else 1)
        assert buffer.returns[:4, game] == pytest.approx(scores[seats], abs=1e-3)
    served = sum(len(samples.actions) for samples in buffer.get(100))
    assert served == buffer.finished.sum() == 56 * 8 - (3 * 8 if against is None else 0)


def games(size=4, **options):
    return PotionVecEnv(poison_v0.batch(size, seed=0, reward="margin", rounds=1, **options))


def model_on(env, **options):
    small = {"n_steps": 60, "batch_size": 60, "n_epochs": 1, "policy_kwargs": {"net_arch": [4]}}
    return MaskablePPO(
        "MlpPolicy", env, **{"rollout_buffer_class": PerSeatBuffer} | small | options
    )


def assert_saw_a_round(model, players):
    buffer = model.rollout_buffer
    assert set(buffer.seats[:, 0]) == set(range(players))
    assert np.abs(buffer.seat_rewards).sum(axis=(0, 2)).all()
    assert buffer.dones.any(axis=0).all()


@pytest.mark.filterwarnings("error")
def test_the_buffer_follows_the_model_to_other_games():
    first = games()
    model = model_on(first, rollout_buffer_kwargs={"env": first}).learn(240)
    model.save(saved := io.BytesIO())
    model.set_env(VecMonitor(games(players=5)))
    assert_saw_a_round(model.learn(240), 5)
    saved.seek(0)
    assert_saw_a_round(MaskablePPO.load(saved, env=games(8, players=3)).learn(480), 3)


def test_sb3s_seed_repeats_self_play():
    first, again, other = (
        parameters_to_vector(model_on(games(), seed=seed).learn(240).policy.parameters()).tolist()
        for seed in (7, 7, 8)
    )
    assert first == again != other


@pytest.mark.parametrize("n_steps", [1, 60])
@pytest.mark.parametrize("against", [None, ["greedy", None]])
def test_self_play_without_the_buffer_is_refused(against, n_steps):
    env = VecMonitor(PotionVecEnv(poison_v0.batch(60, seed=0), against))
    model = model_on(env, rollout_buffer_class=None, n_steps=n_steps)
    for afresh in (True, False):
        with pytest.raises(ValueError, match="needs rollout_buffer_class=PerSeatBuffer"):
            model.learn(240, reset_num_timesteps=afresh)


@pytest.mark.filterwarnings("error")
def test_one_seat_evaluating_and_stepping_by_hand_need_no_buffer():
    one_seat = PotionVecEnv(poison_v0.batch(2, seed=0), against="greedy")
    assert model_on(one_seat, rollout_buffer_class=None).learn(120).num_timesteps == 120
    env = games()
    env.reset()
    for _ in range(3):
        env.step(env.action_masks().argmax(axis=1))
    model = model_on(VecMonitor(env)).learn(240)
    evaluate_policy(model, model.env, n_eval_episodes=4)
    assert model.learn(240, reset_num_timesteps=False).num_timesteps == 480


class Rebuilding(VecMonitor):
    def step_wait(self):
        observations, rewards, dones, infos = super().step_wait()
        return observations, np.array(rewards.tolist()) * 2, dones, infos


def test_a_wrapper_that_changes_rewards_is_refused():
    with pytest.raises(ValueError, match=r"a wrapper changes the rewards.*norm_reward=False"):
        model_on(VecNormalize(games())).learn(240)
    assert_saw_a_round(model_on(VecNormalize(games(), norm_reward=False)).learn(240), 4)
    env = games()
    model = model_on(Rebuilding(env), rollout_buffer_kwargs={"env": env})
    with pytest.raises(ValueError, match="a wrapper changes the rewards"):
        model.learn(240)
    model = model_on(env, rollout_buffer_kwargs={"env": env}).learn(240)
    model.set_env(Rebuilding(games()))
    with pytest.raises(ValueError, match="cannot find the PotionVecEnv"):
        model.learn(240)


@pytest.mark.filterwarnings("ignore:Could not deserialize object rollout_buffer_kwargs")
@pytest.mark.parametrize("release", ["0.1", "0.2"])
def test_an_early_zip_trains_on_without_unpickling_its_games(release, monkeypatch):
    monkeypatch.setattr(Batch, "__setstate__", lambda *_: pytest.fail("it was unpickled"))
    model = MaskablePPO.load(ROOT / f"tests/samples/release-{release}/self-play.zip", env=games(2))
    assert_saw_a_round(model.learn(120), 4)


def test_copies_of_unseeded_games_deal_their_own():
    env = PotionVecEnv(poison_v0.batch(2))
    with pytest.raises(RuntimeError, match=r"call reset\(\) first"):
        env.action_masks()
    assert not np.array_equal(copy.deepcopy(env).reset(), env.reset())
