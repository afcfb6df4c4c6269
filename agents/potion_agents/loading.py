"""From what a user calls an agent to the agent."""

import os
import re
import reprlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Protocol, cast

from potion_agents.agent import Agent
from potion_agents.bots.bot import Bot
from potion_agents.bots.code import Code
from potion_agents.bots.host import Host
from potion_agents.bots.program import Program
from potion_agents.catalogue import strategies_of
from potion_agents.levels import LEVELS, Level
from potion_agents.mixtures import Mixture
from potion_agents.neural.policy import load_policy
from potion_agents.neural.trained import CHAMPION_FOLDERS, Champion, NetworkAgent, Trained
from potion_agents.scripted.baselines import BASELINES, Scripted
from potion_envs.catalogue import env_id_of, name_of
from potion_envs.util.checks import InputError, keyed, number, seed_key, whole

MAX_MEMBERS = 256
_PREFIXES = ("master:", "exec:", "mix:")
_WEIGHT = r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*"
BUILT_IN = (*BASELINES, "search", *LEVELS, *CHAMPION_FOLDERS, "master")


class Chooses(Protocol):
    @property
    def choose(self) -> Callable[..., str]: ...


class Acts(Protocol):
    @property
    def act(self) -> Callable[..., Any]: ...


@dataclass(frozen=True)
class Members:
    """A mixture's agents and weights. They are loaded once the game is known."""

    weighted: tuple[tuple["AgentSpec", float], ...]

    def __post_init__(self) -> None:
        whole(len(self.weighted), "the number of agents in a mixture", 1, MAX_MEMBERS)
        if not sum(number(weight, "a weight in a mixture", 0) for _, weight in self.weighted):
            raise InputError("a mixture needs a weight above 0")

    @property
    def name(self) -> str:
        return "mix:" + ",".join(f"{label_of(each)}={weight:g}" for each, weight in self.weighted)


AgentSpec = str | os.PathLike[str] | Agent | Members | Callable[..., Any] | Chooses | Acts
Against = AgentSpec | Sequence[AgentSpec]  # one for all the other seats, or one for each


def mixture(weights: Mapping[Any, float]) -> Members:
    """An agent that is one of these in each seat of each game, drawn by the weights."""
    return Members(tuple(keyed(weights, "a mixture", ()).items()))


def load_agent(
    agent: AgentSpec,
    game: str,
    *,
    seed: int | None = 0,
    temperature: float = 0,
    load_timeout: float | None = None,
) -> Agent:
    """An agent from a built-in name, a policy or ONNX file, a run folder, or a user's code.

    A function, a class or an instance runs in this process. Code that is named, as
    `my_bot.py:choose`, `package.module:name` or `exec:COMMAND`, runs in a process of its own, and
    has `load_timeout` seconds to load. An agent that is already loaded comes back as it is.
    """
    name, spec = name_of(env_id_of(game)), _parsed(agent)
    if isinstance(spec, Agent | tuple) and temperature != 0:
        cause = "has a temperature" if isinstance(spec, tuple) else "is already loaded"
        raise InputError(f"{label_of(agent)} {cause}, so it takes no temperature besides")
    if isinstance(spec, Agent):
        loaded = spec
    elif isinstance(spec, tuple):
        loaded = load_agent(spec[0], game, seed=seed, temperature=spec[1])
        loaded.name = label_of(agent)
    elif isinstance(spec, Members):
        members, weights = zip(*(each for each in spec.weighted if each[1]), strict=True)
        own = [load_agent(each, game, seed=seed, load_timeout=load_timeout) for each in members]
        loaded = Mixture(label_of(agent), seed, own, weights)
    elif not isinstance(spec, str | os.PathLike):
        loaded = Bot(label_of(spec), game, seed, spec)
    elif runs_code(spec):
        host = Host(os.fspath(spec), _code_of(spec), seed_key(seed) % 2**64)
        host.start(load_timeout)
        loaded = Bot(os.fspath(spec), game, seed, host)
    else:
        loaded = _load_named(spec, game, seed, temperature)
    if loaded.game != name:
        raise InputError(f"the agent {loaded.name} plays {loaded.game}, not {name}")
    if temperature != 0 and not isinstance(loaded, NetworkAgent):
        raise InputError(f"{loaded.name} takes no temperature: only a trained policy does")
    return loaded


