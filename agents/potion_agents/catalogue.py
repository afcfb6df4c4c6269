"""What each game supplies to the agents. A new game adds an entry here."""

from collections.abc import Callable, Mapping
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

from potion_agents.kit.lookahead import Lookahead
from potion_agents.kit.loops import Playouts, Script
from potion_agents.kit.objective import TrainingReward
from potion_agents.kit.web_bindings import WebBindings
from potion_envs.catalogue import env_id_of, name_of
from potion_envs.engine.loops import random_move
from potion_envs.game import Game


class Strategies(NamedTuple):
    scripts: Mapping[str, Script]  # the scripted agents, by name
    playouts: Playouts  # for `search`
    lookahead: Callable[[str, int], Lookahead]  # for `master`, by variant and table size
    web: WebBindings
    # A level asks the agent `planner` in the games where it `plans`, and elsewhere `impulse`.
    plans: Callable[[Any, int], bool]
    planner: str
    impulse: str
    reward: TrainingReward = TrainingReward()
    # The name of the champion's weights and of its preset.
    speciality: Callable[[Game], str] = attrgetter("published_variant")
    # What a team is measured by beside its wins, for each state.
    healed: Callable[[Any], Any] | None = None


def _poison() -> Strategies:
    from potion_agents.poison import levels, lookahead, search, web
    from potion_agents.poison.greedy import greedy, timid
    from potion_agents.poison.heuristic import heuristic

    scripts = {"random": random_move, "greedy": greedy, "timid": timid, "heuristic": heuristic}
    own = search.PLAYOUTS, lookahead.lookahead, web.BINDINGS, levels.plans
    # Not `champion`, so that the levels stay as they are when it gets stronger.
    return Strategies(scripts, *own, planner="champion-v1", impulse="timid")


def _parks() -> Strategies:
    from potion_agents.parks import champions, levels, lookahead, reward, search, web
    from potion_agents.parks.greedy import greedy
    from potion_agents.parks.planner.heuristic import heuristic

    scripts = {"random": random_move, "greedy": greedy, "heuristic": heuristic}
    own = search.PLAYOUTS, lookahead.lookahead, web.BINDINGS, levels.plans
    more = reward.REWARD, champions.speciality, reward.healed
    return Strategies(scripts, *own, "heuristic", "greedy", *more)


_GAMES = {"poison": _poison, "parks": _parks}


@cache
def strategies_of(game: str) -> Strategies:
    """Agents look these up at each use, so that they pickle without compiled code."""
    return _GAMES[name_of(env_id_of(game))]()
