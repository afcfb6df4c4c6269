import json
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from potion_agents import evaluate, tournament
from potion_agents.arena.contest import Played
from potion_agents.arena.figures import HEALED_RANGE
from potion_agents.arena.meetings import count_meetings
from potion_agents.arena.schedule import Carousel
from potion_envs.parks.cards import MAX_CARDS
from tests.arena.helpers import SHORT, TABLES, first_move
from tests.card_sets import CHEAP

SAMPLE = Path(__file__).parents[1] / "samples" / "tournament-v1.json"


@pytest.mark.parametrize("players", range(2, 7))
@pytest.mark.parametrize("entrants", [1, 2, 3, 5, 9])
def test_each_entrant_plays_each_seat_of_each_deal_once(players, entrants):
    schedule = Carousel(players, entrants, seed=1)
    chairs = schedule.chairs(range(50))
    assert (np.sort(chairs, axis=1) == np.arange(entrants)[:, None]).all()
    assert {len(set(table)) for table in chairs.reshape(-1, players)} == {min(players, entrants)}
    np.testing.assert_array_equal(schedule.chairs(range(17, 30)), chairs[17:30])


def test_every_table_is_equally_likely():
    tables = Carousel(3, 5, seed=0).chairs(range(6000)).reshape(-1, 3)
    _, counts = np.unique(tables, axis=0, return_counts=True)
    assert counts == pytest.approx([500] * 60, abs=90)


def test_meetings_count_ties_as_halves_and_follow_the_tie_break():
    chairs = np.array([[[0, 1, 2, 0]], [[2, 1, 0, 1]]])
    scores = np.array([[[9, 9, 4, 4]], [[1, 2, 3, 0]]])
    wins = np.array([[[0, 1, 0, 0]], [[0, 0, 1, 0]]])
    ahead = count_meetings(Played(chairs, scores, wins, []), 3).ahead
    assert ahead[0].tolist() == [[0, 0, 1.5], [2, 0, 1], [0.5, 0, 0]]
    assert ahead[1].tolist() == [[0, 2, 1], [0, 0, 1], [0, 1, 0]]


@pytest.mark.slow
@pytest.mark.parametrize(("game", "options"), TABLES.values(), ids=TABLES)
def test_the_better_agent_leads_and_the_tables_agree_with_the_games(game, options):
    better = "heuristic" if options.get("mode") == "coop" else "greedy"  # greedy teams never win
    results = tournament(game, ["random", better], games=79, **options)
    frame = results.by_game()
    assert (results.games, results.deals, frame.game.nunique()) == (80, 40, 80)
    assert [line.agent for line in results.leaderboard] == [better, "random"]
    for line in results.leaderboard:
        own = frame[frame.agent == line.agent]
        assert (line.score, line.margin, line.win_rate) == pytest.approx(
            own[["score", "margin", "win"]].mean().tolist()
        )
        assert line.games == own.game.nunique()
    for seat in results.seats:
        wins = frame[frame.seat == seat.seat]
        assert seat.win_rate == pytest.approx(wins.win.mean())
        assert seat.by_agent == pytest.approx(wins.groupby("agent").win.mean().to_dict())
    (lead,) = results.differences
    assert lead.score == pytest.approx(results.leaderboard[0].score - results.leaderboard[1].score)
    assert 0 < lead.score_ci[0] < lead.score <= lead.score_ci[1]


def test_two_ratings_differ_by_the_elo_of_their_head_to_head_share():
    results = tournament("poison", ["greedy", "heuristic"], games=2000, **SHORT)
    first, second = results.leaderboard
    pair, reverse = results.head_to_head
    assert (first.agent, pair.agent, pair.meetings) == ("heuristic", "heuristic", 8000)
    assert pair.ahead + reverse.ahead == pytest.approx(1)
    assert first.rating == -second.rating
    assert 1 / (1 + 10 ** (-2 * first.rating / 400)) == pytest.approx(pair.ahead, abs=1e-4)
    assert 0 < first.rating_ci[0] < first.rating < first.rating_ci[1]