def runs_code(agent: str | os.PathLike[str]) -> bool:
    """Whether loading this name would run a user's file, module or command."""
    if isinstance(spec := _parsed(agent), Members):
        return any(runs_code(cast(str, each)) for each, _ in spec.weighted)
    if isinstance(spec, tuple):
        return runs_code(spec[0])
    name = os.fspath(agent)
    module, _, attribute = name.rpartition(":")
    if name.partition(":")[0] in BUILT_IN or _is_command(agent):
        return _is_command(agent)
    is_code = (module.endswith(".py") or _is_dotted(module)) and _is_dotted(attribute)
    return name.endswith(".py") or (is_code and not exists(name))


def _parsed(agent: AgentSpec) -> Any:
    """`mix:...` as its members, NAME@0.5 as a name and a temperature, and the rest as it is."""
    if not isinstance(agent, str) or _is_command(agent):
        return agent
    if agent.startswith("mix:"):
        entries = (each.strip() for each in agent.removeprefix("mix:").split(","))
        found = (re.fullmatch(f"(.*?)\\s*={_WEIGHT}", e) or (e, e, 1) for e in entries)
        return Members(tuple((str(each[1]), float(each[2])) for each in found))
    heated = re.fullmatch(f"(.+)@{_WEIGHT}", agent)
    return (heated[1], float(heated[2])) if heated and not exists(agent) else agent


def _is_command(agent: str | os.PathLike[str]) -> bool:
    return isinstance(agent, str) and agent.startswith("exec:")


def _code_of(agent: str | os.PathLike[str]) -> Code | Program:
    name = os.fspath(agent)
    if _is_command(agent):
        return Program(name.removeprefix("exec:"))
    return Code(name, "choose") if name.endswith(".py") else Code(*name.rsplit(":", 1))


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
    if exists(name):
        return Trained(name, load_policy(Path(name).expanduser(), game), seed, temperature)
    if (head := name.partition(":")[0]) in BUILT_IN:
        raise InputError(f"{head} takes nothing after a colon; only search and master do")
    guesses = "".join(f" Did you mean {n}?" for n in get_close_matches(name.lower(), BUILT_IN, 1))
    raise InputError(
        f"there is no agent, file or folder {name!r}.{guesses} An agent is {', '.join(BUILT_IN)}, "
        "a policy or ONNX file, a run folder, my_bot.py:choose, package.module:name, exec:COMMAND "
        "or mix:AGENT=WEIGHT,..."
    )


def _load_search(name: str, game: str, seed: int | None) -> Agent:
    _, colon, budget = name.partition(":")
    if colon and not budget.isdecimal():
        raise InputError(f"search's budget must be a whole number, as search:256, not {budget!r}")
    from potion_agents.scripted.search import Search

    return Search(name, game, seed, int(budget) if colon else None)


def _load_master(name: str, game: str, seed: int | None) -> Agent:
    """master, master:256, master:RUN or master:256:RUN."""
    _, *words = name.split(":")
    budget = int(words.pop(0)) if words and words[0].isdecimal() else None
    policy = ":".join(words) if words else "champion"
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
    paths = text, text.rpartition(":")[0], text.rpartition("@")[0]
    is_path = any(map(exists, paths)) or text.startswith(_PREFIXES)
    name, _, agent = text.partition("=") if "=" in text and not is_path else (text, "", text)
    if text and not (name and agent):
        raise InputError(f"a named agent is NAME=AGENT, as in mine=my_bot.py, not {text!r}")
    return name, agent


def _is_dotted(name: str) -> bool:
    return all(part.isidentifier() for part in name.split("."))


def label_of(code: Any) -> str:
    """What to call an agent, even if it won't load."""
    if isinstance(code, str | os.PathLike):
        return os.fspath(code)
    if isinstance(code, Members):
        return code.name
    if not any(map(callable, (code, getattr(code, "choose", None), getattr(code, "act", None)))):
        return reprlib.repr(code)
    name = getattr(code, "name", None)
    return name if isinstance(name, str) else getattr(code, "__name__", type(code).__name__)
