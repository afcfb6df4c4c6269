"""The batch plays the games that the PettingZoo env does."""

import numpy as np
import pytest

from tests.playing import MODULES, every_game, every_table, every_variant, is_over, lively


def env_at(module, seed, number, **options):
    env = module.env(**options)
    env.reset(seed=seed)
    for _ in range(number):
        env.reset()
    return env


def as_bytes(step, rows=slice(None)):
    return [array[rows].tobytes() for array in step]


@every_table
def test_each_place_plays_the_envs_games_and_restarts(module, options):
    size, place = 3, options["players"] % 3
    reward = ("score", "margin", "win")[place]
    options = lively(module, options) | {"reward": reward}
    batch = module.batch(size, seed=7, **options)
    step = batch.reset()
    for number in (place, place + size):
        env = env_at(module, 7, number, **options)
        assert batch.view(place) == env.view(env.agent_selection)
        while not is_over(env):
            seen = env.observe(env.agent_selection)
            assert env.agent_selection == f"player_{step.seat[place]}"
            assert (step.observation[place] == seen["observation"]).all()
            assert (step.action_mask[place] == seen["action_mask"]).all()
            actions = batch.random_actions()
            step = batch.step(actions)
            env.step(actions[place])
            assert step.reward[place].tolist() == list(env.rewards.values())
            assert step.done[place] == is_over(env)
            assert step.done[place] or not (step.wins[place] + step.final_scores[place]).any()
        info = env.infos["player_0"]
        assert step.final_scores[place].tolist() == info["scores"]
        assert np.flatnonzero(step.wins[place]).tolist() == info["winners"]


@every_variant
def test_threads_change_nothing(module, options):
    batches = [module.batch(7, seed=0, threads=n, **options) for n in (1, 3, 16)]
    steps = [batch.reset() for batch in batches]
    finished = 0
    while finished < 7:
        steps = [batch.step(batch.random_actions()) for batch in batches]
        assert as_bytes(steps[0]) == as_bytes(steps[1]) == as_bytes(steps[2])
        finished += steps[0].done.sum()


@every_variant
def test_the_size_changes_no_game(module, options):
    def results(size):
        batch, endings = module.batch(size, seed=0, **options), {}
        batch.reset()
        numbers = np.arange(size)
        while not endings.keys() >= set(range(6)):
            before = batch.observe()[0]
            step = batch.step(batch.random_actions())
            for place in np.flatnonzero(step.done):
                endings[numbers[place]] = before[place].tobytes(), step.final_scores[place].tolist()
            numbers += size * step.done
        return [endings[number] for number in range(6)]

    assert results(1) == results(4) == results(33)


@every_variant
def test_where_steps_only_those_games(module, options):
    batch, whole = (module.batch(4, seed=0, **options) for _ in range(2))
    first = batch.reset()
    whole.reset()
    where = np.array([True, False, False, True])
    for _ in range(300):
        actions = whole.random_actions()
        step = batch.step(np.where(where, actions, -5), where=where)
        assert as_bytes(step, where) == as_bytes(whole.step(actions), where)
        assert as_bytes(step, ~where) == as_bytes(first, ~where)


@every_variant
def test_returned_arrays_are_fresh(module, options):
    batch = module.batch(2, seed=0, **options)
    steps, copies = [batch.reset()], []
    for _ in range(300):
        copies.append(as_bytes(steps[-1]))
        steps.append(batch.step(batch.random_actions()))
    assert list(map(as_bytes, steps[:-1])) == copies
    before = batch.states.tobytes()
    for array in (*steps[-1], batch.seats, batch.random_actions()):
        array.fill(1)
    assert batch.states.tobytes() == before


@every_variant
def test_a_reset_begins_the_seed_again(module, options):
    batch = module.batch(3, seed=5, **options)
    first = as_bytes(batch.reset())
    batch.step(batch.random_actions())
    assert as_bytes(batch.reset()) == first
    assert as_bytes(batch.reset(seed=6)) == as_bytes(module.batch(3, 6, **options).reset()) != first