@pytest.mark.parametrize("table", ["solo", "coop"])
def test_without_opponents_each_agent_plays_the_deals_by_itself(table):
    game, options = TABLES[table]
    results = tournament(game, ["random", "greedy"], games=40, **options)
    best = results.leaderboard[0]
    assert (best.rating, results.head_to_head, results.seats) == (None, [], [])
    alone = evaluate("greedy", game, games=20, **options)
    assert (best.score, best.win_rate_ci) == (alone.score, alone.win_rate_ci)


@pytest.mark.parametrize("players", [2, 3])
def test_cross_play_seats_every_agent_beside_every_other(players):
    options = {"mode": "coop", "players": players, "cards": CHEAP}
    results = tournament("parks", ["random", "heuristic"], games=48, cross_play=True, **options)
    plain = tournament("parks", ["random", "heuristic"], games=24, **options)
    assert (results.deals, results.leaderboard) == (12, plain.leaderboard)
    games = results.by_game().astype({"agent": str}).groupby("game")
    teams, wins = games.agent.agg(lambda names: " ".join(sorted(names))), games.win.first()
    assert len({(team.agent, team.partner) for team in results.cross_play}) == 4
    for team in results.cross_play:
        own = wins[teams == " ".join(sorted([team.agent, *[team.partner] * (players - 1)]))]
        assert (team.games, team.win_rate) == pytest.approx((len(own), own.mean()))
        assert team.win_rate_ci[0] <= team.win_rate <= team.win_rate_ci[1]
    assert len({team.win_rate for team in results.cross_play}) > 1


@pytest.mark.slow
def test_identical_agents_come_out_level():
    twins = tournament("poison", ["greedy"] * 3, games=90, **SHORT).leaderboard
    assert sorted(line.agent for line in twins) == ["greedy", "greedy#2", "greedy#3"]
    assert [line.rating for line in twins] == [0, 0, 0]
    assert [line.win_rate for line in twins] == pytest.approx([0.25] * 3)

    noisy = tournament("poison", ["random"] * 3, games=3000, **SHORT).leaderboard
    assert len({line.score for line in noisy}) == 3, "they shared their noise"
    assert [line.rating for line in noisy] == pytest.approx([0, 0, 0], abs=12)


@pytest.mark.slow
@pytest.mark.parametrize("entrants", [1, 12])
def test_a_single_deal_gives_finite_results(entrants):
    agents = (["random", "greedy"] * 6)[:entrants]
    data = json.loads(tournament("poison", agents, games=1, players=3, **SHORT).to_json())
    assert data["games"] == len(data["leaderboard"]) == entrants


@pytest.mark.slow
def test_ctrl_c_keeps_the_finished_deals():
    def interrupted_after(limit):
        calls = count()

        def bot(view):
            if next(calls) == limit:
                raise KeyboardInterrupt
            return first_move(view)

        return tournament("poison", {"bot": bot, "greedy": "greedy"}, games=500, **SHORT)

    cut = interrupted_after(2000)
    assert cut.interrupted
    assert 0 < cut.games < 500
    whole = tournament("poison", {"bot": first_move, "greedy": "greedy"}, games=cut.games, **SHORT)
    assert json.loads(cut.to_json()) == json.loads(whole.to_json()) | {"interrupted": True}
    with pytest.raises(KeyboardInterrupt):
        interrupted_after(0)


def test_progress_runs_from_nothing_to_all():
    reports = []
    tournament("poison", ["greedy"], games=2500, on_progress=lambda *r: reports.append(r), **SHORT)
    assert reports == [(done, 2500) for done in (0, 1024, 2048, 2500)]


