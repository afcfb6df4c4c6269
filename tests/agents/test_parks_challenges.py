"""The scripted agents in the solo challenges, and the measure of progress that they share."""

import numpy as np
import pytest

from potion_agents import evaluate, load_agent
from potion_agents.parks.progress import challenge_progress
from potion_envs import parks_v0
from potion_envs.batch import Batch
from potion_envs.catalogue import make_game
from potion_envs.parks.rules.solo import CHALLENGES
from potion_envs.parks.state import NONE, SPENT
from tests.agents.test_parks_agents import moves_of, odd_cards, positions, solo_view
from tests.card_sets import CHEAP, EXTREMES, FEW

# About two standard errors under the rates in docs/strategies.md.
LEAST_RATES = {
    "natural-mastery": 0.96,
    "careful-conservationist": 0.97,
    "natures-ally": 0.79,
    "habitat-hero": 0.91,
    "mad-scientist": 0.9,
    "back-to-basics": 0.38,
    "biome-bias": 0.42,
    "ranger-ready": 0.8,
    "expert-extraction": 0.72,
    "advanced-alchemist": 0.61,
}
BANS = {
    "natural-mastery": ("conjure", "efficiency", "wild", "resourceful"),
    "careful-conservationist": ("discard",),
    "natures-ally": ("replace", "clear"),
    "back-to-basics": ("bottle",),
}
each_challenge = pytest.mark.parametrize("challenge", CHALLENGES)


def played_out(name, size, **options):
    """The final states, and the names of all the moves made."""
    batch = Batch(make_game("parks", **options), size, seed=7, restart=False)
    agent, made = load_agent(name, "parks"), set()
    batch.reset()
    states = batch.states
    while not states["over"].all():
        playing = ~states["over"].astype(bool)
        moves = agent.act(batch, playing)
        made |= {batch.moves[move] for move in moves[playing]}
        batch.advance(moves, playing)
    return states, made


def state_with(challenge, animals=(0, 0, 0), points=0, value=0, extracts=0, **habits):
    batch = parks_v0.batch(1, seed=0, mode="solo", challenge=challenge)
    batch.reset()
    states = batch.states.copy()
    seat = states["seats"][:, 0]
    seat["animals"][:, :3], seat["animal_points"] = animals, points
    seat["experiment_value"], seat["kit"]["extracts"] = value, extracts
    if habits.pop("ability", False):
        seat["kit"]["ability_state"] = SPENT
    for habit in habits:
        states[habit] = True
    return states


@each_challenge
def test_the_heuristic_meets_each_challenge_often(challenge):
    result = evaluate("heuristic", "parks", challenge=challenge, games=150)
    assert result.win_rate >= LEAST_RATES[challenge]


@pytest.mark.parametrize("challenge", ["habitat-hero", "biome-bias", "ranger-ready"])
def test_it_seeks_the_feat_on_other_cards(challenge):
    seeking, _ = played_out("heuristic", 50, challenge=challenge, cards=CHEAP)
    scoring, _ = played_out("heuristic", 50, mode="solo", cards=CHEAP)
    by_chance = (scoring["challenges_met"] >> CHALLENGES.index(challenge) & 1).mean()
    assert seeking["won"][:, 0].mean() > by_chance + 0.1


def test_it_leaves_experiments_alone_where_no_card_has_an_extract():
    cards = CHEAP | {"cards": [card | {"extract": False} for card in CHEAP["cards"]]}
    seeking, _ = played_out("heuristic", 30, challenge="natural-mastery", cards=cards)
    scoring, _ = played_out("heuristic", 30, mode="solo", cards=cards)
    assert seeking["scores"][:, 0].mean() > scoring["scores"][:, 0].mean() + 2


@pytest.mark.parametrize(("name", "games"), [("heuristic", 30), ("search:2", 1)])
@pytest.mark.parametrize("challenge", BANS)
def test_no_move_forfeits_the_challenge(challenge, name, games):
    _, made = played_out(name, games, challenge=challenge)
    assert not [move for move in made if move.startswith(BANS[challenge])]


@each_challenge
def test_moves_are_legal_and_owe_nothing_to_the_unseen(challenge, tmp_path):
    number = CHALLENGES.index(challenge)
    odd = odd_cards(tmp_path / "cards.csv", number)
    for cards in (odd, ("standard", FEW, EXTREMES["richest"])[number % 3]):
        for step, (batch, moves) in enumerate(
            positions("heuristic", 6, 90, challenge=challenge, cards=cards)
        ):
            assert batch.observe()[1][np.arange(6), moves].all()
            redrawn = batch.states.copy()
            batch.game.kernels.redraw(redrawn, 0, step)
            assert (moves_of("heuristic", redrawn, np.arange(6)) == moves).all()


def test_search_values_a_move_by_progress_and_not_by_points():
    view = solo_view(["Elk", "Condor", "Moose"], ["red", "orange", "black"])
    view["options"]["challenge"] = "ranger-ready"
    values = load_agent("search:2", "parks").values(view)
    assert values["complete card 0"] == pytest.approx(20 * (3 / 35 + 1 / 12) / 2)
    assert values["done"] == 0


@pytest.mark.parametrize("cards", ["standard", CHEAP], ids=["standard", "cheap"])
def test_progress_is_whole_just_when_the_engine_says_won(cards):
    final = np.concatenate(
        [played_out("heuristic", 20, challenge=name, cards=cards)[0] for name in CHALLENGES]
    )
    for challenge in range(len(CHALLENGES)):
        final["challenge"] = challenge
        met = final["challenges_met"] >> challenge & 1
        assert 0 < met.sum() < len(final)
        assert ((challenge_progress(final) == 1) == met).all()
    final["challenge"] = NONE
    assert challenge_progress(final) == pytest.approx(np.minimum(1, final["scores"][:, 0] / 30))


def test_progress_counts_the_feat_and_the_points_of_each_states_own_challenge():
    # 9 points, 3 for the sets and 2 for the weakest biome; and 6 from experiments.
    held = {"animals": (4, 1, 1), "points": 9, "value": 3, "extracts": 2}
    expected = {
        None: 20 / 30,
        "natural-mastery": 20 / 30,
        "habitat-hero": (20 / 32 + 5 / 9) / 2,
        "mad-scientist": (20 / 32 + 6 / 24) / 2,
        "back-to-basics": 14 / 32,
        "biome-bias": (20 / 35 + 4 / 7) / 2,
        "ranger-ready": (20 / 35 + 6 / 12) / 2,
        "expert-extraction": (20 / 35 + 2 / 6) / 2,
        "advanced-alchemist": (20 / 35 + 5 / 9 + 4 / 7) / 3,
    }
    states = np.concatenate([state_with(challenge, **held) for challenge in expected])
    assert challenge_progress(states) == pytest.approx(list(expected.values()))


@pytest.mark.parametrize(
    ("challenge", "habits"),
    [
        ("natural-mastery", ["ability"]),
        ("careful-conservationist", ["discarded"]),
        ("natures-ally", ["replaced"]),
        ("back-to-basics", ["bottled"]),
        ("advanced-alchemist", ["ability", "discarded", "replaced"]),
    ],
)
def test_a_forfeit_leaves_no_progress(challenge, habits):
    others = {"ability", "discarded", "replaced", "bottled"} - {habits[0]}
    for broken, is_open in ((habits, False), (others, True)):
        states = state_with(challenge, points=10, **dict.fromkeys(broken, True))
        assert (challenge_progress(states)[0] > 0) == is_open
