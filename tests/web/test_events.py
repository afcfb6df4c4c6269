"""Events, moves' parts and assessments, each beside what Python gives."""

import json
from collections import Counter

import pytest

from potion_agents import load_agent
from potion_envs.batch import Batch
from potion_envs.catalogue import make_game
from potion_envs.records import Record
from tests.card_sets import FEW
from tests.web.folders import exported, in_node
from tests.web.test_beside_python import MODES, over

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:.* was trained")]

# For each game: its save, everyone's events, and how many of them seat 0 had after each move.
PLAY = """
const games = [];
for (let seed = 0; seed < 4; seed++) {
  const game = newGame({ seed }), counts = [];
  let earlier = [];
  while (!game.over) {
    game.play(await choose(zoo.agents[seed % 2], game));
    const events = game.events(0);
    assert.equal(JSON.stringify(events.slice(0, earlier.length)), JSON.stringify(earlier));
    counts.push(events.filter(({ type }) => type === "move").length);
    earlier = events;
  }
  const sorted = (events) => events.map((event) => JSON.stringify(event)).sort();
  assert.deepEqual(sorted(earlier), sorted(game.events()));
  games.push({ saved: game.save(), events: game.events(), counts });
}
answer(games);
"""


def played(folder, name, options):
    game = make_game(name, **options)
    for each in in_node(exported(folder, ["heuristic", "random"], name, **options), PLAY):
        record = Record(game, each["saved"]["seed"], 0, each["saved"]["moves"])
        *events, end = each["events"]
        views = [list(record.views(seat)) for seat in range(game.players)]
        assert end == {"type": "end", **{key: views[0][-1][key] for key in ("scores", "winners")}}
        turns = [view["turn"] for view in views[0]]
        steps = [(move, *views[turns[n]][n : n + 2]) for n, move in enumerate(record.moves)]
        yield steps, events, each["counts"]


def move_event(move, before, **did):
    return {"type": "move", "seat": before["seat"], "move": move, **did}


def poison_events(move, before, after):
    seat, ended = before["seat"], after["over"] or after["round"] > before["round"]
    piles = after["last_captured" if ended else "captured"]
    cards = before["cauldrons"][int(move[-1])]["cards"]
    yield move_event(move, before, captured=cards * (piles[seat] != before["captured"][seat]))
    if ended:
        colours = ["red", "blue", "yellow"]
        second = {colour: sorted(pile[colour] for pile in piles)[-2] for colour in colours}
        immune = [[colour for colour in colours if pile[colour] > second[colour]] for pile in piles]
        penalties = [
            2 * pile["poison"] + sum(pile[colour] for colour in colours if colour not in free)
            for pile, free in zip(piles, immune, strict=True)
        ]
        scored = {"captured": piles, "immune": immune, "penalties": penalties}
        yield {"type": "round", "round": before["round"], **scored, "scores": after["scores"]}


@over(MODES[:3])
def test_poisons_events_are_what_pythons_views_show(tmp_path, name, options):
    for steps, events, counts in played(tmp_path, name, options):
        assert events == [event for step in steps for event in poison_events(*step)]
        assert counts == list(range(1, len(steps) + 1))


def card_named(move, view):
    match move.split():
        case ["take", "field", place]:
            return view["field"][int(place)]["name"]
        case ["rescue", place]:
            return view["coop"]["critical"][int(place)]["animal"]["name"]
        case [_, "card", slot, *rest]:
            owner = view["seat"] + (int(rest[1]) if "of" in rest else 0)
            return view["seats"][owner % len(view["seats"])]["hand"][int(slot)]["name"]


