"""The games in OpenSpiel."""

import copy
import json
import pickle
import random
import unittest
from collections import Counter

import numpy as np
import pyspiel
import pytest
from open_spiel.integration_tests import api_test
from open_spiel.python.algorithms.outcome_sampling_mccfr import OutcomeSamplingSolver
from open_spiel.python.algorithms.sample_some_states import sample_some_states

from potion_agents import evaluate
from potion_envs import parks_v0, poison_v0
from potion_envs.openspiel import ISMCTS, state_from_view
from tests.card_sets import FEW
from tests.playing import positions

GAMES = [
    "potions_poison(edition=mini)",
    "potions_poison(players=3,rounds=2,edition=classic,limit=8,deck=4x2;5x2;poison x3,reward=win)",
    "potions_parks(days=1,abilities=false)",
    "potions_parks(mode=draft,players=2,days=1,reward=score)",
    "potions_parks(mode=coop,players=2,days=1)",
    "potions_parks(mode=solo,days=2,inventory=4)",
]
each_game = pytest.mark.parametrize("name", GAMES)


def decisions(state, seed=0):
    """Play at random, and yield the state before each player's move and at the end."""
    rng = random.Random(seed)
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(rng.choices(*zip(*state.chance_outcomes(), strict=True))[0])
        else:
            yield state
            state.apply_action(rng.choice(state.legal_actions()))
    yield state


def started(name, seed=0):
    return next(decisions(pyspiel.load_game(name).new_initial_state(), seed))


@pytest.mark.parametrize("name", [*GAMES, "potions_poison"])
def test_openspiels_own_checks(name):
    pyspiel.random_sim_test(pyspiel.load_game(name), num_sims=1, serialize=True, verbose=False)


def assert_passes(base, name, **attributes):
    checks = type(
        "Checks", (base,), {"game_name": name, "game": pyspiel.load_game(name)} | attributes
    )
    result = unittest.TestResult()
    unittest.defaultTestLoader.loadTestsFromTestCase(checks).run(result)
    assert result.testsRun >= 5
    assert not result.errors + result.failures


@each_game
def test_openspiels_api_checks_on_part_of_the_tree(name, monkeypatch):
    monkeypatch.setattr(
        api_test.sample_some_states, "sample_some_states", lambda g, **_: sample_some_states(g, 30)
    )
    assert_passes(api_test.EnforceAPIOnPartialTreeBase, name)


def test_openspiels_api_checks_on_a_whole_tree(monkeypatch):
    """Seat 0 holds two of three kinds of card, and seat 1 the third."""
    name = "potions_poison(players=2,rounds=1,deck=red 1;blue 1;poison)"
    base = api_test.EnforceAPIOnFullTreeBase
    # These two compare with OpenSpiel's tables of its own games.
    assert_passes(base, name, test_number_of_nodes=None, test_game_is_perfect_recall=None)
    assert api_test._assert_is_perfect_recall(pyspiel.load_game(name))


@pytest.mark.parametrize("name", [*GAMES, "potions_poison(players=6)", "potions_parks(players=5)"])
def test_a_whole_game_keeps_to_the_declared_lengths(name):
    game = pyspiel.load_game(name)
    *_, end = decisions(game.new_initial_state())
    chances = sum(step.player == pyspiel.PlayerId.CHANCE for step in end.full_history())
    assert chances <= game.max_chance_nodes_in_history() <= 3 * chances
    assert end.move_number() - chances <= game.max_game_length()
    assert end.move_number() <= min(game.max_move_number(), game.max_history_length())


@pytest.mark.parametrize("name", ["potions_poison", "potions_parks"])
def test_the_declared_player_counts_are_those_that_load(name):
    declared = pyspiel.load_game(name).get_type()
    fewest, most = declared.min_num_players, declared.max_num_players
    for players in range(fewest, most + 1):
        assert pyspiel.load_game(name, {"players": players}).num_players() == players
    for players in (fewest - 1, most + 1):
        with pytest.raises(ValueError, match="players must be"):
            pyspiel.load_game(name, {"players": players})


each_copy = pytest.mark.parametrize(
    "copied", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))], ids=["copy", "pickle"]
)


def ending(state):
    *_, end = decisions(state)
    return str(end), end.returns()


@each_copy
@each_game
def test_a_copied_game_or_state_plays_alike(name, copied):
    game = pyspiel.load_game(name)
    twin = copied(game)
    assert (str(twin), twin.get_type()) == (str(game), game.get_type())
    assert ending(twin.new_initial_state()) == ending(game.new_initial_state())
    assert ending(copied(started(name))) == ending(started(name))


@each_copy
def test_a_copied_solver_goes_on(copied):
    solver = OutcomeSamplingSolver(pyspiel.load_game(GAMES[0]))
    solver.iteration()
    twin = copied(solver)
    assert twin._infostates.keys() == solver._infostates.keys()
    for _ in range(20):
        twin.iteration()
    assert twin._infostates.keys() > solver._infostates.keys()


@pytest.mark.parametrize(
    ("module", "options"),
    [(poison_v0, {"deck": "4, 5, poison x3", "rounds": 1}), (parks_v0, {"cards": FEW, "days": 1})],
)
def test_the_game_of_a_view_keeps_every_option(module, options):
    env = module.env(**options)
    env.reset(seed=0)
    view = env.view(env.agent_selection)
    state = state_from_view(view)
    for game in (
        pyspiel.load_game(str(state.get_game())),
        pickle.loads(pickle.dumps(state.get_game())),
        pickle.loads(pickle.dumps(state)).get_game(),
    ):
        assert next(decisions(game.new_initial_state())).view()["options"] == view["options"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("potions_poison(limit=14)", "limit must be"),
        ("potions_poison(reward=points)", "reward must be"),
        ("potions_parks(cards=generated:test)", "generated:"),
    ],
)
def test_bad_options_are_refused(name, message):
    with pytest.raises(ValueError, match=message):
        pyspiel.load_game(name)


