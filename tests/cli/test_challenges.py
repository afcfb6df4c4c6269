"""A challenge is never lost unasked, on advice or by `master`."""

import random
from dataclasses import replace

import pytest

from potion_agents import load_agent, review
from potion_cli.table.session import Session
from potion_cli.table.terminal import play_in_terminal
from potion_envs.aec import Env
from potion_envs.batch import Batch
from potion_envs.catalogue import make_game
from potion_envs.losing import throwaways
from potion_envs.parks.rules.solo import CHALLENGES
from potion_envs.records import Record

# Of the easy challenges only Nature's Ally is left, until the last of these moves.
_MOVES = (
    "swap card 0 for field 1, resourceful, take red, discard red, take purple, take red, "
    "take blue, take purple, take yellow, complete card 2, pay red, pay purple, pay yellow, "
    "pay blue, done, clear field"
)
ALCHEMIST = Record(make_game("parks", challenge="advanced-alchemist"), 3, 0, _MOVES.split(", "))
# The kinds of move that these random games must lose each challenge by, at least.
LOSERS = {
    "careful-conservationist": {"discard"},
    "natures-ally": {"replace", "clear"},
    "habitat-hero": {"done"},
    "back-to-basics": {"bottle"},
    "biome-bias": {"done"},
    "ranger-ready": {"done"},
    "expert-extraction": {"done", "bottle"},
}


def before_the_loss(adviser="random"):
    earlier = replace(ALCHEMIST, moves=ALCHEMIST.moves[:-1])
    return Session(earlier.game, ["random"], adviser=adviser, earlier=earlier)


def is_lost(env):
    return " is lost:" in env.game.text(env.view(0))


@pytest.mark.parametrize("challenge", CHALLENGES)
def test_a_move_asks_just_when_it_would_lose_the_true_game(challenge):
    game, losers = make_game("parks", challenge=challenge), set()
    for seed in range(3):
        session, env = Session(game, ["random"], adviser="random", seed=seed), Env(game)
        chance, planner = random.Random(seed), load_agent("heuristic", "parks")
        env.reset(seed)
        while choices := session.choices():
            if is_lost(env):
                assert not any("It loses" in choice.question for choice in choices)
                break
            for choice in choices:
                (tried := env.clone()).step(env.moves.index(choice.move))
                after, loses = tried.view(0), is_lost(tried)
                assert ("It loses" in choice.question) == ("(loses" in choice.words) == loses
                assert ("unmet" in choice.question) == (after["over"] and not after["winners"])
                losers |= {choice.move.split()[0]} if loses else set()
            # The planner brings extracts, and the later days.
            is_planned = chance.random() < 0.5 * seed
            move = planner.choose(env.view(0)) if is_planned else chance.choice(choices).move
            session.play(move)
            env.step(env.moves.index(move))
    assert losers >= LOSERS.get(challenge, set())
    assert bool(losers) == (challenge != "mad-scientist")  # whose points can always come


def test_the_terminal_asks_a_person(monkeypatch):
    session, asked = before_the_loss(), []
    answers = iter(["clear field", "", "clear field", "y", "q"])
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda words: asked.append(words) or next(answers))
    play_in_terminal(session)
    assert asked[1] == "Clear the field for three new cards? It loses Advanced Alchemist. (y/n) "
    assert (len(asked), session.record.moves) == (5, ALCHEMIST.moves)


@pytest.mark.parametrize("adviser", ["master", lambda view: "clear field"])
def test_no_hint_loses_the_challenge(adviser):
    assert before_the_loss(adviser).hint().move.startswith(("take field", "draw"))


def test_a_review_prefers_a_move_that_keeps_the_challenge_and_ends_with_its_loss():
    longer = replace(ALCHEMIST, moves=[*ALCHEMIST.moves, "draw", "replace card 0", "done"])
    last = review(longer, agent="master:2").moves[-1]
    assert (last.number, last.move) == (len(ALCHEMIST.moves), "clear field")
    assert last.best.startswith(("take field", "draw"))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*may play")
def test_master_throws_no_challenge_away_even_with_a_network_that_would():
    games = [make_game("parks", challenge=name) for name in CHALLENGES]
    batch, thrown = Batch(games, len(games), seed=0, restart=False), {}
    batch.reset()
    agents = {name: load_agent(name, "parks") for name in ("champion-v1", "master:1:champion-v1")}
    for _ in range(45):
        for name, agent in agents.items():
            moves = agent.act(batch)
            thrown[name] = thrown.get(name, 0) + sum(
                move in throwaways(batch, row) for row, move in enumerate(moves)
            )
        batch.advance(moves)
    assert thrown["master:1:champion-v1"] == 0 < thrown["champion-v1"]
