"""A seat is told all that is public, and nothing else."""

import numpy as np
import pytest

from potion_agents import load_agent
from potion_agents.scripted.baselines import BASELINES
from potion_envs import parks_v0
from tests.card_sets import EXTREMES
from tests.playing import (
    MODULES,
    PARKS_TABLES,
    TABLES,
    batch_of,
    every_game,
    every_table,
    every_variant,
    fork,
    is_over,
    known_to,
    lively,
    over,
    snapshots,
)

HIDDEN_CARDS = {"poison": "hands", "parks": "deck"}


def redrawn(env, seat, seed):
    other = fork(env)
    env.game.kernels.redraw(other.states, seat, seed)
    return other


@every_table
def test_redrawing_the_unknown_changes_nothing_that_a_seat_is_told(module, options):
    for env in snapshots(module.env(**lively(module, options)), seed=0, every=13):
        for seat in range(options["players"]):
            assert known_to(redrawn(env, seat, seed=seat), seat) == known_to(env, seat)


@every_table
@pytest.mark.parametrize("baseline", BASELINES)
def test_redrawing_the_unknown_changes_no_baselines_move(module, options, baseline):
    batch, twin = (module.batch(6, seed=0, **options) for _ in range(2))
    batch.reset()
    agent = load_agent(baseline, batch.game.name)
    for step in range(200):
        states = batch.states.copy()
        for index, seat in enumerate(batch.seats.tolist()):
            batch.game.kernels.redraw(states[index : index + 1], seat, step)
        twin.load(states)
        actions = agent.act(batch)
        assert (agent.act(twin) == actions).all()
        batch.advance(actions)


@every_table
def test_redraws_vary_with_their_seed_alone(module, options):
    env = module.env(**options)
    env.reset(seed=0)
    field = HIDDEN_CARDS[env.game.name]
    for draw in (lambda s: redrawn(env, 0, s), lambda s: module.from_view(env.view(0), s)):
        deals = [draw(seed).states[field].tobytes() for seed in (0, 1, 2, 3, 4, 0)]
        assert len({env.states[field].tobytes(), *deals}) == 6
        assert deals[0] == deals[-1]


@every_variant
def test_a_redraw_replaces_future_chance(module, options):
    """With the hidden cards put back, only later deals and rolls can differ."""

    def ending(env):
        batch = batch_of(env)
        while not is_over(env):
            batch.advance(batch.random_actions())
        return repr(env.view(0))

    env = module.env(**options)
    env.reset(seed=0)
    field = HIDDEN_CARDS[env.game.name]
    others = [redrawn(env, 0, seed) for seed in range(3)]
    for other in others:
        other.states[field] = env.states[field]
        env.game.kernels.relist(other.states)
    assert len({ending(each) for each in (env, *others)}) == 4


@every_table
def test_moves_that_a_seat_can_tell_apart_change_its_observation(module, options):
    compared = 0
    for env in snapshots(module.env(**lively(module, options)), seed=1, every=29):
        results = [{} for _ in env.agents]
        for action in np.flatnonzero(env.observe(env.agent_selection)["action_mask"])[::2]:
            after = fork(env)
            after.step(action)
            for seat, views in enumerate(results[:2]):
                known = known_to(after, seat)
                assert views.setdefault(known["observation"], known["view"]) == known["view"]
        compared += len(results[0]) > 1
    assert compared


@every_table
def test_observations_keep_within_their_box(module, options):
    assert_within_box(module.batch(16, seed=0, **options), "heuristic", steps=400)


@over([table for table in PARKS_TABLES if table["players"] in (1, 2, 5)])
@pytest.mark.parametrize("cards", EXTREMES.values(), ids=EXTREMES)
def test_extreme_cards_keep_observations_and_scores_within_bounds(options, cards):
    batch = parks_v0.batch(4, seed=0, cards=cards, **options)
    assert_within_box(batch, "greedy", steps=90 * options["players"] + 20)


def assert_within_box(batch, baseline, steps):
    agent, step = load_agent(baseline, batch.game.name), batch.reset()
    lowest, highest = batch.game.score_range
    for _ in range(steps):
        assert (batch.layout.low <= step.observation).all()
        assert (step.observation <= batch.layout.high).all()
        assert lowest <= step.final_scores.min() <= step.final_scores.max() <= highest
        step = batch.step(agent.act(batch))


@every_game
def test_every_table_has_the_same_spaces(module):
    tables = [options for name, options in TABLES if MODULES[name] is module]
    first, *others = (module.env(**lively(module, options)) for options in tables)
    for env in (*others, module.env()):
        assert env.observation_space("player_0") == first.observation_space("player_0")
        assert env.moves == first.moves
