import re
from itertools import pairwise

import pytest

from potion_envs import parks_v0, poison_v0
from potion_envs.parks.rules.solo import CHALLENGES
from potion_envs.parks.state import PHASES
from tests.pictures.games import TABLES, played, views_on_turn

PAST_TENSES = (
    "played passed swapped took mixed traded bottled discarded used visited healed completed "
    "rescued began paid gave drew replaced cleared ended"
)


def around_each_move(table):
    record = played(table)
    return zip(record.moves, pairwise(record.views(None)), strict=True)


@pytest.mark.parametrize("table", TABLES)
def test_every_move_can_be_told_from_what_a_spectator_sees(table):
    display = played(table).game.display
    for move, (before, after) in around_each_move(table):
        assert display.deed(before, move, after).split()[0] in PAST_TENSES.split()
        assert display.prompt(before).endswith(".")
        assert all(line.endswith(".") for line in display.news(before, after))


def test_the_played_games_hold_every_kind_of_move_and_phase():
    def kinds(moves):
        return {move.split()[0] for move in moves}

    tables = [table for table, (game, _) in TABLES.items() if game == "parks"]
    made = [move for table in tables for move in played(table).moves]
    assert kinds(made) == kinds(played("solo").game.moves)
    assert {view["phase"] for table in tables for view in views_on_turn(table)} == set(PHASES)


def test_poison_says_what_a_card_will_do():
    env = poison_v0.env(players=5)
    deck = [f"{c} {v}" for c in ("red", "blue", "yellow") for v in range(7, 0, -1) for _ in "ab"]
    deck += ["poison"] * 8
    env.reset(0, {"dealer": 4, "hands": [deck[seat::5] for seat in range(5)]})
    for move in ("red 7 in 0", "poison in 0"):
        env.step(env.moves.index(move))
    words = {choice.move: choice.words for choice in env.game.display.choices(env.view(2))}
    assert words["red 1 in 0"] == "Play ▲red 1 into cauldron 0, making 12"
    assert words["red 6 in 0"] == (
        "Play ▲red 6 into cauldron 0: it overflows, and you take 1 ▲red and 1 ☠poison"
    )


def test_poisons_explanation_agrees_with_the_scores():
    display = played("poison-6-classic").game.display
    views = views_on_turn("poison-6-classic")
    lines = display.news(views[49], views[50]) + display.scoring(views[-1])
    lost = [0] * 6
    for seat, points, costs in re.findall(r"Seat (\d) loses (\d+) points?: (.*)", "\n".join(lines)):
        assert sum(map(int, re.findall(r"(\d+) for", costs))) == int(points)
        lost[int(seat)] -= int(points)
    assert lost == views[-1]["scores"]
    assert any("(immune)" in line for line in lines)


@pytest.mark.parametrize("table", ["base-2", "solo", "draft-5"])
def test_parks_explanation_agrees_with_the_scores(table):
    end = views_on_turn(table)[-1]
    lines = [line for line in played(table).game.display.scoring(end) if " scores " in line]
    for line, score in zip(lines, end["scores"], strict=True):
        assert f"scores {score}:" in line
        assert sum(map(int, re.findall(r"(\d+) for", line))) == score


def test_a_lost_team_is_told_why():
    end = views_on_turn("coop-2")[-1]
    assert end["coop"]["loss"] == "two-in-one-biome"
    assert played("coop-2").game.display.scoring(end)[1:] == [
        "Two animals of one biome were CRITICAL together.",
        "The team loses.",
    ]


@pytest.mark.parametrize("challenge", CHALLENGES)
def test_a_challenge_is_spelt_out(challenge):
    env = parks_v0.env(challenge=challenge, render_mode="ansi")
    env.reset(0)
    assert f"To win {challenge}: " in env.render()


@pytest.mark.parametrize("module", [poison_v0, parks_v0])
def test_a_forfeit_is_shown(module):
    env = module.env(on_illegal="forfeit", render_mode="ansi")
    env.reset(0)
    turn = env.view(None)["turn"]
    env.step(int(env.observe(env.agent_selection)["action_mask"].argmin()))
    for shown in (env.render(), env.picture(None), *env.game.display.scoring(env.view(None))):
        assert f"Seat {turn} forfeited" in shown
