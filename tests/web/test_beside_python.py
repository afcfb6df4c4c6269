"""Node plays whole games, and Python replays them and compares."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest

from potion_agents import load_agent
from potion_agents.catalogue import strategies_of
from potion_agents.levels import LEVELS
from potion_envs.batch import Batch
from potion_envs.catalogue import make_game
from potion_envs.records import Record
from potion_envs.views import view_of
from tests.card_sets import CHEAP, FEW
from tests.pictures.games import awkward_cards
from tests.playing import HOUSE_RULES, label
from tests.web.folders import exported, in_node

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:.* was trained")]

SCRIPTED = ["random", "greedy", "heuristic", *LEVELS]
MODES = [("poison", {"edition": edition}) for edition in ("zaubertraenke", "classic", "mini")]
MODES += [("parks", {"mode": mode}) for mode in ("base", "solo", "coop", "draft")]
OTHER_RULES = [
    *HOUSE_RULES,
    ("parks", {"challenge": "ranger-ready"}),
    ("parks", {"mode": "solo", "cards": CHEAP}),
    ("parks", {"mode": "base", "cards": FEW}),
    ("parks", {"mode": "coop", "cards": awkward_cards()}),
    ("parks", {"mode": "draft", "cards": "generated:5"}),
]
AGENT_SEED = 5
NEAR_TIE = 1e-4
PLAY = """
const { createHash } = await import("node:crypto");
const { games, viewEvery, agentSeed } = given;
const traces = [];
for (let seed = 0; seed < games; seed++) {
  // The default table, then all in turn, and then the two that are quickest to play.
  const sizes = seed <= 35 ? zoo.tableSizes : zoo.tableSizes.slice(0, 2);
  const game = newGame(seed ? { seed, players: sizes[seed % sizes.length] } : { seed });
  const { players } = game, hash = createHash("sha1"), agents = [], views = [];
  for (let step = 0; !game.over; step++) {
    const { observation, action_mask } = game.observation(game.turn);
    hash.update(observation).update(action_mask).update(Int32Array.of(game.turn, ...game.scores));
    if ((seed + step) % viewEvery === 0) {
      const seat = views.length % (players + 1), seen = game.observation(seat % players);
      views.push([step, game.view(seat < players ? seat : null)]);
      hash.update(seen.observation).update(seen.action_mask);
    }
    agents.push(zoo.agents[(Math.floor(seed / 5) + game.turn) % zoo.agents.length]);
    game.play(await choose(agents[step], game, { seed: agentSeed }));
  }
  views.push([agents.length, game.view(seed % players)]);
  traces.push({ saved: game.save(), hash: hash.digest("hex"), agents, views });
}
answer(traces);
"""


def compare(folder, agents, name, options, games, view_every):
    exported(folder, agents, name, **options)
    traces = in_node(
        folder, PLAY, {"games": games, "viewEvery": view_every, "agentSeed": AGENT_SEED}
    )
    loaded = {agent: load_agent(agent, name, seed=AGENT_SEED) for agent in agents}
    sizes = {trace["saved"]["options"]["players"] for trace in traces}
    for players in sizes:
        own = [trace for trace in traces if trace["saved"]["options"]["players"] == players]
        replay(make_game(name, **options | {"players": players}), own, loaded)
    return traces


def replay(game, traces, agents):
    batch = Batch(game, len(traces), seed=0, restart=False)
    batch.load(np.concatenate([game.begun(trace["saved"]["seed"], 0, None) for trace in traces]))
    hashes, views = [hashlib.sha1() for _ in traces], [dict(trace["views"]) for trace in traces]
    numbers = {move: number for number, move in enumerate(game.moves)}
    step = 0
    while len(rows := np.flatnonzero(~batch.over)):
        movers, moves = np.full(batch.size, "", object), np.zeros(batch.size, np.int64)
        observations, masks, turns = batch.observe(rows)
        facts = np.column_stack([turns, batch.states["scores"][rows, : game.players]])
        parts = observations, masks, facts.astype(np.int32)
        contents = np.hstack([part.view(np.uint8) for part in parts])
        for row, content in zip(rows.tolist(), contents, strict=True):
            hashes[row].update(content)
            if seen := views[row].get(step):
                assert seen == view_of(game, batch.states[row], seen["seat"])
                observation, mask, _ = game.observe(
                    batch.states, np.array([row]), seen["seat"] or 0
                )
                hashes[row].update(observation.tobytes() + mask.tobytes())
            movers[row] = traces[row]["agents"][step]
            moves[row] = numbers[traces[row]["saved"]["moves"][step]]
        for name, agent in agents.items():
            assert_same_moves(agent, batch, movers == name, moves)
        batch.advance(moves, ~batch.over)
        step += 1
    for trace, state, digest in zip(traces, batch.states, hashes, strict=True):
        _, last = trace["views"][-1]
        assert last == view_of(game, state, last["seat"])
        assert trace["saved"]["scores"] == view_of(game, state, None)["scores"]
        assert trace["hash"] == digest.hexdigest()


def assert_same_moves(agent, batch, where, moves):
    own = agent.act(batch, where)
    for row in np.flatnonzero(where & (own != moves)):
        planner = strategies_of(agent.game).planner
        network = load_agent(planner, agent.game) if agent.name in LEVELS else agent
        assert hasattr(network, "assess"), f"{agent.name} differs from Python"
        odds = network.assess(batch)[0][row]
        assert odds[moves[row]] == pytest.approx(odds[own[row]], abs=NEAR_TIE)


def over(cases):
    ids = [f"{name}-{label(options)}" for name, options in cases]
    return pytest.mark.parametrize(("name", "options"), cases, ids=ids)


@pytest.mark.long
@over(MODES)
def test_200_games_of_each_mode_are_pythons(tmp_path, name, options):
    agents = [*SCRIPTED, "champion"]
    traces = compare(tmp_path, agents, name, options, games=200, view_every=31)
    assert {agent for trace in traces for agent in trace["agents"]} == set(agents)
    sizes = {trace["saved"]["options"]["players"] for trace in traces}
    assert sizes >= set(make_game(name, **options).table_sizes)


@over(OTHER_RULES)
def test_house_rules_and_own_cards_play_and_save_as_in_python(tmp_path, name, options):
    traces = compare(tmp_path / "web", ["champion", "hard"], name, options, games=1, view_every=2)
    saved = traces[-1]["saved"]
    game = make_game(name, **options | {"players": saved["options"]["players"]})
    Record(game, saved["seed"], 0, saved["moves"]).save(tmp_path / "game.json")
    assert saved == json.loads((tmp_path / "game.json").read_text())


@pytest.mark.parametrize(
    ("name", "own"), [("poison", "run-v1"), ("parks", "policy-v2.safetensors")]
)
def test_a_users_policy_and_a_numbered_champion_play_as_in_python(tmp_path, name, own):
    policy = str(Path(__file__).parents[1] / "samples" / own)
    compare(tmp_path, [policy, "champion-v1"], name, {}, games=1, view_every=31)
