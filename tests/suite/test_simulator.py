"""Clones and copies: the exact ones share the future, and redrawn ones tell nothing hidden."""

import copy
import json
import pickle
from itertools import islice

import numpy as np
import pytest

from potion_agents import evaluate, load_agent
from potion_envs import parks_v0, poison_v0
from potion_envs.batch import Batch
from potion_envs.catalogue import make_game
from tests.playing import (
    batch_of,
    every_game,
    every_variant,
    known_to,
    lively,
    play,
    play_on,
    positions,
)
from tests.test_docs import ROOT


def in_mid_game(module, options, moves=20, **choices):
    env = module.env(**lively(module, options), **choices)
    list(islice(positions(env, seed=0), moves))
    return env


def contents(thing):
    """All that an env or a batch holds, and so all that a pickle of it would."""
    held = vars(thing).items()
    return {name: pickle.dumps(part) for name, part in held if name not in ("game", "_games")}


def played_out(batch):
    rewards = np.zeros((batch.size, batch.players))
    while not batch.over.all():
        rewards += batch.step(batch.random_actions()).reward
    return rewards.tolist(), [batch.view(row, 0) for row in range(batch.size)]


@every_variant
def test_an_exact_clone_goes_its_own_way_to_the_same_end(module, options):
    env = in_mid_game(module, options, reward="margin")
    twin = env.clone()
    at_cloning = contents(twin)
    actions = list(play_on(env, seed=1))
    assert contents(twin) == at_cloning
    for action in actions:
        twin.step(action)
    assert twin.last()[1:] == env.last()[1:]
    assert twin.record().moves == env.record().moves
    at_the_end, last = contents(env), env.clone()
    last.infos["player_0"]["scores"].clear()
    last.step(None)
    assert contents(env) == at_the_end
    env.reset()
    twin.reset()
    assert known_to(twin, 0) == known_to(env, 0)


@every_variant
def test_a_redrawn_clone_is_the_game_that_the_seats_view_gives(module, options):
    env = module.env(**lively(module, options))
    for number, _ in enumerate(positions(env, seed=2)):
        if number % 23 < 2:
            seat = number % options["players"]
            guess, rebuilt = env.clone(seat, seed=number), module.from_view(env.view(seat), number)
            assert known_to(guess, seat) == known_to(env, seat)
            assert played_out(batch_of(guess))[1] == played_out(batch_of(rebuilt))[1]


def poison_games_alike_to_seat_1():
    env = poison_v0.env(players=4)
    env.reset(seed=0)
    hands = [env.view(seat)["hand"] for seat in range(4)]
    dealer = env.view(0)["dealer"]
    others = sorted({0, 2, 3}, key=lambda seat: len(hands[seat]))
    a, b = others[:2] if len(hands[others[0]]) == len(hands[others[1]]) else others[1:]
    hands[a], hands[b] = hands[b], hands[a]
    other = poison_v0.env(players=4)
    other.reset(seed=5)
    other.reset(options={"dealer": dealer, "hands": hands})
    return env, other


def parks_games_alike_to_seat_1():
    """They differ in seed, number, the deck's order, the coming dice and seat 0's secret moves."""
    names = parks_v0.env().game.index.names
    first_roll = ["red", "red", "blue", "blue"]
    futures = [
        (names, ["yellow"] * 4, ["done"]),
        (names[:12] + names[:11:-1], ["green"] * 4, ["take red", "take blue"]),
    ]
    for seed, (deck, second_roll, secret_moves) in enumerate(futures):
        env = parks_v0.env(players=2)
        abilities = ["versatile", "efficiency"]
        chosen = {"first": 0, "abilities": abilities, "deck": deck}
        for number in range(seed + 1):
            env.reset(None if number else seed, chosen | {"rolls": [first_roll, second_roll]})
        play(env, "pass card 0", "pass card 0", *secret_moves)
        yield env


@pytest.mark.parametrize("games", [poison_games_alike_to_seat_1, parks_games_alike_to_seat_1])
def test_games_that_a_seat_cannot_tell_apart_are_redrawn_to_the_same_bytes(games):
    one, other = games()
    assert one.view(1) == other.view(1)
    assert one.states.tobytes() != other.states.tobytes()
    assert contents(one.clone(1, seed=7)) == contents(other.clone("player_1", seed=7))
    batches = [Batch(env.game, 1, seed=seed) for seed, env in enumerate((one, other))]
    for batch, env in zip(batches, (one, other), strict=True):
        batch.load(env.states)
    copies = [batch.copy([0, 0, 0]) for batch in batches]
    for each in copies:
        each.redraw(7, seat=1)
    assert contents(copies[0]) == contents(copies[1])


