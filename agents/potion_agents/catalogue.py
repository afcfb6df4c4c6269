"""What each game supplies to the agents. A new game adds an entry here."""

from collections.abc import Callable, Mapping
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from potion_agents.kit.lookahead import Lookahead
from potion_agents.kit.loops import Chooser, Playouts
from potion_agents.kit.objective import TrainingReward
from potion_agents.kit.web_parts import WebParts
from potion_envs.catalogue import env_id_of, name_of
from potion_envs.game import Game


class Strategies(NamedTuple):
    choosers: Mapping[str, Chooser]  # the scripted agents, by name
    playouts: Playouts  # for `search`
    lookahead: Callable[[str, int], Lookahead]  # for `master`, by variant and table size
    reward: TrainingReward
    # A level asks the agent `planner` in the games where it `plans`, and elsewhere `impulse`.
    plans: Chooser
    planner: str
    impulse: str
    web: WebParts
    # The name of the champion's weights and of its preset.
    speciality: Callable[[Game], str] = attrgetter("published_variant")


def _poison() -> Strategies:
    from potion_agents.poison import baselines, levels, lookahead, reward, search, web

    own = baselines.CHOOSERS, search.PLAYOUTS, lookahead.lookahead, reward.REWARD, levels.PLANS
    # Not `champion`, so that the levels stay as they are when it gets stronger.
    return Strategies(*own, planner="champion-v1", impulse="timid", web=web.PARTS)


def _parks() -> Strategies:
    from potion_agents.parks import baselines, champions, levels, lookahead, reward, search, web

    own = baselines.CHOOSERS, search.PLAYOUTS, lookahead.lookahead, reward.REWARD, levels.PLANS
    return Strategies(
        *own, planner="heuristic", impulse="greedy", web=web.PARTS, speciality=champions.speciality
    )


_GAMES = {"poison": _poison, "parks": _parks}


@cache
def strategies_of(game: str) -> Strategies:
    """Agents look these up at each use, so that they pickle without compiled code."""
    return _GAMES[name_of(env_id_of(game))]()
