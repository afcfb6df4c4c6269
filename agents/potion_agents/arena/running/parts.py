"""What local workers and a cluster share: sending a contest, and taking its parts back."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import cloudpickle
from threadpoolctl import threadpool_limits

from potion_agents.arena.contest import Contest, Played
from potion_agents.arena.isolated import IsolatedBot

PARTS_AHEAD = 4  # for each worker, so that one slow part leaves nobody idle

Parts = Generator[Played, None, None]


def pack(contest: Contest) -> bytes:
    """A contest with its policies and its users' code, for a worker."""
    for agent in contest.agents:
        try:
            cloudpickle.dumps(agent)
        except Exception as error:
            raise ValueError(
                f"the agent {agent.name} cannot be sent to a worker ({error}). "
                "Put it in a file and name it as my_bot.py:NAME, which each worker loads itself"
            ) from error
    return cloudpickle.dumps(contest)


def in_order(
    parts: Sequence[range],
    submit: Callable[[range], Any],
    collect: Callable[[Any], Played],
    ahead: Callable[[], int],
) -> Parts:
    """Keep some parts under way, and wait for the earliest, so that even failures repeat."""
    waiting: deque[Any] = deque()
    for part in parts:
        waiting.append(submit(part))
        while len(waiting) > ahead():
            yield collect(waiting.popleft())
    while waiting:
        yield collect(waiting.popleft())


@lru_cache(maxsize=1)
def unpack(packed: bytes) -> Contest:
    contest = cloudpickle.loads(packed)
    agents = [each.opened() if isinstance(each, IsolatedBot) else each for each in contest.agents]
    threadpool_limits(1, "blas")
    return replace(contest, agents=agents)