@every_game
def test_a_redrawn_clone_has_no_record_and_neither_the_seed_nor_its_next_games(module):
    env = in_mid_game(module, {})
    before, guess = contents(env), env.clone(seat=0, seed=1)
    with pytest.raises(ValueError, match="is a redrawn clone"):
        guess.record()
    assert contents(env) == before
    assert env.clone(seat=0).states["key"] != env.clone(seat=0).states["key"]
    env.reset()
    guess.reset()
    assert guess.record().seed == 1
    assert guess.view(0) != env.view(0)


@every_game
def test_a_parallel_env_clones_too(module):
    env = module.parallel_env()
    observations, _ = env.reset(seed=0)
    start, twin, guess = env.view(None), env.clone(), env.clone(0, seed=1)
    actions = {agent: seen["action_mask"].argmax() for agent, seen in observations.items()}
    assert guess.view(0) == env.view(0)
    assert guess._env.states["key"] != env._env.states["key"]
    env.step(actions)
    assert twin.view(None) == start
    twin.step(actions)
    assert twin.record().moves == env.record().moves


def test_a_deep_copy_has_its_own_action_spaces_and_attributes():
    env = in_mid_game(poison_v0, {})
    env.action_space("player_0").seed(3)
    env.notes = [[1]]
    twin = copy.deepcopy(env)
    twin.notes[0].append(2)
    draws = [[each.action_space("player_0").sample() for _ in range(9)] for each in (env, twin)]
    assert (draws[0], env.notes) == (draws[1], [[1]])
    assert twin.game is env.game


@every_variant
def test_copied_rows_share_their_games_future_and_stay_over(module, options):
    batch = module.batch(3, seed=4, threads=2, **options)
    batch.reset()
    batch.advance(batch.random_actions())
    before, sim = contents(batch), batch.copy([2, 0, 2])
    _, ends = played_out(sim)
    assert contents(batch) == before
    _, true_ends = played_out(batch.copy())
    assert ends[:2] == [true_ends[2], true_ends[0]] and ends[2] != ends[0]
    assert sim.states["key"].tolist() == batch.states["key"][[2, 0, 2]].tolist()
    step = sim.step([0, 0, 0])
    assert not (step.done.any() or step.reward.any() or step.action_mask.any())
    assert [sim.view(row, 0) for row in range(3)] == ends


@every_variant
def test_a_redraw_keeps_what_each_seat_on_turn_knows_and_parts_the_games(module, options):
    batch = module.batch(6, seed=0, **options)
    batch.reset()
    for step in range(12):
        batch.advance(batch.random_actions(), np.arange(6) * 2 > step)
    rows = np.repeat(np.arange(6), 2)
    sim = batch.copy(rows)
    sim.redraw(3)
    assert [sim.view(place) for place in range(12)] == [batch.view(row) for row in rows]
    assert len({*sim.states["key"], *batch.states["key"]}) == 18
    from_batch = batch.copy([5] * 3)
    from_batch.redraw(3)
    from_view = module.batch_from_view(batch.view(5), 3, seed=3)
    ends = played_out(from_batch)[1]
    assert ends == played_out(from_view)[1]
    assert len(set(map(json.dumps, ends))) == 3


def test_a_copy_keeps_each_rows_table_size_and_cards():
    games = [make_game("parks", players=2), make_game("parks", players=4, cards="generated:3")]
    batch = Batch(games, 5, seed=0)
    batch.reset()
    sim = batch.copy([3, 3, 4, 0, 1])
    sim.redraw(0)
    assert sim.table_sizes.tolist() == [4, 4, 2, 2, 4]
    assert [sim.view(place) for place in range(5)] == [batch.view(r) for r in (3, 3, 4, 0, 1)]
    assert batch.copy(batch.table_sizes == 2).state().tolist() == batch.state()[::2].tolist()


@every_game
def test_a_view_that_changed_after_it_was_read_is_read_again(module):
    view = in_mid_game(module, {}).view(0)
    module.from_view(view).states["turn"] = 99
    assert module.from_view(view).view(0) == view
    assert module.from_view(view | {"seat": np.int64(0)}).view(0) == view
    view["seat"] = False
    with pytest.raises(ValueError, match="seat must be a whole number"):
        module.from_view(view)