def test_an_illegal_action_is_refused():
    state = started("potions_poison(edition=mini)")
    with pytest.raises(ValueError, match="action 0 is illegal"):
        state.apply_action(0)


def test_the_chance_nodes_deal_as_a_shuffle_does():
    def hands(state, share):
        if not state.is_chance_node():
            return Counter({(*state.view(0)["hand"], *state.view(1)["hand"]): share})
        return sum(
            (hands(state.child(o), share * p) for o, p in state.chance_outcomes()), Counter()
        )

    game = pyspiel.load_game("potions_poison", {"players": 2, "deck": "red 1 x2, poison x2"})
    red, poison = "red 1", "poison"
    assert hands(game.new_initial_state(), 1) == pytest.approx(
        {
            (red, red, poison): 1 / 6,
            (poison, poison, red): 1 / 6,
            (red, poison, red): 1 / 3,
            (red, poison, poison): 1 / 3,
        }
    )


def test_parks_is_the_game_of_the_seed_that_chance_spells():
    env = parks_v0.env(days=2)
    state = pyspiel.load_game("potions_parks(days=2)").new_initial_state()
    for byte in (0, 0, 1, 2):
        state.apply_action(byte)
    for action in positions(env, seed=258):
        seen = env.observe(env.agent_selection)
        assert state.observation_tensor() == seen["observation"].tolist()
        assert state.legal_actions_mask() == seen["action_mask"].tolist()
        state.apply_action(action)
    scores = np.array(env.view(0)["scores"])
    assert scores.any()
    assert state.returns() == pytest.approx(1.5 * (scores - scores.mean()))


@each_game
def test_a_player_cannot_tell_a_resampled_state_from_the_true_one(name):
    rng = random.Random(0)
    for number, state in enumerate(decisions(started(name))):
        player = number % state.num_players()
        twin = state.resample_from_infostate(player, rng.random)
        assert twin.information_state_string(player) == state.information_state_string(player)
        assert twin.observation_string(player) == state.observation_string(player)
        assert twin.observation_tensor(player) == state.observation_tensor(player)
        assert (twin.current_player(), twin.history()) == (state.current_player(), [])


def test_resampling_draws_the_other_hands_and_forgets_the_true_ones():
    state, rng = started("potions_poison(edition=mini)"), random.Random(0)
    twins = [state.resample_from_infostate(0, rng.random) for _ in range(20)]
    assert len({twin.information_state_string(1) for twin in twins}) > 1
    assert all(
        twin.information_state_tensor(0) == state.information_state_tensor(0) for twin in twins
    )


@each_game
def test_an_information_state_recalls_every_earlier_one(name):
    """So it comes back neither later in the game nor after another move of the player's own."""
    met = set()
    for state in decisions(started(name)):
        if not state.is_terminal():
            player = state.current_player()
            assert state.information_state_string() not in met
            met.add(state.information_state_string())
            moves = state.legal_actions()[:3]
            assert len({state.child(m).information_state_string(player) for m in moves}) == len(
                moves
            )


def test_secret_moves_leave_no_trace_in_the_others_information_states():
    state = started("potions_parks(players=3)")
    for _ in range(3):
        state.apply_action(state.legal_actions()[0])
    player, done = state.current_player(), state.string_to_action("done")
    take = next(m for m in state.legal_actions() if state.action_to_string(m).startswith("take"))
    idle, busy = state.child(done), state.child(take).child(done)
    for seat in range(3):
        same = idle.information_state_string(seat) == busy.information_state_string(seat)
        assert same == (seat != player)


def test_a_view_of_poison_gives_the_same_information_state_whoever_dealt():
    *_, state = (s.clone() for s, _ in zip(decisions(started(GAMES[0])), range(4), strict=False))
    view = state.view()
    assert state_from_view(view).information_state_string() == state.information_state_string()
    view |= {"seat": 0, "turn": 0, "dealer": 0, "plays": [[1 - s, m] for s, m in view["plays"]]}
    view |= {key: view[key][::-1] for key in ("hand_sizes", "captured")}
    assert state_from_view(view).information_state_string() == state.information_state_string()
    del view["plays"]
    assert json.loads(state_from_view(view).information_state_string())["hand"] == view["hand"]


def test_ismcts_enters_the_arena():
    assert evaluate(ISMCTS(12), "poison", "random", games=30, edition="mini").margin > 0


def test_ismcts_follows_its_generator_alone():
    view = started("potions_poison(rounds=1,deck=4;5;6;7)").view()
    first, second = (
        [ISMCTS(6).choose(view, np.random.default_rng(seed)) for seed in range(8)] for _ in range(2)
    )
    assert first == second
    assert len(set(first)) > 1


@pytest.mark.parametrize(
    ("module", "options"), [(poison_v0, {"rounds": 1}), (parks_v0, {"days": 1})]
)
def test_ismcts_plays_the_full_games(module, options):
    env = module.env(**options)
    env.reset(seed=0)
    view = env.view(env.agent_selection)
    assert ISMCTS(6).choose(view, np.random.default_rng(0)) in view["legal"]
