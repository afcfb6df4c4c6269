"""Every game's tables, and ways to play at them."""

import random

import pytest

from potion_agents import load_agent
from potion_envs import parks_v0, poison_v0
from potion_envs.batch import Batch
from tests.card_sets import CHEAP

MODULES = {"poison": poison_v0, "parks": parks_v0}
POISON_TABLES = [
    {"players": players, "edition": edition}
    for edition in ("zaubertraenke", "classic")
    for players in (3, 4, 5, 6)
]
POISON_HOUSE_RULES = [
    {"players": 2, "edition": "mini"},
    {"players": 2, "edition": "zaubertraenke"},
    {"players": 2, "edition": "classic", "limit": 7},
    {"players": 6, "edition": "zaubertraenke", "limit": 10, "rounds": 2},
    # The highest piles, the lowest limit, and one card a hand.
    {"players": 3, "edition": "classic", "deck": ["red 1", "red 2", "red 3", "blue 1"] * 3},
    {"players": 3, "edition": "zaubertraenke", "limit": 1, "deck": ["red 1", "blue 1"] * 3},
    {"players": 5, "edition": "classic", "deck": ["poison"] * 5},
]
PARKS_TABLES = [{"players": 1, "mode": "solo"}] + [
    {"players": players, "mode": mode}
    for mode in ("base", "coop", "draft")
    for players in (2, 3, 4, 5)
]
PARKS_HOUSE_RULES = [
    {"players": 1, "mode": "solo", "days": 6, "abilities": False},
    {"players": 5, "mode": "base", "days": 1, "inventory": 3},
    {"players": 2, "mode": "base", "days": 3, "inventory": 8, "abilities": False},
    {"players": 5, "mode": "draft", "days": 2, "inventory": 1},
    {"players": 5, "mode": "coop", "days": 2, "inventory": 4},
    {"players": 2, "mode": "coop", "days": 6, "inventory": 7, "abilities": False},
]
HOUSE_RULES = [("poison", options) for options in POISON_HOUSE_RULES]
HOUSE_RULES += [("parks", options) for options in PARKS_HOUSE_RULES]
TABLES = [("poison", options) for options in POISON_TABLES]
TABLES += [("parks", options) for options in PARKS_TABLES]
# One table for each edition and mode.
VARIANTS = [(name, options) for name, options in TABLES if options["players"] in (1, 3)]

# By a move's first word. Uniformly random players throw away most of what they gather.
_EAGERNESS = {"complete": 300, "rescue": 300, "take": 30, "discard": 0.3, "trade": 0.4}


def label(options):
    return "-".join(str(value) for value in options.values() if not isinstance(value, dict | list))


def over(tables):
    """Run a test for each of these sets of options."""
    return pytest.mark.parametrize("options", tables, ids=label)


def _over_games(tables):
    cases = [
        pytest.param(MODULES[name], options, id=f"{name}-{label(options)}")
        for name, options in tables
    ]
    return pytest.mark.parametrize(("module", "options"), cases)


every_table = _over_games(TABLES)
every_house_rule = _over_games(HOUSE_RULES)
every_variant = _over_games(VARIANTS)
every_game = pytest.mark.parametrize("module", MODULES.values(), ids=MODULES)


def lively(module, options):
    """The options, with cards cheap enough that careless players score and co-op lasts."""
    return options | {"cards": CHEAP} if module is parks_v0 else options


def player(style, env, seed):
    """A function that picks a legal action in the env: `eager`, `random` or a baseline's."""
    rng = random.Random(seed)
    if style in ("eager", "random"):
        weights = _EAGERNESS if style == "eager" else {}

        def pick():
            state = env.states[0]
            legal = sorted(state["legal"][: state["legal_count"]].tolist())
            odds = [weights.get(env.moves[move].split()[0], 1) for move in legal]
            return rng.choices(legal, odds)[0]

        return pick
    agent = load_agent(style, env.game.name, seed=seed)
    return lambda: int(agent.act(batch_of(env))[0])


def batch_of(env):
    """A batch of one game that shares the env's record."""
    batch = Batch(env.game, 1, seed=0, restart=False)
    batch.load(env.states)
    return batch


def is_over(env):
    return bool(env.states["over"][0])


def positions(env, seed, style="eager"):
    """Play a whole game. Before each move, yield its action."""
    env.reset(seed=seed)
    yield from play_on(env, seed, style)


def play_on(env, seed, style="eager"):
    pick = player(style, env, seed)
    while not is_over(env):
        action = pick()
        yield action
        env.step(action)


def play(env, *names):
    for name in names:
        env.step(env.moves.index(name))


def snapshots(env, seed, every, style="eager"):
    """Copies of a game at every so many moves, and at its end."""
    for number, _ in enumerate(positions(env, seed, style)):
        if number % every == 0 or number < 3:
            yield fork(env)
    yield env


def fork(env):
    return env.clone()


def known_to(env, seat):
    """All that the env tells a seat, in a form that compares with ==."""
    agent = env.possible_agents[seat]
    arrays = {name: array.tobytes() for name, array in env.observe(agent).items()}
    return {**arrays, "view": env.view(agent), "info": env.infos[agent]}


def an_illegal_action(env):
    return env.observe(env.agent_selection)["action_mask"].tolist().index(0)
