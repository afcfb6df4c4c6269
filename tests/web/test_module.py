"""The JavaScript module's own work: saves, refusals, and keeping secrets."""

import json
import re
import zipfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from potion_cli.main import app
from potion_envs import poison_v0
from potion_envs.records import load_record
from tests.web.folders import exported, in_node

pytestmark = pytest.mark.slow

SAVED = """
const game = newGame({ seed: 7, players: 3, names: ["Zoë", "medium", "medium"] });
for (let move = 0; move < 9; move++) game.play(await choose("medium", game));
const saved = game.save();
"""
REFUSALS = {
    'game.play("red 9 in 0")': '"red 9 in 0" is illegal; the legal moves are: ',
    "game.play(zoo.moves.find((move) => !game.legal().includes(move)))": "is illegal",
    'game.play(choose("random", game))': "a promise that was not awaited",
    "game.play()": "undefined is illegal",
    "ended.play(zoo.moves[0])": "none, as the game is over",
    'choose("random", ended)': "the game is over",
    'choose("master", game)': 'the agent must be one of random, medium, champion, not "master"',
    'choose("toString", game)': "the agent must be one of",
    'choose("random", game.view(0))': "an agent takes a game",
    'choose("random", (await load()).newGame())': "an agent takes a game",
    'choose("random", game, { sead: 1 })': 'option must be one of seed, temperature, not "sead"',
    'choose("champion", game, 0.5)': "choose takes its options as an object, not 0.5",
    'choose("medium", game, { temperature: 1 })': "medium is no network",
    **{
        f'choose("champion", game, {{ temperature: {bad} }})': "temperature must be a number"
        for bad in ("-1", "NaN", "Infinity", '"1"', "null")
    },
    'assess("random", game)': "random is no network",
    'assess("champion", ended)': "the game is over",
    'assess("champion", game, { seed: 1 })': "assess's option must be one of temperature",
    "newGame().undo()": "there is no move to undo",
    "game.events(3)": "seat must be a whole number from 0 to 2, not 3",
    'newGame({ names: ["Ann"] })': "names must be a list of 4 strings",
    "newGame({ names: [1, 2, 3, 4] })": "names must be a list of 4 strings",
    'choose("random", game, { seed: -1 })': "seed must be a whole number",
    "game.view(3)": "seat must be a whole number from 0 to 2, not 3",
    "game.observation()": "seat must be a whole number",
    **{
        f"newGame({{ seed: {seed} }})": "seed must be a whole number from 0 to 9007199254740991"
        for seed in ("-1", "1.5", '"7"', "NaN", "null", "2 ** 53", "7n")
    },
    "newGame(7)": "as an object, not 7",
    "newGame(JSON.stringify(saved))": "as an object",
    "newGame({ players: 7 })": "players must be one of 2, 3, 4, 5, 6, not 7",
    'newGame({ players: "3" })': 'not "3"',
    'newGame({ edition: "classic" })': 'exported with edition "zaubertraenke", not "classic"',
    "newGame({ sead: 7 })": 'without the option "sead"',
    "newGame({ ...saved, version: 2 })": "its version must be 1, not 2",
    'newGame({ ...saved, game: "potions/parks-v0" })': 'its game must be "potions/poison-v0"',
    "newGame({ ...saved, moves: undefined })": 'it lacks the key "moves"',
    "newGame({ ...saved, moves: 3 })": "must be lists",
    "newGame({ ...saved, options: null })": "its options must be an object",
    "newGame({ ...saved, options: { players: 3 } })": "without this folder's option",
    "newGame({ ...saved, options: { ...saved.options, limit: 9 } })": 'option "limit"',
    "newGame({ ...saved, seed: 8 })": "it was edited in one of",
    "newGame({ ...saved, moves: saved.moves.slice(0, 4) })": "cut off after move 4",
    "newGame({ ...saved, moves: saved.moves.with(2, null) })": "move 3 was edited",
    "newGame({ ...saved, moves: [...saved.moves, game.legal()[0]] })": "move 10 was edited or",
    "newGame({ ...saved, scores: [1, 2, 3] })": "its moves lead to scores [0,0,0]",
}


@pytest.fixture(scope="module")
def poison(tmp_path_factory):
    agents = ["random", "medium", "champion"]
    return exported(tmp_path_factory.mktemp("web"), agents, "poison", rounds=1)


def test_a_saved_game_goes_on_and_opens_in_review(poison, tmp_path):
    script = """
    const again = newGame(JSON.parse(JSON.stringify(saved)));
    while (!game.over) {
      assert.deepEqual(again.view(1), game.view(1));
      for (const each of [game, again]) each.play(await choose("random", each));
    }
    assert.deepEqual(again.save(), game.save());
    answer(saved);
    """
    file = tmp_path / "game.json"
    file.write_text(json.dumps(in_node(poison, SAVED + script)))
    record = load_record(file)
    assert (len(record.moves), record.players) == (9, ["Zoë", "medium", "medium"])
    result = CliRunner().invoke(app, ["review", str(file), "--agent", "master:2", "--seat", "0"])
    assert "weighed 3 moves" in result.output


def test_a_record_from_python_goes_on(poison, tmp_path):
    env = poison_v0.env(rounds=1)
    env.reset(seed=2**53 - 1)
    env.reset()
    for _ in range(5):
        env.step(env.last()[0]["action_mask"].argmax())
    env.record(["Zoë", "猫", "🧪", '"\x7f\n']).save(tmp_path / "game.json")
    record = json.loads((tmp_path / "game.json").read_text())
    script = "const game = newGame(given); answer([game.view(2), game.save()])"
    assert in_node(poison, script, record) == [env.view("player_2"), record]


