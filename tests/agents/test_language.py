"""Prompts for language models, and the reading of their answers."""

import json
import random
import re
from functools import cache

import pytest

from potion_agents import parse_move, prompt
from potion_envs import parks_v0, poison_v0
from potion_envs.parks.rules.solo import CHALLENGES
from tests.card_sets import FEW
from tests.playing import (
    HOUSE_RULES,
    MODULES,
    VARIANTS,
    every_game,
    fork,
    is_over,
    label,
    lively,
    play,
    positions,
    snapshots,
)

GAMES = [*VARIANTS, *HOUSE_RULES, *(("parks", {"challenge": name}) for name in CHALLENGES)]


def on_turn(env):
    return env.view(env.agent_selection)


def first_view(module, **options):
    env = module.env(**options)
    env.reset(seed=0)
    return on_turn(env)


def rules_in(text):
    return text.partition("\n\n")[0]


@pytest.mark.parametrize(("name", "options"), GAMES, ids=[label(each) for _, each in GAMES])
def test_a_prompt_has_steady_rules_every_legal_move_and_no_secret(name, options):
    module, rules = MODULES[name], set()
    for env in snapshots(module.env(**lively(module, options)), seed=0, every=11):
        if is_over(env):
            break
        view = on_turn(env)
        text = prompt(view)
        rules.add(rules_in(text))
        listed = re.findall(r"^- ([^(\n]+?)(?: \(.*)?$", text.partition("Legal moves")[2], re.M)
        assert sorted(listed) == sorted(view["legal"])
        assert text.isascii()
        assert not re.search(r"[{}%]|None|\n\n\n", text)
        assert view == on_turn(env)
        other = fork(env)
        env.game.kernels.redraw(other.states, view["seat"], 1)
        assert prompt(json.loads(json.dumps(on_turn(other)))) == text
    assert len(rules) == 1


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("poison", {"edition": "classic"}, "any with no colour"),
        ("poison", {"edition": "classic"}, "red 1 1 1 2 2 2 4 4 5 5 5 7 7 7;"),
        ("poison", {"edition": "classic", "players": 3}, "4 secret hands, and those without"),
        ("poison", {"players": 2}, "3 secret hands, and those without"),
        ("poison", {"edition": "mini"}, "red 7 7 7; blue 2 7 7; yellow none; 2 poisons"),
        ("poison", {"edition": "mini"}, "would pass 9"),
        ("poison", {"limit": 10}, "would pass 10"),
        ("poison", {"rounds": 7}, "after 7 rounds"),
        ("poison", {"deck": "1 x2, red 5, poison"}, "red 1 1 5; blue 1 1; yellow 1 1; 1 poison."),
        ("parks", {"mode": "solo"}, "30 points win"),
        ("parks", {"mode": "solo"}, "swap a card"),
        ("parks", {"mode": "coop"}, "CRITICAL"),
        ("parks", {"mode": "coop"}, "give 6 potions"),
        ("parks", {"mode": "draft", "players": 4}, "A pot of 8 potions"),
        ("parks", {"players": 5}, "for 6 days"),
        ("parks", {"days": 1}, "for 1 day."),
        ("parks", {"inventory": 3}, "You hold at most 3 potions"),
        ("parks", {"inventory": 3, "players": 5}, "hold 5 potions today"),
        ("parks", {"cards": FEW}, "17 animals and 7 experiments"),
        ("parks", {"challenge": "natural-mastery"}, "30 points and never use an ability"),
        ("parks", {"challenge": "careful-conservationist"}, "30 points and never discard"),
        ("parks", {"challenge": "natures-ally"}, "30 points and never replace"),
        ("parks", {"challenge": "habitat-hero"}, "32 points and heal 3 animals of every biome"),
        ("parks", {"challenge": "mad-scientist"}, "32 points and score 24 points from experiments"),
        ("parks", {"challenge": "back-to-basics"}, "32 points and never bottle"),
        ("parks", {"challenge": "biome-bias"}, "35 points and heal 7 animals of one biome"),
        ("parks", {"challenge": "ranger-ready"}, "35 points and heal 12 animals"),
        ("parks", {"challenge": "expert-extraction"}, "35 points and hold 6 extracts"),
        ("parks", {"challenge": "advanced-alchemist"}, "- 35 points and: heal 7 animals of one"),
    ],
)
def test_a_rule_is_told_only_where_it_is_chosen(name, options, words):
    assert words in rules_in(prompt(first_view(MODULES[name], **options)))
    assert words not in prompt(first_view(MODULES[name]))


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("poison", {"edition": "classic"}, "Red goes into cauldron 0"),
        ("parks", {"abilities": False}, "once a game"),
        ("parks", {"mode": "draft"}, "dice"),
        ("parks", {"mode": "coop"}, "You score"),
        ("parks", {"mode": "coop"}, "clear the field"),
        ("parks", {"mode": "solo"}, "first player"),
    ],
)
def test_a_rule_that_does_not_hold_is_left_out(name, options, words):
    assert words in rules_in(prompt(first_view(MODULES[name])))
    assert words not in rules_in(prompt(first_view(MODULES[name], **options)))