def parks_events(move, before, after):
    old, new = (view["seats"][before["seat"]] for view in (before, after))
    drawn = [card["name"] for card in new["hand"] if card and card not in old["hand"]]
    spent = list((Counter(old["potions"]) - Counter(new["potions"])).elements())
    yield move_event(
        move,
        before,
        card=card_named(move, before),
        drawn=drawn[0] if move.startswith(("draw", "replace")) else None,
        completed=min({*new["completed"]} - {*old["completed"]}, default=None),
        spent=move.split()[1:3] if move.startswith("trade") else spent,
    )
    healing = ("heal", "pay", "swap")
    if before["phase"] in healing and (after["over"] or after["phase"] not in healing):
        cases = (
            after["coop"]["critical"][len(before["coop"]["critical"]) :] if after["coop"] else []
        )
        critical = [case["animal"]["name"] for case in cases]
        yield {"type": "day", "day": before["day"], "scores": after["scores"], "critical": critical}
    if after["phase"] in ("gather", "draft") and moment(before) != moment(after):
        yield {"type": "roll", **{key: after[key] for key in ("day", "roll", "dice", "pot")}}


def moment(view):
    return view["day"], view["roll"], view["phase"]


@over([*MODES[3:], ("parks", {"cards": FEW})])
def test_parks_events_are_what_pythons_views_show_and_secrets_wait(tmp_path, name, options):
    for steps, events, counts in played(tmp_path, name, options):
        assert events == [event for step in steps for event in parks_events(*step)]
        withheld = 0
        for made, ((_, before, after), count) in enumerate(zip(steps, counts, strict=True), 1):
            secret = before["phase"] == "gather" or (
                before["phase"] == "setup" and not after["coop"]
            )
            still = secret and moment(before) == moment(after)
            withheld = withheld + (before["seat"] != 0) if still else 0
            assert count == made - withheld


def test_parts_tell_every_move_apart(tmp_path):
    blank = dict.fromkeys(["colour", "card", "place", "steps"]) | {"ingredients": []}
    examples = {
        "red 5 in 2": {"verb": "play", "colour": "red", "card": "red 5", "value": 5, "place": 2},
        "poison in 0": {
            "verb": "play",
            "colour": "poison",
            "card": "poison",
            "value": 4,
            "place": 0,
        },
        "mix green": blank | {"verb": "mix", "colour": "green", "ingredients": ["blue", "yellow"]},
        "trade white gray for red": blank
        | {"verb": "trade", "colour": "red", "ingredients": ["white", "gray"]},
        "complete card 2 of +3": blank | {"verb": "complete", "card": 2, "steps": 3},
        "give extract to +1": blank | {"verb": "give extract", "steps": 1},
        "take field 1": blank | {"verb": "take field", "place": 1},
        "swap card 0 for field 2": blank | {"verb": "swap", "card": 0, "place": 2},
        "done": blank | {"verb": "done"},
    }
    found = {}
    for name in ("poison", "parks"):
        parts = in_node(exported(tmp_path / name, ["random"], name), "answer(zoo.parts)")
        assert tuple(parts) == make_game(name).moves
        assert len(set(map(json.dumps, parts.values()))) == len(parts)
        found |= parts
    assert {move: found[move] for move in examples} == examples


@pytest.mark.parametrize("name", ["poison", "parks"])
def test_assessments_and_sampled_moves_are_pythons(tmp_path, name):
    script = """
    const game = newGame({ seed: 4 }), steps = [], temperature = 3;
    while (!game.over && steps.length < 150) {
      const move = await choose("champion", game, { temperature });
      const opinions = [await assess("champion", game)];
      opinions.push(await assess("champion", game, { temperature }));
      steps.push({ move, opinions, view: game.view(game.turn) });
      game.play(move);
    }
    answer(steps);
    """
    steps = in_node(exported(tmp_path, ["champion"], name), script)
    agents = [load_agent("champion", name, seed=4, temperature=each) for each in (0, 3)]
    batch = Batch(make_game(name), 1, seed=0, restart=False)
    batch.load(batch.game.begun(4, 0, None))
    unlikely = 0
    for step in steps:
        for agent, opinion in zip(agents, step["opinions"], strict=True):
            expected = agent.probabilities(step["view"])
            assert opinion["probabilities"] == pytest.approx(expected, abs=1e-4)
            assert opinion["value"] == pytest.approx(agent.value(step["view"]), abs=1e-3)
        likeliest, sampled = (agent.act(batch)[0] for agent in agents)
        assert step["move"] == batch.moves[sampled]
        unlikely += sampled != likeliest
        batch.advance([sampled])
    assert unlikely > 10