def test_bad_input_throws_a_clear_error_and_leaves_the_game_as_it_was(poison):
    script = """
    const ended = newGame(), before = game.view(0), messages = [];
    while (!ended.over) ended.play(ended.legal()[0]);
    for (const attempt of [ATTEMPTS]) {
      messages.push(await attempt().then(() => "no error", (error) => error.message));
      assert.deepEqual([game.view(0), game.save()], [before, saved]);
    }
    answer(messages);
    """
    attempts = ", ".join(f"async () => {call}" for call in REFUSALS)
    messages = in_node(poison, SAVED + script.replace("ATTEMPTS", attempts))
    for (call, cause), message in zip(REFUSALS.items(), messages, strict=True):
        assert cause in message, call


def test_what_a_game_gives_out_is_a_copy(poison):
    script = """
    const spoil = (data) => Object.entries(data).forEach(([key, value]) => {
      if (typeof value === "object" && value !== null) spoil(value);
      data[key] = 9;
    });
    const all = () => [game.view(0), game.save(), game.observation(0), game.scores, game.legal(),
      game.events(0), game.names];
    const before = structuredClone(all());
    spoil([all(), zoo.moves, zoo.parts]);
    assert.deepEqual(all(), before);
    answer(JSON.stringify(game));
    """
    assert in_node(poison, SAVED + script) == "{}"


def test_a_save_of_version_1_goes_on(poison):
    with zipfile.ZipFile(Path(__file__).parents[1] / "samples/web-v1.zip") as sample:
        saved = json.loads(sample.read("game.json"))
    assert in_node(poison, "answer(newGame(given).save())", saved) == saved


def test_undo_goes_back_through_every_position_and_on_by_another_way(poison):
    script = """
    const all = (game) => [game.save(), game.view(0), game.events(0)];
    const game = newGame({ seed: 3 }), earlier = [];
    while (!game.over) {
      const move = await choose("random", game);
      earlier.push([move, all(game)]);
      game.play(move);
    }
    for (const step of earlier.toReversed()) assert.deepEqual([game.undo(), all(game)], step);
    while (!game.over) game.play(game.legal()[0]);
    assert.deepEqual(all(game), all(newGame(game.save())));
    answer(earlier.length);
    """
    assert in_node(poison, script) == 50


def test_random_follows_the_games_seed_unless_given_one(poison):
    script = """
    const place = async (seed, options) => {
      const game = newGame({ seed }), legal = game.legal();
      return legal.indexOf(await choose("random", game, options)) / legal.length;
    };
    const seeds = [...Array(60).keys()];
    const all = (options) => Promise.all(seeds.map((seed) => place(seed, options(seed))));
    answer([await all(() => undefined), await all((seed) => ({ seed }))]);
    """
    unasked, asked = in_node(poison, script)
    assert unasked == asked
    assert {int(4 * place) for place in unasked} == {0, 1, 2, 3}


def test_a_game_and_a_save_work_inside_a_proxy(poison):
    script = """
    const wrapped = new Proxy(newGame(new Proxy(saved, {})), {});
    for (const each of [game, wrapped]) each.play(await choose("champion", each));
    assert.deepEqual([wrapped.view(0), wrapped.events(0)], [game.view(0), game.events(0)]);
    assert.deepEqual(await assess("champion", wrapped), await assess("champion", game));
    wrapped.undo();
    assert.deepEqual(wrapped.save(), saved);
    """
    in_node(poison, SAVED + script)


def test_deals_that_differ_only_in_other_hands_look_alike(tmp_path):
    script = """
    answer(Array.from({ length: 200 }, (_, seed) => {
      const game = newGame({ seed });
      return [game.view(0), game.observation(0), game.view(1).hand];
    }));
    """
    seen, others = {}, {}
    for view, observation, hand in in_node(
        exported(tmp_path, ["random"], "poison", edition="mini"), script
    ):
        known = view["dealer"], *view["hand"]
        assert seen.setdefault(known, (view, observation)) == (view, observation)
        others.setdefault(known, set()).add(tuple(hand))
    assert max(map(len, others.values())) > 3


def test_secret_choices_stay_out_of_other_seats_views(tmp_path):
    script = """
    const game = newGame({ seed: 1, players: 3 }), secrets = { setup: 0, gather: 0 };
    while (!game.over && game.view().day < 2) {
      const mover = game.turn, watcher = (mover + 1) % 3, { phase, roll } = game.view();
      const looks = new Map();
      for (const move of phase in secrets ? game.legal() : []) {
        const next = newGame(game.save());
        next.play(move);
        const seen = [next.view(watcher), next.view(), next.observation(watcher)];
        if (seen[0].phase !== phase || seen[0].roll !== roll) continue;
        if (looks.has(next.turn)) {
          assert.deepEqual(seen, looks.get(next.turn));
          secrets[phase]++;
        }
        looks.set(next.turn, seen);
      }
      game.play(await choose("heuristic", game));
    }
    answer(secrets);
    """
    assert min(in_node(exported(tmp_path, ["heuristic"], "parks"), script).values()) > 2


def test_the_manuals_example_plays_a_game(tmp_path):
    page = (Path(__file__).parents[2] / "docs/web.md").read_text()
    example = re.search(r"^```js\n(.*?)^```", page, re.MULTILINE | re.DOTALL)[1]
    folder = exported(tmp_path, ["medium"], "poison")
    _, _, body = example.partition("await load();")
    saved = in_node(folder, body + "answer(again.save());")
    assert saved["over"]
