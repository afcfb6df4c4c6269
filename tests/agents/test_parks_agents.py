"""The scripted agents of Parks & Potions, and its side of `search`."""

import numpy as np
import pytest

from potion_agents import evaluate, load_agent
from potion_agents.catalogue import strategies_of
from potion_agents.kit.loops import chooser_of
from potion_agents.scripted.baselines import BASELINES
from potion_envs import parks_v0
from potion_envs.parks.cards import COLOURS, SYMBOLS

TABLES = [
    {"mode": "solo"},
    *({"mode": mode, "players": n} for mode in ("base", "draft", "coop") for n in (2, 5)),
]
EACH_TABLE = pytest.mark.parametrize("table", TABLES, ids=lambda t: "-".join(map(str, t.values())))


def moves_of(name, states, rows):
    moves = np.empty(len(rows), np.int64)
    choose = chooser_of(strategies_of("parks").scripts[name])
    choose(states, rows, np.zeros(len(rows), np.int64), moves)
    return moves


def positions(name, size, steps, **options):
    """A batch at each step of an agent's play, with a random move now and then."""
    batch, strays = parks_v0.batch(size, seed=5, **options), np.random.default_rng(5)
    batch.reset()
    for _ in range(steps):
        moves = moves_of(name, batch.states, np.arange(size))
        yield batch, moves
        batch.advance(np.where(strays.random(size) < 0.1, batch.random_actions(), moves))


def odd_cards(path, seed):
    """Any number of biomes, costs up to the limit, and dice with icons."""
    rng = np.random.default_rng(seed)
    biomes, dearest = rng.integers(1, 6), (2, 4, 8)[seed % 3]
    rows = ["name,kind,biome,points,extract,potions"]
    for card in range(30):
        cost = " ".join(rng.choice(SYMBOLS, rng.integers(1, dearest + 1)))
        if card % 5:
            facts = f"animal,land {card % biomes},{rng.integers(21)},{rng.choice(['yes', 'no'])}"
        else:
            facts = f"experiment,,{rng.integers(2, 4)},no"
        rows.append(f"Card {card},{facts},{cost}")
    rows += [f"Die {die},die,,,,{' '.join(rng.choice(SYMBOLS, 6))}" for die in range(4)]
    path.write_text("\n".join(rows))
    return path


def solo_view(hand, potions, ability="resourceful"):
    """The last healing of a solo game."""
    env = parks_v0.env(mode="solo")
    env.reset(seed=0)
    others = [card.name for card in env.unwrapped.game.index.cards if card.name not in hand]
    deck = [others[0], *hand[1:], hand[0], *others[1:]]
    env.reset(seed=0, options={"deck": deck, "abilities": [ability]})
    env.step(env.unwrapped.moves.index("swap card 0 for field 0"))
    view = env.unwrapped.view("player_0")
    view.update(day=4, roll=3, phase="heal")
    view["seats"][0].update(
        potions=sorted(potions, key=COLOURS.index),
    )
    for key in ("legal", "dice", "taken"):  # those of the first roll
        del view[key]
    return view


def healing_by_heuristic(view):
    batch = load_agent("heuristic", "parks")._batch_from(view)
    played = []
    while "done" not in played:
        moves = moves_of("heuristic", batch.states, np.arange(1))
        played.append(batch.moves[moves[0]])
        batch.advance(moves)
    return played[:-1]


@pytest.mark.slow
@EACH_TABLE
@pytest.mark.parametrize("name", ["greedy", "heuristic"])
def test_a_move_owes_nothing_to_what_the_seat_cannot_know(name, table):
    for step, (batch, moves) in enumerate(positions(name, 16, 400, **table)):
        for seat in range(batch.players):
            redrawn = batch.states.copy()
            batch.game.kernels.redraw(redrawn, seat, step)
            rows = np.flatnonzero(batch.seats == seat)
            assert (moves_of(name, redrawn, rows) == moves[rows]).all()


@EACH_TABLE
@pytest.mark.parametrize("seed", range(3))
def test_moves_are_legal_with_any_cards(table, seed, tmp_path):
    cards = odd_cards(tmp_path / "cards.csv", seed)
    for name in ("greedy", "heuristic"):
        for batch, moves in positions(name, 8, 300, cards=cards, **table):
            assert batch.observe()[1][np.arange(8), moves].all()


def test_the_heuristic_mixes_and_chains_an_extract():
    view = solo_view(["Red Squirrel", "Elk", "Condor"], ["red"] * 3 + ["blue", "orange"])
    assert healing_by_heuristic(view) == [
        "mix purple",
        "complete card 0",
        "bottle black",
        "complete card 1",
    ]


def test_the_heuristic_uses_its_ability_to_finish_a_card():
    view = solo_view(["Elk", "Condor", "Moose"], ["green"] * 3, ability="versatile")
    assert healing_by_heuristic(view) == ["wild green", "complete card 0"]


def test_the_ladder_in_solo():
    random, greedy, heuristic = (
        evaluate(name, "parks", mode="solo", games=300) for name in BASELINES
    )
    assert random.score_ci[1] < 15 < greedy.score_ci[0]
    assert greedy.score_ci[1] < 37 < heuristic.score_ci[0]


@pytest.mark.parametrize("mode", ["base", "draft"])
@pytest.mark.parametrize(("better", "worse"), [("greedy", "random"), ("heuristic", "greedy")])
def test_each_rung_beats_the_one_below(mode, better, worse):
    assert evaluate(better, "parks", worse, mode=mode, games=150).win_rate > 0.7


@pytest.mark.slow
def test_a_team_of_heuristics_usually_wins():
    team = evaluate("heuristic", "parks", "heuristic", mode="coop", games=900)
    assert team.win_rate_ci[0] > 0.85


@pytest.mark.slow
@EACH_TABLE
def test_search_values_every_legal_move_and_chooses_one(table):
    search = load_agent("search:5", "parks")
    for step, (batch, _) in enumerate(positions("heuristic", 1, 150, **table)):
        if step % 5 == 0:
            view = batch.view(0)
            values = search.values(view)
            assert list(values) == view["legal"]
            assert np.isfinite(list(values.values())).all()
            assert search.choose(view) in values


def test_search_values_the_last_moves_by_the_final_score():
    view = solo_view(["Elk", "Condor", "Moose"], ["red", "orange", "black"])
    values = load_agent("search:2", "parks").values(view)
    assert (values["complete card 0"], values["discard black"], values["done"]) == (3, 0, 0)