def test_the_unseen_cards_are_counted_for_the_model():
    env = poison_v0.env(players=3, deck="red 1, red 2, blue 3 x2, poison x2")
    hands = [["red 1", "poison"], ["red 2", "blue 3"], ["blue 3", "poison"]]
    env.reset(seed=0, options={"dealer": 2, "hands": hands})
    assert "Unseen cards: red 2; blue 3 3; yellow none; 1 poison\n" in prompt(on_turn(env))


def test_a_move_is_listed_with_what_it_brings():
    env = poison_v0.env(players=3, limit=4, deck="red 1, red 2, blue 3 x2, poison x2")
    hands = [["blue 3", "poison"], ["red 2", "blue 3"], ["red 1", "poison"]]
    env.reset(seed=0, options={"dealer": 2, "hands": hands})
    play(env, "poison in 1")
    text = prompt(on_turn(env))
    assert "- red 2 in 0 (making 2)\n- blue 3 in 1 (it overflows, and you take 1 poison)\n" in text
    env = parks_v0.env(challenge="careful-conservationist")
    env.reset(seed=0, options={"rolls": [["red"] * 4]})
    play(env, "swap card 0 for field 0", "take red")
    assert re.search(r"- discard red \(.*loses Careful Conservationist", prompt(on_turn(env)))


def test_a_known_card_is_shown_when_it_is_the_decks_next():
    env = parks_v0.env(cards=FEW)
    views = (on_turn(env) for _ in positions(env, seed=0))
    view = next(each for each in views if 0 < each["deck_size"] == len(each["under_deck"]))
    assert f"0 unknown cards, the deck holds:\n    {view['under_deck'][0]} (" in prompt(view)


def test_a_batch_on_a_range_of_card_sets_has_prompts():
    batch = parks_v0.batch(2, seed=0, cards="generated:test")
    batch.reset()
    for row in range(2):
        view = batch.view(row)
        assert view["field"][0]["name"] in prompt(view)


@every_game
def test_only_the_seat_on_turn_can_be_asked(module):
    env = module.env()
    env.reset(seed=0)
    waiting = env.view((on_turn(env)["seat"] + 1) % 3)
    for call in (prompt, lambda view: parse_move("done", view)):
        with pytest.raises(ValueError, match="seat on turn"):
            call(waiting)
        with pytest.raises(ValueError, match="lacks the key"):
            call({})


@cache
def opening(name):
    return first_view(MODULES[name])


def offering(name, legal):
    return opening(name) | {"legal": list(legal)}


def all_moves(name):
    return MODULES[name].env().moves


CASES = [str.lower, str.upper, str.title, str.capitalize]
MARKUP = ["{}", "**{}**", "`{}`", '"{}"', "\u201c{}\u201d", "_{}_", "[{}]", "{}.", " {} \r\n"]
REASONING = [
    "",
    "<think>\nMove: OTHER\nNo, wait.\n</think>\n\n",
    "Perhaps OTHER.\nMove: OTHER</think>",
    "I could try OTHER, but that is worse. I'm done thinking.\n\n",
    "1. **OTHER** loses a point\n2. The rest don't\n",
]
ANSWERS = [
    "MOVE",
    "Move: MOVE",
    "**Final answer:** MOVE",
    "### My move:\nMOVE",
    "Move: MOVE (better than OTHER)",
    "Move: MOVE\nIt is better than OTHER.",
    "Move: MOVE because it is safe",
    "So I'll play MOVE",
    "I choose to MOVE",
    "Move: MOVE<|im_end|>",
    "{'move': 'MOVE', 'why': 'OTHER is worse'}",
    "The best move is MOVE",
    "```text\nMOVE\n```",
    "<answer>MOVE</answer>",
    "$\\boxed{\\text{MOVE}}$",
]
UNDECIDED = [
    "MOVE or OTHER",
    "Move: MOVE, or OTHER",
    "Move: MOVE (or OTHER)",
    "Move: MOVE / OTHER",
    "Move: MOVE, then OTHER",
    "Move: MOVE\nMove: OTHER",
    "Move: MOVE. Actually OTHER is better.",
    "- MOVE\n- OTHER",
    "I play MOVE. But OTHER is better",
    '{"move": ["MOVE", "OTHER"]}',
    "Move: not MOVE",
    "Move: ~~MOVE~~",
    "I must not play MOVE.",
    "Bad move: MOVE. I will pass.",
    "Don't play:\n- MOVE",
    "MOVE would lose, so I pick the other one.",
    "Shall I play MOVE?",
    "<think>Move: MOVE",
    "<think>MOVE</think>",
]