@pytest.mark.parametrize(
    ("agents", "arguments", "message"),
    [
        ("greedy", {}, "agents must be a list"),
        ([], {}, "number of agents"),
        (["greedy"] * 65, {}, "number of agents"),
        (["greedy"], {"games": 10**6, "records": True}, "with records, games"),
        (["greedy"], {"records": "folder"}, "records must be true or false"),
        (["greedy"], {"jobs": 2, "ray": "127.0.0.1:1"}, "not both"),
        (["greedy"], {"cross_play": True}, "two agents or more"),
        (["greedy"], {"decisions": True}, "decisions needs out"),
        (["greedy"], {"on_error": "skip"}, "on_error must be one of stop, random"),
        (["greedy"], {"load_timeout": -1}, "load_timeout must be"),
        (["greedy"], {"move_timeout": 0}, "move_timeout must be"),
    ],
)
def test_bad_arguments_are_named(agents, arguments, message):
    with pytest.raises(ValueError, match=message):
        tournament("poison", agents, **arguments)


def test_the_sample_of_the_format_can_be_repeated_from_what_it_says():
    sample = json.loads(SAMPLE.read_text())
    arguments = {"games": sample["games"], "seed": sample["seed"], **sample["options"]}
    fresh = tournament("poison", sample["agents"], **arguments).to_json()

    def rounded(text):
        """The first release's intervals for rates were wider."""
        return json.loads(
            text,
            parse_float=lambda number: round(float(number), 6),
            object_hook=lambda line: line | {"win_rate_ci": None, "ahead_ci": None},
        )

    expected = rounded(SAMPLE.read_text())
    for line in expected["leaderboard"]:
        line |= {"faults": 0, "first_fault": None}
    for line in (*expected["leaderboard"], *expected["differences"]):
        line |= {"healed": None, "healed_ci": None}
    added = {"version": 4, "anchor": None, "set_aside": rounded("{}")}
    assert rounded(fresh) == expected | added


def test_cross_play_between_rivals_is_the_payoff_table():
    agents, options = ["greedy", "heuristic"], {"players": 3, "rounds": 1}
    results = tournament("poison", agents, games=80, cross_play=True, **options)
    assert results.leaderboard == tournament("poison", agents, games=20, **options).leaderboard
    for cell in results.cross_play:
        alone = evaluate(cell.agent, "poison", cell.partner, games=30, **options)
        assert (cell.win_rate, cell.margin) == pytest.approx(
            (alone.win_rate, alone.margin), abs=1e-6
        )
        assert cell.margin_ci == pytest.approx(alone.margin_ci, abs=1e-6)
    with pytest.raises(ValueError, match="cross-play needs two seats"):
        tournament("parks", agents, mode="solo", cross_play=True)


def test_teams_that_never_win_are_told_apart_by_the_animals_healed(capsys):
    options = {"mode": "coop", "cards": "hard", "records": True, "cross_play": True}
    results = tournament("parks", ["random", "greedy"], games=24, **options)
    ends = [list(record.views())[-1] for record in results.records()]
    frame = results.by_game().astype({"agent": str})
    healed = frame.groupby("game").healed.first()
    assert healed.tolist() == [sum(sum(seat["animals"]) for seat in end["seats"]) for end in ends]
    best, worst = results.leaderboard
    assert (best.agent, best.win_rate, worst.win_rate) == ("greedy", 0, 0)
    assert worst.healed < best.healed_ci[0] < best.healed < best.healed_ci[1] < HEALED_RANGE[1]
    assert HEALED_RANGE == (0, MAX_CARDS)
    assert results.differences[0].healed == pytest.approx(best.healed - worst.healed)
    teams = frame.groupby("game").agent.agg(sorted)
    for cell in results.cross_play:
        own = teams.map(sorted([cell.agent, cell.partner, cell.partner]).__eq__)
        assert cell.healed == pytest.approx(healed[own].mean())
    alone = evaluate("greedy", "parks", games=6, mode="coop", cards="hard")
    assert (alone.healed, alone.healed_ci) == (best.healed, best.healed_ci)
    results.print()
    shown = capsys.readouterr().out
    assert f"{best.healed:.2f} +/- " in shown and "Cross-play: the animals healed" in shown
    assert evaluate("greedy", "parks", games=2, mode="solo").healed is None
