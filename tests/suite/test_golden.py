"""Playthroughs that pin each `_v0`: its moves, layout, deals, rules and observations.

A released version is frozen, so a difference is a fault unless it corrects one. Then write the
files again with `python -m tests.suite.test_golden`, and read the diff.
"""

import hashlib
import json
from pathlib import Path

import pytest

from potion_envs.parks.cards.as_json import cards_to_json
from potion_envs.parks.cards.file import load_cards
from tests.playing import MODULES, TABLES, label

SAMPLES = Path(__file__).parents[1] / "samples"
GAMES = {
    "poison": [
        {"players": 4, "edition": "zaubertraenke", "rounds": 2},
        {"players": 3, "edition": "classic", "rounds": 2},
    ],
    "parks": [
        {"players": 1, "mode": "solo", "cards": "standard"},
        {"players": 2, "mode": "base", "cards": "standard"},
        {"players": 2, "mode": "draft", "cards": "standard"},
        {"players": 2, "mode": "coop", "cards": "hard"},
    ],
}
# By a move's first word. The player is fixed here, so that no baseline's tuning changes the files.
LIKED = ("rescue", "complete", "take", "mix")
UNLIKED = ("discard", "trade")
# Of a view's keys. The last three came after the first release.
UNPINNED = ("seats", "legal", "plays", "limit", "shown")


def digest(data):
    return hashlib.sha256(data).hexdigest()[:8]


def choose(legal, number):
    verbs = {name: name.split()[0] for name in legal}
    liked = [[name for name in legal if verbs[name] == verb] for verb in LIKED]
    harmless = [name for name in legal if verbs[name] not in UNLIKED]
    choices = legal if number % 7 == 6 else next(filter(None, [*liked, harmless, legal]))
    return choices[int(digest(str(number).encode()), 16) % len(choices)]


def brief(data):
    """Data on one line, with cards by name and without what is empty."""
    if isinstance(data, dict):
        pairs = (f"{key} {brief(value)}" for key, value in data.items() if value)
        return data.get("name") or "(" + ", ".join(pairs) + ")"
    return "[" + ", ".join(map(brief, data)) + "]" if isinstance(data, list) else str(data)


def flat(view):
    seats = view.get("seats", ())
    by_seat = {f"{key}[{n}]": value for n, seat in enumerate(seats) for key, value in seat.items()}
    return {key: value for key, value in view.items() if key not in UNPINNED} | by_seat


def playthrough(module, options):
    env = module.env(**options)
    env.reset(seed=0)
    yield f"\n# Game {label(options)}, seed 0"
    yield "# seat: move (legal moves, hash of all observations) | changes in seat 0's view"
    seen, number = flat(env.view(0)), 0
    yield from (f"{key}: {brief(value)}" for key, value in seen.items())
    while not env.terminations["player_0"]:
        view = env.view(env.agent_selection)
        move = choose(view["legal"], number)
        observed = observed_digest(env.state())
        env.step(env.moves.index(move))
        before, seen, number = seen, flat(env.view(0)), number + 1
        quiet = ("turn", "unseen", "hand_sizes", "acted")
        changes = [
            f"{key} {brief(value)}"
            for key, value in seen.items()
            if value != before[key] and not key.startswith(quiet)
        ]
        line = f"{view['turn']}: {move} ({len(view['legal'])}, {observed})"
        yield " | ".join([line, *changes])
    yield f"info: {env.infos['player_0']}"


def observed_digest(observations):
    """Rounded, so that the last bit of a division cannot matter."""
    return digest((observations * 4096).round().astype("<i4").tobytes())


def table_digest(module, options):
    batch, seen = module.batch(4, seed=0, **options), []
    step = batch.reset()
    for number in range(500):
        seen.append(observed_digest(step.observation) + digest(step.action_mask.tobytes()))
        legal = [mask.nonzero()[0] for mask in step.action_mask]
        step = batch.step([moves[number * number // 7 % len(moves)] for moves in legal])
    return digest("".join(seen).encode())


def golden(name):
    env = MODULES[name].env()
    lines = [f"# {env.game.env_id}", "# Written by: python -m tests.suite.test_golden", "\n# Moves"]
    lines += [f"{number} {move}" for number, move in enumerate(env.moves)]
    lines.append("\n# Observation: field, start, shape, low, high")
    for key, field in env.layout.fields.items():
        lines.append(f"{key} {env.layout[key].start} {field.shape} {field.low:g} {field.high:g}")
    lines.append("\n# Every table: a hash of a batch's observations and masks")
    lines += [f"{label(o)} {table_digest(MODULES[n], o)}" for n, o in TABLES if n == name]
    for options in GAMES[name]:
        lines += playthrough(MODULES[name], options)
    return "\n".join(lines) + "\n"


def sample_of(name):
    return SAMPLES / f"{name}-v0.txt"


@pytest.mark.parametrize("name", MODULES)
def test_a_released_game_never_changes(name):
    assert golden(name).splitlines() == sample_of(name).read_text("utf-8").splitlines()


@pytest.mark.parametrize(("cards", "expected"), [("standard", "2c6bbde0"), ("hard", "5b9c636a")])
def test_the_built_in_cards_never_change(cards, expected):
    assert digest(json.dumps(cards_to_json(load_cards(cards))).encode()) == expected


if __name__ == "__main__":
    for game in MODULES:
        sample_of(game).write_text(golden(game), "utf-8")
