"""The Gymnasium envs under Gymnasium's vectorisers and wrappers, and the native vector env."""

import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import RecordVideo
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from tests.agents.test_gymnasium import PARKS, POISON, last_legal, play_episode

SHORT = {POISON: {"rounds": 1}, PARKS: {"mode": "coop", "players": 2}}
over_games = pytest.mark.parametrize("env_id", SHORT)
over_makers = pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])


def openings(env, *seeds):
    return [env.reset(seed=seed)[0].tobytes() for seed in seeds]


def assert_same(ours, theirs):
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys()
        for key in theirs:
            assert_same(ours[key], theirs[key])
    elif isinstance(theirs, tuple) or getattr(theirs, "dtype", None) == np.dtype(object):
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    else:
        assert np.array_equal(ours, theirs)


@pytest.mark.slow
@over_games
@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("limit", [None, 12])
def test_with_a_list_of_seeds_the_native_env_is_gymnasiums(env_id, mode, limit):
    options = {"against": "random", "reward": "margin", "max_episode_steps": limit, **SHORT[env_id]}
    native = gymnasium.make_vec(env_id, 3, autoreset_mode=mode, **options)
    sync = gymnasium.make_vec(env_id, 3, "sync", {"autoreset_mode": mode}, **options)
    assert native.metadata["autoreset_mode"] == mode

    def reset(seed=None, mask=None):
        ours, theirs = (
            envs.reset(seed=seed, options=None if mask is None else {"reset_mask": mask})
            for envs in (native, sync)
        )
        assert np.array_equal(ours[0], theirs[0])

    reset([7, 2**64 - 1, 0])
    endings = np.zeros(2, int)
    for step in range(90):
        masks = native.action_masks()
        assert masks.any(axis=1).all()
        assert np.array_equal(masks, [env.unwrapped.action_masks() for env in sync.envs])
        actions = last_legal(masks)
        if step == 40:
            actions[1] = masks[1].argmin()
        ours = native.step(actions)
        assert_same(ours, sync.step(actions))
        endings += ours[2].sum(), ours[3].sum()
        if mode == AutoresetMode.DISABLED and (ours[2] | ours[3]).any():
            with pytest.raises(ResetNeeded, match="reset_mask"):
                native.step(actions)
            reset(mask=ours[2] | ours[3])
        if step == 3:
            reset([5, None, 6], np.array([True, True, False]))
    assert endings[0] > 0
    assert (endings[1] > 0) == (limit is not None)


def test_a_reset_mask_leaves_the_other_games_and_their_statistics():
    envs, twin = (
        RecordEpisodeStatistics(gymnasium.make_vec(POISON, 2, against="random", seat=1))
        for _ in range(2)
    )
    mask = np.array([True, False])
    with pytest.raises(ResetNeeded):
        envs.reset(options={"reset_mask": mask})
    for each in (envs, twin):
        each.step(last_legal(each.reset(seed=0)[1]["action_mask"]))
    observations, _ = envs.reset(seed=9, options={"reset_mask": mask})
    single = gymnasium.make(POISON, against="random", seat=1)
    assert np.array_equal(observations[0], single.reset(seed=9)[0])
    assert envs.episode_lengths.tolist() == [0, 1]
    ours, theirs = (e.step(last_legal(e.unwrapped.action_masks()))[0] for e in (envs, twin))
    assert np.array_equal(ours[1], theirs[1])


def test_what_the_native_env_refuses():
    envs = gymnasium.make_vec(POISON, 2)
    for arguments, cause in [
        ({"seed": [1]}, "seed must be a list of 2"),
        ({"seed": [1, -1]}, "seed must be a whole number"),
        ({"options": {"reset_mask": [0, 1]}}, "reset_mask must be 2 booleans"),
    ]:
        with pytest.raises(ValueError, match=cause):
            envs.reset(**arguments)
    with pytest.raises(ValueError, match="Did you mean 'reset_mask'"):
        envs.reset(options={"reset_masks": [True, True]})
    with pytest.raises(ValueError, match="max_episode_steps"):
        gymnasium.make_vec(POISON, 2, max_episode_steps=0)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_no_mask_is_empty_in_other_processes():
    envs = gymnasium.make_vec(POISON, 2, "async", rounds=1)
    _, infos = envs.reset(seed=0)
    ended = 0
    for _ in range(15):
        _, _, over, _, infos = envs.step(last_legal(infos["action_mask"]))
        ended += over.sum()
        assert infos["action_mask"].any(axis=1).all()
        assert np.array_equal(envs.call("action_masks"), infos["action_mask"])
    envs.close()
    assert ended == 2


@over_games
@over_makers
def test_unseeded_deals_follow_np_random(env_id, make):
    env = make(env_id, seat=0)
    copies = [pickle.loads(pickle.dumps(env)) for _ in range(3)]
    deals = [openings(each, None, None) for each in copies]
    assert len({deal for pair in deals for deal in pair}) == 6
    assert openings(env, copies[0].np_random_seed, None) == deals[0]
    for each in (env, copies[1], fresh := make(env_id, seat=0)):
        each.np_random = np.random.default_rng(5)
    assert openings(env, None) == openings(copies[1], None) == openings(fresh, None)


@over_games
@over_makers
def test_all_that_comes_before_a_reset_says_so(env_id, make):
    env = make(env_id, render_mode="ansi")
    calls = [env.action_masks, env.render, lambda: env.step(env.action_space.sample())]
    calls += [env.view, env.record] if make is gymnasium.make else []
    for call in calls:
        with pytest.raises(ResetNeeded, match=r"call reset\(\)"):
            call()


@over_games
def test_the_native_env_renders_each_game(env_id):
    envs, single = gymnasium.make_vec(env_id, 2, render_mode="ansi"), []
    envs.reset(seed=[3, 4])
    for seed in (3, 4):
        env = gymnasium.make(env_id, render_mode="ansi")
        env.reset(seed=seed)
        single.append(env.render())
    assert envs.render() == tuple(single)


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::SyntaxWarning")
def test_record_video(tmp_path):
    import imageio_ffmpeg

    env = gymnasium.make(POISON, render_mode="rgb_array", max_episode_steps=1)
    with RecordVideo(env, str(tmp_path / "videos")) as filmed:
        _, info = filmed.reset(seed=0)
        assert filmed.step(last_legal(info["action_mask"]))[2:4] == (False, True)
    (video,) = (tmp_path / "videos").glob("*.mp4")
    assert imageio_ffmpeg.count_frames_and_secs(video)[0] == 2


@over_games
def test_the_single_env_records_every_seats_moves(env_id):
    env = gymnasium.make(env_id, against="random", **SHORT[env_id])
    for seed in (None, None, 3, None):
        *_, info = play_episode(env, seed)
        assert list(env.record().views(info["seat"]))[-1] == env.view()
    _, info = env.reset()
    env.step(info["action_mask"].argmin())
    assert list(env.record().views(info["seat"]))[-1] == env.view()
    assert env.view()["forfeited"] == info["seat"]
