"""Run by test_bounds.py in a process of its own, in which compiled code checks every index."""

import copy
import re
from functools import cache, reduce
from operator import getitem

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from potion_agents import load_agent
from potion_agents.scripted.baselines import BASELINES
from potion_envs import parks_v0
from tests.card_sets import CHEAP, EXTREMES, FEW, FIVE_BIOMES
from tests.playing import (
    MODULES,
    PARKS_TABLES,
    VARIANTS,
    an_illegal_action,
    batch_of,
    every_game,
    every_table,
    fork,
    is_over,
    label,
    over,
    positions,
)

LONGEST_GAME = 3000
ODDITIES = [None, True, False, -1, 0, 1, 2, 3, 5, 127, 2**70, 0.5, "", "red", [], {}, [None] * 3]
GONE = object()


@every_game
@pytest.mark.parametrize("turn", [6, -1])  # past each end of the table, yet inside the state
def test_the_checks_are_on(module, turn):
    batch = module.batch(1, seed=0)
    batch.reset()
    for _ in range(batch.players):  # past any set-up, whose moves are the same for every seat
        batch.advance(batch.random_actions())
    batch.states["turn"] = turn
    with pytest.raises(IndexError):
        batch.game.kernels.relist(batch.states)


def play_games(batch, baseline):
    agent, finished = load_agent(baseline, batch.game.name), 0
    batch.reset()
    while finished < batch.size:
        finished += batch.step(agent.act(batch)).done.sum()


@every_table
@pytest.mark.parametrize("baseline", BASELINES)
def test_whole_games(module, options, baseline):
    play_games(module.batch(32 if baseline == "random" else 4, seed=0, **options), baseline)


@over([table for table in PARKS_TABLES if table["players"] in (1, 5)])
@pytest.mark.parametrize("baseline", BASELINES)
def test_whole_games_with_unusual_cards(options, baseline):
    for cards in (CHEAP, FEW, FIVE_BIOMES, *EXTREMES.values()):
        play_games(parks_v0.batch(2, seed=0, cards=cards, **options), baseline)


@cache
def real_views(variant):
    """Views from a few games, by phase, so that the rare phases are drawn as often as any."""
    name, options = VARIANTS[variant]
    views = {}
    for seed, style in enumerate(("eager", "greedy", "eager")):
        cards = {"cards": FEW} if name == "parks" and seed == 2 else {}
        env = MODULES[name].env(on_illegal="forfeit", **options, **cards)
        for number, _ in enumerate(positions(env, seed, style)):
            view = env.view(env.agent_selection if number % 3 else 0)
            views.setdefault(view.get("phase"), []).append(view)
            if number % 20 == 0:
                ended = fork(env)
                ended.step(an_illegal_action(ended))
                views.setdefault("over", []).append(ended.view(0))
        views["over"] += [env.view(0)] * 5
    return list(views.values())


def paths_in(data, path=()):
    """The way to each value, but for the insides of cards and of a card set."""
    if path:
        yield path
    if isinstance(data, list):
        for place, item in enumerate(data):
            yield from paths_in(item, (*path, place))
    elif isinstance(data, dict) and "name" not in data and path != ("options", "cards"):
        for key, value in data.items():
            yield from paths_in(value, (*path, key))


def mutate(view, other, rng):
    """Change one value to an oddity, a near miss, or what another real view has there."""
    *way, key = rng.choice(list(paths_in(view)))
    if rng.random() < 0.5:  # or else the long lists would get nearly every mutation
        top = rng.choice(list(view))
        *way, key = rng.choice(list(paths_in(view[top], (top,))))
    holder = reduce(getitem, way, view)
    old = holder[key]
    near = [GONE, rng.choice(ODDITIES)]
    if isinstance(old, int):
        near += [not old] * 2 if isinstance(old, bool) else [old + 1, old - 1]
    elif isinstance(old, list) and old:
        near += [old[1:], old + old[:1], old[::-1]]
    if (*way, key) in set(paths_in(other)):
        near += [reduce(getitem, way, other)[key]] * 3
    new = rng.choice(near)
    if new is GONE:
        del holder[key]
    else:
        holder[key] = copy.deepcopy(new)


def without_derived_keys(view):
    """Left in, these would give most mutations away before the deeper checks had to."""
    for key in ("legal", "deck_size", "days", "rounds"):
        view.pop(key, None)
    for seat in view.get("seats", ()):
        for key in ("limit", "animals", "experiment_value", "parts"):
            del seat[key]
    return view


@pytest.mark.parametrize("variant", range(len(VARIANTS)), ids=[label(o) for _, o in VARIANTS])
@settings(max_examples=250)
@given(rng=st.randoms(use_true_random=True))
def test_a_mutated_view_is_refused_by_a_key_or_plays_to_its_end(variant, rng):
    module, phases = MODULES[VARIANTS[variant][0]], real_views(variant)
    real, other = (rng.choice(rng.choice(phases)) for _ in range(2))
    view = without_derived_keys(copy.deepcopy(real))
    for _ in range(rng.choice((1, 1, 2, 3))):
        mutate(view, other, rng)
    try:
        env = module.from_view(view, seed=0)
    except ValueError as error:
        words = re.findall(r"\w+", str(error).removeprefix("the view is impossible"))
        assert {*real, *real["options"], "ability", "potions"} & set(words), error
        return
    batch = batch_of(env)
    agent = load_agent(rng.choice(("random", *BASELINES)), env.game.name)
    for _ in range(LONGEST_GAME):
        observation = batch.observe()[0]
        assert (env.layout.low <= observation).all() and (observation <= env.layout.high).all()
        if is_over(env):
            break
        batch.advance(agent.act(batch))
    assert is_over(env)
    assert module.from_view(env.view(0)).view(0) == env.view(0)