@pytest.mark.parametrize("rows", [[], [3], [-1], [0.0], [[0]], [True], [False] * 3, "0", 1])
def test_rows_that_choose_no_games_are_refused(rows):
    batch = poison_v0.batch(3)
    batch.reset()
    with pytest.raises(ValueError, match="rows must choose at least one game, by numbers from 0"):
        batch.copy(rows)


def test_a_batch_lists_the_plays_that_its_views_do():
    batch = poison_v0.batch(2, seed=0)
    batch.reset()
    for _ in range(5):
        batch.advance(batch.random_actions())
    sim = batch.copy([1])
    sim.redraw(0)
    listed = [[seat, sim.moves[move]] for seat, move in sim.plays()[0].tolist() if seat >= 0]
    assert listed == batch.view(1)["plays"] and len(listed) == 5


def test_other_misuse_is_refused():
    env = in_mid_game(poison_v0, {})
    refusals = {
        "takes no seed": lambda: env.clone(seed=1),
        "the seat must be": lambda: env.clone(seat=4),
        "seed must be": lambda: env.clone(0, -1),
        "call reset": poison_v0.env().clone,
        r"reset\(\) first": poison_v0.batch(2).copy,
        "seat must be a whole number from 0 to 3": lambda: batch_of(env).redraw(seat=4),
        "the batch size": lambda: poison_v0.batch_from_view(env.view(0), 0),
        "not potions/parks-v0": lambda: parks_v0.batch_from_view(env.view(0), 1),
    }
    for cause, call in refusals.items():
        with pytest.raises((ValueError, RuntimeError), match=cause):
            call()


@every_game
def test_a_network_assesses_a_batch_as_it_does_views(module):
    batch = module.batch(3, seed=0)
    batch.reset()
    sim, agent = batch.copy(), load_agent("champion", batch.game.name)
    while not sim.over[1]:
        sim.advance(sim.random_actions(), [False, True, False])
    probabilities, values = agent.assess(sim)
    assert not probabilities[1].any() and values[1] == 0
    for row in (0, 2):
        named = {
            sim.moves[move]: probabilities[row, move] for move in np.flatnonzero(probabilities[row])
        }
        assert named == pytest.approx(agent.probabilities(sim.view(row)), abs=1e-4)
        assert values[row] == pytest.approx(agent.value(sim.view(row)), abs=1e-3)


@pytest.mark.long
def test_the_example_of_information_set_mcts_beats_the_heuristic():
    result = evaluate(ROOT / "examples/ismcts.py", "poison", "heuristic", games=12, rounds=1)
    assert result.margin > 1  # docs/search.md has a longer measurement


@every_variant
def test_put_is_the_inverse_of_copy(module, options):
    start = module.batch(3, 0, **lively(module, options))
    start.reset()
    tree, direct = start.copy([0, 1, 2, 0]), start.copy([0, 1, 2, 0])
    for _ in range(5):
        nodes = tree.copy([3, 1])
        nodes.advance(nodes.random_actions())
        tree.put([3, 1], nodes)
        direct.advance(direct.random_actions(), np.array([False, True, False, True]))
    assert tree.states.tobytes() == direct.states.tobytes()
    assert played_out(tree) == played_out(direct)


def test_a_game_that_is_put_keeps_its_draws_and_no_memory():
    batch = poison_v0.batch(2, 0)
    batch.reset()
    batch, repeats = batch.copy(), batch.copy([0, 0])
    batch.memory("bot", 1)["seen"] = True
    batch.put([1, 0], repeats)
    assert batch.memory("bot", 1) == {}
    assert played_out(batch)[0] == played_out(repeats)[0][::-1]


def test_put_refuses_what_does_not_fit_and_changes_nothing():
    batch, parks = Batch([make_game("poison", players=n) for n in (3, 4)], 4), parks_v0.batch(1)
    batch.reset()
    parks.reset()
    before, finished = batch.states.tobytes(), batch.copy([0])
    played_out(finished)
    for rows, other, cause in [
        ([0, 2], batch.copy([0]), "a different row for each"),
        ([0, 0], batch.copy([0, 2]), "a different row for each"),
        ([0], batch.states[:1], "takes a batch"),
        ([4], batch.copy([0]), "numbers from 0 to 3"),
        ([0, 2], batch.copy([2, 1]), "the same options"),
        ([0], parks, "the same options"),
        ([0], finished, "a finished game"),
    ]:
        with pytest.raises(ValueError, match=cause):
            batch.put(rows, other)
    assert batch.states.tobytes() == before
    batch.put([3, 0], batch.copy([1, 2]))
    assert batch.view(3) == batch.view(1)