@every_variant
@pytest.mark.parametrize("threads", [1, 2])
def test_one_illegal_action_changes_no_game(module, options, threads):
    batch = module.batch(5, seed=0, threads=threads, **options)
    mask = batch.reset().action_mask
    before, actions = batch.states.tobytes(), batch.random_actions()
    legal, actions[3] = actions[3], mask[3].argmin()
    with pytest.raises(ValueError, match=r"game 3: .* is illegal") as refusal:
        batch.step(actions)
    assert repr(batch.moves[actions[3]]) in str(refusal.value)
    assert batch.moves[legal] in str(refusal.value)
    assert batch.states.tobytes() == before


@every_variant
@pytest.mark.parametrize("reward", ["score", "margin", "win"])
def test_a_forfeit_ends_one_game_as_in_the_env(module, options, reward):
    options = options | {"reward": reward, "on_illegal": "forfeit"}
    batch, env = module.batch(2, seed=0, **options), env_at(module, 0, 1, **options)
    mask, actions = batch.reset().action_mask, batch.random_actions()
    actions[1] = mask[1].argmin()
    step = batch.step(actions)
    env.step(actions[1])
    assert step.done.tolist() == [False, True]
    assert step.reward[1].tolist() == list(env.rewards.values())
    assert batch.view(1, 0) == env_at(module, 0, 3, **options).view(0)


@every_game
def test_random_actions_are_uniform(module):
    batch = module.batch(6000, seed=0)
    mask = batch.reset().action_mask
    counts = np.bincount(batch.random_actions(), minlength=len(batch.moves))
    expected = (mask / mask.sum(axis=1, keepdims=True)).sum(axis=0)
    assert (abs(counts - expected) <= 5 * np.sqrt(expected)).all()


@every_variant
def test_a_batchs_state_is_each_envs(module, options):
    env, batch = module.env(**options), module.batch(2, seed=4, **options)
    batch.reset()
    for row, seed in zip(batch.state(), (4, None), strict=True):
        env.reset(seed=seed)
        assert row.tolist() == env.state().tolist()


def test_a_range_of_cards_gives_each_place_a_set_by_the_seed():
    first, again = (MODULES["parks"].batch(3, seed=1, cards="generated:train") for _ in range(2))
    assert first.reset().observation.tolist() == again.reset().observation.tolist()
    assert len({first.view(place)["options"]["cards"] for place in range(3)}) == 3


@every_game
@pytest.mark.parametrize("threads", [1, 2])
def test_buffers_are_filled_with_what_fresh_arrays_hold(module, threads):
    fresh, reusing = module.batch(5, seed=3), module.batch(5, seed=3, threads=threads)
    fresh.reset()
    buffers, finished = reusing.reset(), 0
    for array in buffers:
        array.fill(1)
    while finished < 5:
        actions, active = fresh.random_actions(), np.arange(5) != finished
        # The inputs may lie in the buffers.
        buffers.seat[:], buffers.done[:] = actions, active
        filled, expected = (
            reusing.step(buffers.seat, buffers.done, out=buffers),
            fresh.step(actions, active),
        )
        assert as_bytes(filled) == as_bytes(expected)
        assert all(array is buffer for array, buffer in zip(filled, buffers, strict=True))
        finished += expected.done.sum()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda array: array[1:],
        lambda array: array.astype(float),
        lambda array: array[::-1],
        lambda array: np.broadcast_to(array, array.shape),
        lambda array: array.tolist(),
    ],
)
def test_an_unfit_buffer_is_refused_before_any_move(spoil):
    batch = MODULES["poison"].batch(3, seed=0)
    step = batch.reset()
    before = batch.view(0)
    for name, array in step._asdict().items():
        with pytest.raises(ValueError, match=f"out.{name} must be"):
            batch.step(batch.random_actions(), out=step._replace(**{name: spoil(array)}))
    assert batch.view(0) == before


def test_a_large_batch_reuses_memory_only_when_nothing_can_see_it():
    batch = MODULES["parks"].batch(1024, seed=0)
    batch.reset()

    def observations():
        return batch.step(batch.random_actions()).observation

    part = observations()[5:].T
    content, address = part.copy(), part.ctypes.data
    assert not any(np.shares_memory(part, observations()) for _ in range(3))
    assert (part == content).all()
    del part
    fresh = observations()
    assert fresh[5:].ctypes.data == address
    assert (fresh == batch.observe()[0]).all()