def filled(form, move, other):
    return form.replace("OTHER", other).replace("MOVE", move)


@pytest.mark.parametrize("name", MODULES)
def test_every_move_is_read_however_it_is_dressed(name):
    rng, moves = random.Random(0), all_moves(name)
    view = offering(name, moves)
    for move in moves * 3:
        other = rng.choice([each for each in moves if each != move])
        dressed = rng.choice(MARKUP).format(rng.choice(CASES)(move))
        forms = ANSWERS if " " in move else [form for form in ANSWERS if ":" in form]
        answer = filled(rng.choice(REASONING) + rng.choice(forms), dressed, other)
        assert parse_move(answer, view) == move, answer
        data = [("reason", f"Not {other}.\nIt loses."), (rng.choice(["move", "action"]), move)]
        answer = json.dumps(dict(rng.sample(data, 2)), indent=rng.choice([None, 2]))
        assert parse_move(rng.choice(["{}", "```json\n{}\n```"]).format(answer), view) == move


@pytest.mark.parametrize("name", MODULES)
@pytest.mark.parametrize("form", UNDECIDED)
def test_an_undecided_answer_is_refused(name, form):
    rng, moves = random.Random(0), all_moves(name)
    for _ in range(20):
        move, other = rng.sample(moves, 2)
        for legal in ([move, other], [move], [other]):
            with pytest.raises(ValueError, match="Your reply"):
                parse_move(filled(form, move, other), offering(name, legal))


def test_a_move_of_one_word_may_be_mere_prose():
    view = offering("parks", ["take red", "done"])
    assert parse_move("Nothing fits.\n**Done**", view) == "done"
    with pytest.raises(ValueError, match="several moves"):
        parse_move("Clearly take red is best.\nDone.", view)


def test_a_name_inside_another_is_not_taken_for_it():
    moves = all_moves("parks")
    pairs = [(short, long) for short in moves for long in moves if short != long and short in long]
    assert pairs
    for short, long in pairs:
        for move, other in ((short, long), (long, short)):
            assert parse_move(f"Move: {move}", offering("parks", [short, long])) == move
            with pytest.raises(ValueError, match="not legal now"):
                parse_move(f"Move: {move}", offering("parks", [other]))


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("parks", "complete card 0 of +7"),
        ("parks", "give red to 1"),
        ("parks", "give red to -1"),
        ("parks", "Once that is done, I withdraw."),
        ("poison", "red 1 in 10"),
        ("poison", "poison in 0, 1 or 2"),
        ("poison", "poison in 0, or 1"),
        ("poison", "2"),
        ("poison", ""),
        pytest.param("poison", "!" * 100_000, id="babble"),
    ],
)
def test_a_near_miss_is_refused(name, answer):
    with pytest.raises(ValueError, match="chooses no move"):
        parse_move(answer, offering(name, all_moves(name)))


@pytest.mark.parametrize(("name", "options"), VARIANTS, ids=[label(each) for _, each in VARIANTS])
def test_a_line_copied_from_the_prompt_is_read(name, options):
    for env in snapshots(MODULES[name].env(**options), seed=1, every=7):
        if is_over(env):
            break
        view = on_turn(env)
        lines = re.findall(r"^- .*", prompt(view).partition("Legal moves")[2], re.M)
        for form in ("{}", "Move: {}"):
            read = [parse_move(form.format(line), view) for line in lines]
            assert sorted(read) == sorted(view["legal"])


def test_a_refusal_tells_the_model_what_to_do():
    with pytest.raises(ValueError) as refusal:
        parse_move("Move: draw", offering("parks", ["take red", "done"]))
    assert str(refusal.value) == (
        '"draw" is not legal now. End your reply with a line that has "Move:" '
        "and the name of one legal move. Legal moves: take red, done"
    )
