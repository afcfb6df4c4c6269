import re
from itertools import pairwise

import numpy as np
import pytest

from potion_agents import load_agent
from potion_envs import parks_v0, poison_v0
from potion_envs.drawing.display import addressed
from potion_envs.parks.rules.coop import LOSSES
from potion_envs.parks.rules.solo import CHALLENGES
from potion_envs.parks.state import PHASES
from potion_envs.parks.words.challenges import conditions
from potion_envs.parks.words.payments import lacking, payable
from tests.pictures.games import TABLES, played, views_on_turn

PAST_TENSES = (
    "played passed swapped took mixed traded bottled discarded used visited healed completed "
    "rescued gave drew replaced cleared ended"
)


def around_each_move(table):
    record = played(table)
    return zip(record.moves, pairwise(record.views(None)), strict=True)


@pytest.mark.parametrize("table", TABLES)
def test_every_move_can_be_told_from_what_a_spectator_sees(table):
    display = played(table).game.display
    for move, (before, after) in around_each_move(table):
        narration = display.narration(before, move, after)
        unfinished = after.get("payment") or after.get("swap")
        assert narration == "" if unfinished else narration.split()[0] in PAST_TENSES.split()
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


def test_a_team_sees_every_way_to_lose_its_gifts_and_whom_it_rescues():
    display, views = played("awkward-coop-5").game.display, views_on_turn("awkward-coop-5")
    assert display.picture(views[0]).count("Lost if") == len(LOSSES)
    giver = next(view for view in views if view["seats"][view["turn"]]["gifts"] == 2)
    assert "4 gifts left" in display.text(giver, None)
    rescue = next(view for view in views if view["payment"] and view["payment"]["owner"] is None)
    animal = rescue["coop"]["critical"][rescue["payment"]["slot"]]["animal"]["name"]
    assert display.prompt(rescue) == f"Choose the potions that rescue {animal}."


def test_a_team_is_told_that_it_healed_every_animal():
    end = views_on_turn("coop-2")[-1]
    won = end | {"winners": [0, 1], "coop": end["coop"] | {"loss": None}}
    bare = won | {"field": [None] * 3, "seats": [s | {"hand": [None] * 3} for s in end["seats"]]}
    scoring = played("coop-2").game.display.scoring
    assert scoring(won)[1] == "No animal was CRITICAL at the end."
    assert scoring(bare)[1] == "Every animal was healed."


@pytest.mark.parametrize("challenge", CHALLENGES)
def test_a_challenges_progress_agrees_with_the_engine(challenge):
    batch = parks_v0.batch(6, challenge=challenge, seed=1)
    batch.reset()
    batch = batch.copy()  # in which finished games stay over
    agents, lost = [load_agent(name, "parks") for name in ("heuristic", "greedy")], set()
    while not batch.over.all():
        batch.advance(np.choose(np.arange(6) // 4, [agent.act(batch) for agent in agents]))
        lost |= {n for n in range(6) if any(each.lost for each in conditions(batch.view(n)))}
    for number, end in enumerate(map(batch.view, range(6))):
        won = bool(end["winners"])
        assert all(each.met for each in conditions(end)) == won
        assert not (won and number in lost)


def test_a_failed_challenge_gives_the_rank_and_the_condition_that_failed():
    start, *_, end = views_on_turn("solo")
    display = played("solo").game.display
    assert "Ranger Ready needs: 0 of 12 animals, 0 of 35 points." in display.text(start, None)
    assert any(
        "Ranger Ready is lost" in display.picture(view) for view in views_on_turn("solo")[:-1]
    )
    seat = end["seats"][0] | {"animals": [4, 4, 3]}
    close = end | {"scores": [47], "seats": [seat], "solo": end["solo"] | {"rank": "Legendary"}}
    assert display.scoring(close)[-3:] == [
        "Rank: Legendary.",
        "Challenges met: none.",
        "Ranger Ready is not won: 11 of 12 animals.",
    ]


@pytest.mark.parametrize("table", [table for table in TABLES if "poison" not in table])
def test_the_cards_that_lack_nothing_are_those_that_can_be_completed(table):
    display = played(table).game.display
    for view in views_on_turn(table):
        completions = [move for move in view["legal"] if move.startswith(("complete", "rescue"))]
        assert len(payable(view)) == len(completions)
        asked = [c.move for c in display.choices(view) if "still pay" in c.question]
        assert asked == ["done"] * bool(completions and "done" in view["legal"])
        if view["phase"] == "refresh" and all(view["seats"][view["turn"] or 0]["hand"]):
            assert "Fill" not in display.prompt(view)


@pytest.mark.parametrize(
    ("ability", "named", "lacks"),
    [
        (None, None, ["red", "any-specialty"]),
        ("efficiency", "red", ["any-specialty"]),
        ("versatile", "green", ["any-specialty"]),
    ],
)
def test_what_a_card_lacks(ability, named, lacks):
    healer = {"potions": ["red", "blue", "green"], "ability": ability, "ability_colour": named}
    view = {"phase": "heal", "legal": ["done"], "turn": 0, "seats": [healer], "coop": None}
    card = {"potions": ["any-specialty", "red", "red", "any-primary"]}
    assert lacking(view, card, 0) == lacks


def test_a_gift_warns_just_when_it_forces_a_swap_and_the_two_are_told_as_one():
    table, warned = "awkward-coop-5", []
    display = played(table).game.display
    moves = zip(views_on_turn(table), around_each_move(table), strict=False)
    for view, (move, (before, after)) in moves:
        if move.startswith("give"):
            choice = next(each for each in display.choices(view) if each.move == move)
            warned.append("forces a swap" in choice.question and "forces a swap" in choice.words)
            assert warned[-1] == bool(after["swap"])
        if before["swap"]:
            told = display.narration(before, move, after)
            assert re.fullmatch(r"gave .\w+ to seat \d, and took .\w+ in return", told)
    assert set(warned) == {True, False}


def test_advanced_alchemists_needs_have_a_line_each():
    env = parks_v0.env(challenge="advanced-alchemist")
    env.reset(0)
    needs = env.game.text(env.view(0)).partition("needs:\n")[2].partition("\n\n")[0].splitlines()
    assert [line.split()[0] for line in needs] == ["one", "·", "·", "·"] * 3
    assert needs[4].strip() == "one normal challenge (0 of 32 points)"
    assert needs[3].strip() == "· Nature's Ally: no card replaced or field cleared"
    assert "…" not in env.picture(0)
    sizes = re.findall(r'font-size="([\d.]+)"[^>]*>· [A-Z]', env.picture(0))
    assert sizes == ["15"] * 9


def test_a_draft_shows_the_order_of_picks():
    view = next(view for view in views_on_turn("draft-5") if view["phase"] == "draft")
    order = [(view["first"] + steps) % 5 for steps in (0, 1, 2, 3, 4, 4, 3, 2, 1, 0)]
    words = ", ".join("you" if seat == view["turn"] else f"seat {seat}" for seat in order)
    text = played("draft-5").game.display.text(addressed(view, view["turn"]), None)
    assert f"Picks to come: {words}" in text


@pytest.mark.parametrize("module", [poison_v0, parks_v0])
def test_a_forfeit_is_shown(module):
    env = module.env(on_illegal="forfeit", render_mode="ansi")
    env.reset(0)
    turn = env.view(None)["turn"]
    env.step(int(env.observe(env.agent_selection)["action_mask"].argmin()))
    for shown in (env.render(), env.picture(None), *env.game.display.scoring(env.view(None))):
        assert f"Seat {turn} forfeited" in shown
