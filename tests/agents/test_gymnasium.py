import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from potion_agents import load_agent
from potion_envs import poison_v0
from tests.playing import label

POISON, PARKS = "potions/Poison-v0", "potions/Parks-v0"
TABLES = [
    (POISON, {"players": 3, "rounds": 2, "edition": "classic"}),
    (PARKS, {"mode": "solo"}),
    (PARKS, {"mode": "base", "players": 3}),
    (PARKS, {"mode": "coop", "players": 2}),
    (PARKS, {"mode": "draft", "players": 3}),
]
over_tables = pytest.mark.parametrize(
    ("env_id", "options"), TABLES, ids=[label(options) for _, options in TABLES]
)


def last_legal(mask):
    return mask.shape[-1] - 1 - mask[..., ::-1].argmax(axis=-1)


def play_episode(env, seed=None):
    """The observations, the return and the last info."""
    observation, info = env.reset(seed=seed)
    observations, total, over = [observation], 0, False
    while not over:
        assert (info["action_mask"] == env.action_masks()).all()
        observation, reward, over, truncated, info = env.step(last_legal(info["action_mask"]))
        assert not truncated
        observations.append(observation)
        total += reward
    return np.array(observations), total, info


@pytest.mark.slow
@over_tables
@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker_passes(env_id, options):
    check_env(gymnasium.make(env_id, **options))


@over_tables
@pytest.mark.parametrize("reward", ["score", "margin", "win"])
def test_rewards_add_up_to_the_result(env_id, options, reward):
    env = gymnasium.make(env_id, reward=reward, seat=options.get("players", 1) - 1, **options)
    _, total, info = play_episode(env, seed=1)
    view = env.view()
    *others, score = view["scores"]
    margin = score - np.mean(others) if env.game.has_opponents else score
    assert total == pytest.approx({"score": score, "margin": margin, "win": info["win"]}[reward])
    assert (info["score"], info["forfeited"], view["over"]) == (score, False, True)
    assert (info["win"] > 0) == (info["seat"] in view["winners"])


def test_it_is_the_pettingzoo_game_with_the_listed_agents_to_the_left():
    names = {"player_2": "greedy", "player_0": "heuristic"}
    env = gymnasium.make(POISON, players=3, rounds=1, seat=1, against=list(names.values()))
    table = poison_v0.env(players=3, rounds=1)
    table.reset(seed=5)
    expected = []
    while not table.terminations["player_1"]:
        agent = table.agent_selection
        if agent in names:
            move = load_agent(names[agent], "poison").choose(table.view(agent))
            table.step(table.moves.index(move))
        else:
            expected.append(table.observe(agent)["observation"])
            table.step(last_legal(table.observe(agent)["action_mask"]))
    expected.append(table.observe("player_1")["observation"])
    assert np.array_equal(play_episode(env, seed=5)[0], expected)


def test_a_seed_fixes_the_deals_the_seats_and_the_opponents():
    opponent = load_agent("random", "poison", seed=7)
    key = opponent._key
    env = gymnasium.make(POISON, rounds=1, against=opponent)
    first, second = ([play_episode(env, s) for s in (2, *[None] * 11)] for _ in range(2))
    assert all(np.array_equal(a[0], b[0]) for a, b in zip(first, second, strict=True))
    assert len({observations.tobytes() for observations, _, _ in first}) == len(first)
    assert {info["seat"] for _, _, info in first} == {0, 1, 2, 3}
    assert opponent._key == key


@over_tables
def test_the_vector_env_plays_the_single_envs_games(env_id, options):
    options = {**options, "seat": options.get("players", 1) - 1, "reward": "margin"}
    single = gymnasium.make(env_id, **options)
    expected = [play_episode(single, seed) for seed in (4, None, None, None)]
    envs = RecordEpisodeStatistics(gymnasium.make_vec(env_id, 2, **options))
    observations, infos = envs.reset(seed=4)
    seen, results = [[row] for row in observations], [[], []]
    while min(map(len, results)) < 2:
        assert infos["action_mask"].any(axis=1).all()
        observations, _, over, _, infos = envs.step(last_legal(infos["action_mask"]))
        assert observations in envs.observation_space
        for place in range(2):
            seen[place].append(observations[place])
            if over[place]:
                assert infos["_score"].tolist() == over.tolist()
                results[place].append((infos["episode"]["r"][place], infos["score"][place]))
    for place in range(2):
        games = expected[place::2]
        whole = np.concatenate([observations for observations, _, _ in games])
        assert np.array_equal(seen[place][: len(whole)], whole)
        assert np.allclose(results[place][:2], [(total, info["score"]) for _, total, info in games])


def test_an_illegal_move_forfeits_by_default():
    env = gymnasium.make(POISON, rounds=1)
    _, info = env.reset(seed=0)
    _, reward, over, _, info = env.step(info["action_mask"].argmin())
    assert (reward, over, info["forfeited"], info["win"]) == (-59, True, True, 0)
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_a_refused_move_changes_nothing():
    env = gymnasium.make(POISON, on_illegal="raise")
    _, info = env.reset(seed=0)
    before = env.view()
    for action, cause in [(info["action_mask"].argmin(), "illegal"), (66, "0 to 65"), (1.0, "1.0")]:
        with pytest.raises(ValueError, match=cause):
            env.step(action)
    assert env.view() == before


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_by_itself(duplicate):
    env = gymnasium.make(POISON, against="random")
    _, info = env.reset(seed=0)
    twin, action = duplicate(env), last_legal(info["action_mask"])
    assert np.array_equal(env.step(action)[0], twin.step(action)[0])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seat": 4}, "seat must be"),
        ({"against": ["greedy"] * 2}, "a list of 3"),
        ({"against": []}, "a list of 3"),
        ({"against": "gredy"}, "Did you mean greedy"),
        ({"mode": "solo"}, "no option 'mode'"),
    ],
)
@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_bad_options_are_refused(make, options, cause):
    with pytest.raises(ValueError, match=cause):
        make(POISON, **options)


def test_it_must_be_reset_first_and_without_a_set_up():
    env = gymnasium.make(POISON)
    with pytest.raises(ResetNeeded):
        env.step(0)
    with pytest.raises(ValueError, match="only the PettingZoo environments' reset can choose"):
        env.reset(options={"dealer": 1})
    with pytest.warns(UserWarning, match="ignores the option 'of a wrapper'"):
        env.reset(options={"of a wrapper": 1})
