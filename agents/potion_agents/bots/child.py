"""What runs in a bot's own process. It is sent views or observations, and never a game's state."""

import io
import marshal
import pickle
import random
import sys
from collections.abc import Callable, Sequence
from typing import Any

import cloudpickle
import numpy as np

from potion_agents.bots.code import describe_failure
from potion_agents.bots.strategy import Answer, Call, Limits, Strategy, Traits

_PACKED = "_packed"  # the key of a memory that only this process can read
_PLAIN_MODULES = ("builtins", "collections", "numpy")
_strategy: Strategy
_seats: dict[int, list[Any]] = {}  # each holds an instance of the bot's class, and its generator


def load(name: str, code: Any, seed: int, _: Any) -> tuple[Traits, Any]:
    """`code` is a pickled object, or has a `load` that gives the bot."""
    global _strategy
    _seed_globals(seed)
    given = pickle.loads(code) if isinstance(code, bytes) else code.load()
    if (ours := sys.modules.get("potion_agents.agent")) and isinstance(given, ours.Agent):
        given = _as_function(given)
    _strategy = Strategy(name, given, seed, _seed_globals)
    return _strategy.traits, None if isinstance(code, bytes) else code.sources


def answer(
    sent: Sequence[Call], limits: Limits, finished: list[int], send: Callable[[Any], None]
) -> float:
    """Send each answer at once, so that it outlasts a crash. Return the seconds that all took."""

    def on_answer(place: int, found: Answer) -> None:
        try:
            memories = [_packed(each) for each in memories_of(calls[place])]
        except Exception as error:
            fault = f"has a memory that cannot be pickled: {describe_failure(error)}"
            found, memories = Answer(None, fault, "memory"), []
        send((place, found[:3], memories))

    for number in finished:
        _seats.pop(number, None)
    calls = [(*call[:4], call[4] and _seat(*call[4])) for call in sent]
    for memory in (each for call in calls for each in memories_of(call) if _PACKED in each):
        memory.update(pickle.loads(memory.pop(_PACKED)))
    _strategy.seconds = 0
    _strategy.answer_each((with_arguments(c, marshal.loads) for c in calls), limits, on_answer)
    return _strategy.seconds


def with_arguments(call: Call, coded: Callable[[Any], Any]) -> Call:
    """A view travels as bytes, and is unpacked only for its own call."""
    return call if call[0] == "act" else (call[0], coded(call[1]), *call[2:])


def memories_of(call: Call) -> list[dict[Any, Any]]:
    memory = call[2].get("memory", [])
    return memory if isinstance(memory, list) else [memory]


def pickled_seat(number: int, _: Any) -> bytes:
    return cloudpickle.dumps(_seats.get(number, []))


def _seat(number: int, pickled: bytes | None) -> list[Any]:
    return _seats.setdefault(number, pickle.loads(pickled) if pickled else [])


def _seed_globals(noise: int) -> None:
    random.seed(noise)
    np.random.seed(noise % 2**32)  # noqa: NPY002
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(noise)


def _as_function(agent: Any) -> Callable[..., str]:
    """One of our agents, whose own `act` takes a batch."""

    def choose(view: Any, rng: np.random.Generator, memory: dict[Any, Any]) -> str:
        agent.reseed(rng.integers(2**63))
        return agent.choose(view, memory)

    return choose


class _PlainPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if getattr(value, "__module__", type(value).__module__).split(".")[0] not in _PLAIN_MODULES:
            raise pickle.PicklingError
        return NotImplemented


def _packed(memory: dict[Any, Any]) -> dict[Any, Any]:
    """A memory as it is, unless the parent would need the bot's code to read it."""
    try:
        _PlainPickler(io.BytesIO()).dump(memory)
    except pickle.PicklingError:
        return {_PACKED: cloudpickle.dumps(memory)}
    return memory
