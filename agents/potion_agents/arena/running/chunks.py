"""What local workers and a cluster share: a contest as it is sent to them."""

from collections.abc import Generator
from functools import lru_cache

import cloudpickle
from threadpoolctl import threadpool_limits

from potion_agents.arena.contest import Contest, Played
from potion_envs.util.checks import InputError

CHUNKS_AHEAD = 4  # for each worker, so that one slow chunk leaves nobody idle

Chunks = Generator[Played, None, None]


def pack(contest: Contest) -> bytes:
    """A contest with its policies and its users' code, for a worker."""
    for agent in contest.agents:
        try:
            cloudpickle.dumps(agent)
        except Exception as error:
            raise InputError(
                f"the agent {agent.name} cannot be sent to a worker ({error}). "
                "Put it in a file and name it as my_bot.py:NAME, which each worker loads itself"
            ) from error
    return cloudpickle.dumps(contest)


@lru_cache(maxsize=1)
def unpack(packed: bytes) -> Contest:
    contest = cloudpickle.loads(packed)
    threadpool_limits(1, "blas")  # after the libraries that it needs are loaded
    return contest
