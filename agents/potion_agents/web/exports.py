"""The WebAssembly module's flat exports. They only join the game's own compiled functions."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Protocol

import numpy as np
from numba import types
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from potion_agents.catalogue import strategies_of
from potion_agents.kit.loops import Script
from potion_agents.neural.compiled_pass import run_pass
from potion_agents.web.wasm import OWN_BYTES, Progress, wasm_module
from potion_envs.engine.compiled import inline, jit, wide
from potion_envs.engine.loops import REFUSED, noise_for
from potion_envs.engine.rewards import SCORE
from potion_envs.engine.structs import Array, Int64
from potion_envs.engine.table import MAX_SEATS, NOBODY
from potion_envs.game import Game

ROOM = OWN_BYTES  # the address of the struct that `room_of` lays out
NETWORK = NO_LEVEL = -1
Int32 = Annotated[int, np.int32]


class Span(Protocol):
    address: Int32
    length: Int32


class Opponent(Protocol):
    script: Int32  # its place among the game's scripts, or NETWORK
    level: Int32  # or NO_LEVEL
    impulse: Int32  # the script that a level follows where it doesn't plan
    weights: Span
    plan: Span
    scratch: Span
    value_unit: Annotated[float, np.float32]


def room_of(game: type[Game]) -> np.dtype[np.void]:
    """The one game that the module plays, and what it writes about it."""
    moves = (len(game.moves),)
    fields = [
        ("state", game.dtype, (1,)),
        ("observation", np.float32, (game.layout.size,)),
        ("mask", np.int8, moves),
        ("logits", np.float32, moves),
        ("value", np.float32, (1,)),
        ("paid", np.float32, (MAX_SEATS,)),
    ]
    return np.dtype(fields, align=True)


def engine_of(rules: type[Game], show: Progress) -> bytes:
    """The module for a game. It serves every option and card set, as a state holds its own."""
    kernels: Any = rules.kernels
    sources = kernels.begin.py_func, kernels.move_one.py_func, kernels.observe_one.py_func
    begin_games, move_one, observe_one = map(jit, sources)
    own = strategies_of(rules.name)
    follow, plans = _by_number(list(own.scripts.values())), own.plans
    room_type, state_type = room_of(rules), rules.dtype

    @inline
    def the_room() -> Any:
        return _array_at(ROOM, 1, room_type)[0]

    def begin(blank: int, seed: Int64, number: Int64) -> int:
        games = the_room().state
        games[0] = _array_at(blank, 1, state_type)[0]
        games[0].seed, games[0].number = seed, number
        begin_games(games)
        return games[0].turn

    def play(move: int) -> bool:
        room = the_room()
        return move_one(room.state, move, SCORE, False, 0.0, room.paid) != REFUSED

    @jit
    def observe(seat: int) -> bool:
        room = the_room()
        if not 0 <= seat < room.state[0].players:
            return False
        observe_one(room.state, seat, room.observation, room.mask)
        return True

    @jit
    def assess(agent: Opponent) -> bool:
        room = the_room()
        if agent.script != NETWORK or room.state[0].over:
            return False
        observe(room.state[0].turn)
        room.value[0] = _run_network(agent, room.observation[:], room.logits[:])
        return True

    def chance(seed: Int64) -> int:
        """The leading 31 of the 48 bits by which `NetworkAgent.pick` samples a move."""
        return noise_for(the_room().state[0], seed) % 2**48 >> 17

    def choose(agent: Opponent, seed: Int64) -> int:
        room = the_room()
        game = room.state[0]
        if game.over:
            return NOBODY
        impulsive = agent.level != NO_LEVEL and not plans(game, wide(agent.level))
        script = wide(agent.impulse if impulsive else agent.script)
        if script != NETWORK:
            return follow(script, game, noise_for(game, seed))
        assess(agent)
        return _likeliest_move(room.mask[:], room.logits[:])

    return wasm_module([begin, play, observe, assess, chance, choose, *own.web.queries], show)


def _by_number(scripts: Sequence[Script]) -> Callable[[int, Any, int], int]:
    """Compiled code cannot index functions, so each script passes later numbers on to the next."""
    script = scripts[0]
    later = _by_number(scripts[1:]) if len(scripts) > 1 else _no_script

    @jit
    def follow(number: int, game: Any, noise: int) -> int:
        return later(number - 1, game, noise) if number else wide(script(game, noise))

    return follow


@inline
def _no_script(number: int, game: Any, noise: int) -> int:
    return NOBODY


@jit
def _run_network(agent: Opponent, observation: Array, logits: Array) -> float:
    weights = _array_at(agent.weights.address, agent.weights.length, np.float32)
    plan = _array_at(agent.plan.address, agent.plan.length, np.int32)
    scratch = _array_at(agent.scratch.address, agent.scratch.length, np.float32)
    return agent.value_unit * run_pass(weights, plan, observation, scratch, logits)


@jit
def _likeliest_move(mask: Array, logits: Array) -> int:
    best = NOBODY
    for move in range(len(mask)):
        if mask[move] and (best == NOBODY or logits[move] > logits[best]):
            best = move
    return best


@intrinsic  # type: ignore[untyped-decorator]
def _array_at(typing_context: Any, address: Any, length: Any, dtype: Any) -> Any:
    """Replaces `numba.carray`, which is precompiled for the host's pointer size."""
    kind = types.Array(dtype.dtype, 1, "C")

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(kind)(context, builder)
        size = context.get_abi_sizeof(context.get_data_type(kind.dtype))
        data, stride = builder.inttoptr(arguments[0], array.data.type), arguments[1].type(size)
        populate_array(array, data, [arguments[1]], [stride], stride, meminfo=None)
        return array._getvalue()

    return kind(types.int64, types.int64, dtype), emit
