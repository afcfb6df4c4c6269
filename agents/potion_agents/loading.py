"""From what a user calls an agent to the agent."""

import copy
import os
import reprlib
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Protocol, cast

from potion_agents.agent import Agent
from potion_agents.bots.bot import Bot
from potion_agents.bots.code import load_code
from potion_agents.catalogue import strategies_of
from potion_agents.levels import LEVELS, Level
from potion_agents.neural.policy import load_policy
from potion_agents.neural.trained import CHAMPION_FOLDERS, Champion, NetworkAgent, Trained
from potion_agents.scripted.baselines import BASELINES, Scripted
from potion_envs.catalogue import env_id_of, name_of
from potion_envs.util.checks import InputError

BUILT_IN = (*BASELINES, "search", *LEVELS, *CHAMPION_FOLDERS, "master")


class Chooses(Protocol):
    @property
    def choose(self) -> Callable[..., str]: ...


class Acts(Protocol):
    @property
    def act(self) -> Callable[..., Any]: ...


AgentSpec = str | os.PathLike[str] | Agent | Callable[..., Any] | Chooses | Acts
Against = AgentSpec | Sequence[AgentSpec]  # one for all the other seats, or one for each


def load_agent(
    agent: AgentSpec, game: str, *, seed: int | None = 0, temperature: float = 0
) -> Agent:
    """An agent from a built-in name, a policy or ONNX file, a run folder, or a user's code.

    Code is a function, a class or an instance, given as itself, as `my_bot.py:choose` or as
    `package.module:name`. An agent that is already loaded comes back as it is.
    """
    name = name_of(env_id_of(game))
    if isinstance(agent, Agent):
        if temperature != 0:
            raise InputError(f"{agent.name} is already loaded, so it takes no temperature")
        loaded = agent
    elif isinstance(agent, str | os.PathLike):
        loaded = _load_named(agent, game, seed, temperature)
    else:
        loaded = Bot(label_of(agent), game, seed, agent)
    if loaded.game != name:
        raise InputError(f"the agent {loaded.name} plays {loaded.game}, not {name}")
    if temperature != 0 and not isinstance(loaded, NetworkAgent):
        raise InputError(f"{loaded.name} takes no temperature: only a trained policy does")
    return loaded


def _load_named(
    agent: str | os.PathLike[str], game: str, seed: int | None, temperature: float
) -> Agent:
    name = os.fspath(agent)
    if isinstance(agent, str):
        if name in BASELINES:
            return Scripted(name, game, seed)
        if name in LEVELS:
            own = strategies_of(game)
            return Level(name, seed, Scripted(own.impulse, game), load_agent(own.planner, game))
        if name in CHAMPION_FOLDERS:
            return Champion(name, game, seed, temperature)
        if name.partition(":")[0] == "search":
            return _load_search(name, game, seed)
        if name.partition(":")[0] == "master":
            return _load_master(name, game, seed)
    if name.endswith(".py"):
        return _load_bot(name, name, "choose", game, seed)
    if exists(name):
        return Trained(name, load_policy(Path(name).expanduser(), game), seed, temperature)
    module, _, attribute = name.rpartition(":")
    if module in BUILT_IN:
        raise InputError(f"{module} takes nothing after a colon; only search and master do")
    if (module.endswith(".py") or _is_dotted(module)) and _is_dotted(attribute):
        return _load_bot(name, module, attribute, game, seed)
    guesses = "".join(f" Did you mean {n}?" for n in get_close_matches(name.lower(), BUILT_IN, 1))
    raise InputError(
        f"there is no agent, file or folder {name!r}.{guesses} An agent is {', '.join(BUILT_IN)}, "
        "a policy or ONNX file, a run folder, my_bot.py:choose or package.module:name"
    )


def _load_search(name: str, game: str, seed: int | None) -> Agent:
    _, colon, budget = name.partition(":")
    if colon and not budget.isdecimal():
        raise InputError(f"search's budget must be a whole number, as search:256, not {budget!r}")
    from potion_agents.scripted.search import Search

    return Search(name, game, seed, int(budget) if colon else None)


def _load_master(name: str, game: str, seed: int | None) -> Agent:
    """master, master:256, master:RUN or master:256:RUN."""
    _, *parts = name.split(":")
    budget = int(parts.pop(0)) if parts and parts[0].isdecimal() else None
    policy = ":".join(parts) if parts else "champion"
    if policy not in CHAMPION_FOLDERS and (policy.endswith(".py") or not exists(policy)):
        raise InputError(
            f"master has no budget or policy {policy!r}: it takes a whole number, as master:256, "
            "a champion, a policy or ONNX file or a run folder, or both, as master:256:runs/mine"
        )
    from potion_agents.neural.master import Master

    return Master(name, cast(NetworkAgent, _load_named(policy, game, seed, 0)), seed, budget)


def exists(name: str) -> bool:
    return bool(name) and os.path.exists(os.path.expanduser(name))  # noqa: PTH110, PTH111 (never raise)


def named(text: str) -> tuple[str, str]:
    """The name and the agent in [NAME=]AGENT. A path, such as runs/rate=0.01, is its own name."""
    is_path = exists(text) or exists(text.rpartition(":")[0]) or text.startswith("master:")
    name, _, agent = text.partition("=") if "=" in text and not is_path else (text, "", text)
    if text and not (name and agent):
        raise InputError(f"a named agent is NAME=AGENT, as in mine=my_bot.py, not {text!r}")
    return name, agent


def _load_bot(name: str, module: str, attribute: str, game: str, seed: int | None) -> Agent:
    found, code = load_code(module, attribute)
    if not isinstance(found, Agent):
        return Bot(name, game, seed, found, code)
    agent = copy.copy(found)
    agent.reseed(seed)
    return agent


def _is_dotted(name: str) -> bool:
    return all(part.isidentifier() for part in name.split("."))


def label_of(code: Any) -> str:
    """What to call an agent, even if it won't load."""
    if isinstance(code, str | os.PathLike):
        return os.fspath(code)
    if not any(map(callable, (code, getattr(code, "choose", None), getattr(code, "act", None)))):
        return reprlib.repr(code)
    name = getattr(code, "name", None)
    return name if isinstance(name, str) else getattr(code, "__name__", type(code).__name__)
