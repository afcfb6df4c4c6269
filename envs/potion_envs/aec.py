"""The PettingZoo turn-by-turn environment: one game of any kind."""

import copy
import secrets
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from potion_envs.batch import reward_rules
from potion_envs.catalogue import module_of, reset_options
from potion_envs.copies import copied, deep_copy, determinize
from potion_envs.drawing.rendering import RENDER_METADATA, checked_mode, render
from potion_envs.engine.loops import EVENTFUL, REFUSED
from potion_envs.engine.structs import Array, View
from potion_envs.game import Game
from potion_envs.records import Record, record_of
from potion_envs.refusals import illegal_move
from potion_envs.util.checks import InputError, action_number, one_of, seed_key, step_limit, whole
from potion_envs.views import json_copy, view_of

_FLOAT32, _INT8 = np.dtype(np.float32), np.dtype(np.int8)
_CHANGED_BY_STEPS = ("agents", "rewards", "_cumulative_rewards", "terminations", "truncations")
_CONSTANTS = ("game", "moves", "layout", "observation_spaces", "state_space")


def observation_box(game: Game, copies: int = 1) -> spaces.Box:
    return spaces.Box(np.tile(game.layout.low, copies), np.tile(game.layout.high, copies))


class Picture(str):
    """SVG text, which a notebook shows as a picture."""

    def __repr__(self) -> str:
        return f"<SVG picture of {len(self):,} characters>"

    def _repr_svg_(self) -> str:
        return str(self)


class _NotReset(RuntimeError, AttributeError):
    """An AttributeError too, so that `hasattr` works."""


class _SetByReset:
    """A placeholder that raises if the attribute is read before `reset`."""

    def __get__(self, env: Any, owner: type) -> Any:
        raise _NotReset("call reset() first")


class Env(AECEnv):
    """`reset(seed=s)` deals game 0 of that seed, and each plain `reset()` the next one."""

    agents: Any = _SetByReset()
    rewards: Any = _SetByReset()
    terminations: Any = _SetByReset()
    truncations: Any = _SetByReset()
    infos: Any = _SetByReset()
    _cumulative_rewards: Any = _SetByReset()

    def __init__(
        self,
        game: Game,
        reward: str = "score",
        on_illegal: str = "raise",
        render_mode: str | None = None,
        max_cycles: int | None = None,
    ) -> None:
        super().__init__()
        self.game = game
        self.moves = game.moves
        self.layout = game.layout
        self.render_mode = checked_mode(render_mode)
        self.max_cycles = step_limit(max_cycles, "max_cycles")
        self.metadata = {
            "name": module_of(game.env_id),
            **json_copy(RENDER_METADATA),
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self.agent_selection = self.possible_agents[0]
        self._reward_rules = reward_rules([game], reward, on_illegal)
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._seed, self._next_number = 0, 0  # until the first reset
        self._set_up: dict[str, Any] | None = None
        self._played: bytearray | None = None  # the actions since the deal, if they are known
        self._states: Array | None = None
        self._make_buffers()

    def __repr__(self) -> str:
        return f"<{self.game.env_id}, {self.game.variant}, players={self.game.players}>"

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        self.__dict__ = attributes.copy()
        self._make_buffers()
        if self._states is not None:
            self._states = self.game.with_own_dtype(self._states)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Env":
        return deep_copy(self, vars(self), map(vars(self).get, _CONSTANTS), memo)

    # The spaces are built when first used, as they cost more than all the rest of an env.
    @cached_property
    def observation_spaces(self) -> dict[str, spaces.Dict]:
        return {agent: self._new_space() for agent in self.possible_agents}

    @cached_property
    def action_spaces(self) -> "dict[str, spaces.Discrete[np.int64]]":
        return {agent: spaces.Discrete(len(self.moves)) for agent in self.possible_agents}

    @cached_property
    def state_space(self) -> spaces.Box:
        return observation_box(self.game, self.game.players)

    @property
    def states(self) -> Array:
        """The game's state in an array of one, hidden cards and all."""
        if self._states is None:
            raise RuntimeError("call reset() first")
        return self._states

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        # A missing seed is drawn this late so that copies of an unused env differ.
        goes_on = seed is None and self._states is not None
        key, number = (self._seed, self._next_number) if goes_on else (seed_key(seed), 0)
        set_up = reset_options(self.game.env_id, options)
        states = self.game.begun(key, number, set_up)
        self._seed, self._next_number = key, number + 1
        self._set_up, self._played = copy.deepcopy(set_up) if set_up else None, bytearray()
        self._start_from(states)

    def load(self, states: Array) -> None:
        """Continue from a state whose earlier moves are unknown."""
        self._drop_history(int(states["seed"][0]))
        self._start_from(states)

    def clone(self, seat: str | int | None = None, seed: int | None = None) -> "Env":
        """A copy of the game. Without a seat it is exact, and shares the future deals and rolls.

        With a seat, future chance and all else that it cannot know are resampled from `seed`.
        """
        if seat is None and seed is not None:
            raise InputError("an exact clone takes no seed: give the seat to redraw it for")
        twin = object.__new__(type(self))
        twin.__dict__ = own = vars(self).copy()
        twin._states = copied(self.states)
        twin._make_buffers()
        for name in _CHANGED_BY_STEPS:
            own[name] = own[name].copy()
        twin.infos = {agent: json_copy(info) if info else {} for agent, info in self.infos.items()}
        if seat is not None:
            twin._drop_history(secrets.randbits(63) if seed is None else seed_key(seed))
            determinize(self.game, twin._states, self._seat(seat), twin._seed)
        elif self._played is not None:
            twin._played = self._played.copy()
        return twin

    def step(self, action: SupportsIndex | None) -> None:
        if not self.agents:
            raise RuntimeError("the game is over: call reset()")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        move = action_number(action)
        if self._set_up:  # chosen rolls may prove impossible, so try the move on a copy first
            self._play(trial := copied(self.states), move)
            self.game.check_arranged(trial[0])
        turn = self._play(self.states, move)
        if self._played is not None:
            self._played.append(move)
        if self.max_cycles is not None:
            self.truncate_after(self.max_cycles * self.game.players)
        self._cumulative_rewards[agent] = 0.0
        if turn == EVENTFUL or self.render_mode == "human":
            self.rewards = dict(zip(self.possible_agents, self._paid.tolist(), strict=True))
            self._accumulate_rewards()
            self._show_turn()
        else:
            self.rewards = self._no_rewards.copy()
            self.agent_selection = self.possible_agents[turn]

    def truncate_after(self, moves: int) -> None:
        """Truncate every agent, if the game has not ended within so many moves."""
        state = self.states[0]
        if state["decisions"] >= moves and not state["over"]:
            self.truncations = dict.fromkeys(self.agents, True)

    def record(self, players: Sequence[str] | None = None) -> Record:
        """The game so far, to save or replay. `players` names whoever sat in each seat."""
        return record_of(self.game, self.states[0], self._played, players, self._set_up)

    def observe(self, agent: str) -> dict[str, Array]:
        observation, mask = np.empty(self.layout.size, _FLOAT32), np.empty(len(self.moves), _INT8)
        self.game.kernels.observe_one(self.states, self._seat(agent), observation, mask)
        return {"observation": observation, "action_mask": mask}

    def view(self, agent: str | int | None) -> View:
        """All that a seat knows, as plain JSON data. None gives a spectator's view."""
        return view_of(self.game, self.states[0], None if agent is None else self._seat(agent))

    def picture(self, agent: str | int | None) -> Picture:
        """The table as a seat sees it, in SVG. None gives a spectator's picture."""
        return Picture(self.game.display.picture(self.view(agent)))

    def _repr_svg_(self) -> str | None:
        return None if self._states is None else str(self.picture(self.agent_selection))

    def state(self) -> Array:
        """All seats' observations, concatenated: for a central critic, never for a player."""
        return np.concatenate([self.observe(a)["observation"] for a in self.possible_agents])

    def render(self) -> str | Array | None:
        """The table as the seat on turn sees it."""
        if self.render_mode is None:
            return None
        return render(self.game.display, self.view(self.agent_selection), self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def _make_buffers(self) -> None:
        """Buffers are reused, because allocating them would cost more than a move."""
        self._paid = np.zeros(self.game.players, _FLOAT32)
        self._no_rewards = dict.fromkeys(self.possible_agents, 0.0)

    def _drop_history(self, key: int) -> None:
        self._seed, self._next_number = key, 0
        self._set_up = self._played = None

    def _new_space(self) -> spaces.Dict:
        mask = spaces.Box(0, 1, (len(self.moves),), np.int8)
        return spaces.Dict(observation=observation_box(self.game), action_mask=mask)

    def _seat(self, agent: str | int) -> int:
        if isinstance(agent, str):
            if agent not in self._seats:
                one_of(agent, "the agent", self.possible_agents)
            return self._seats[agent]
        return whole(agent, "the seat", 0, self.game.players - 1)

    def _play(self, states: Array, move: int) -> int:
        """Play the move, and return the next seat on turn, or EVENTFUL."""
        turn = REFUSED
        if 0 <= move < len(self.moves):
            turn = self.game.kernels.move_one(states, move, *self._reward_rules, self._paid)
        if turn == REFUSED:
            raise InputError(illegal_move(self.game, states[0], move))
        return turn

    def _start_from(self, states: Array) -> None:
        self._states = states
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._show_turn()

    def _show_turn(self) -> None:
        state = self.states[0]
        self.agent_selection = self.possible_agents[state["turn"]]
        if state["over"]:
            self.terminations = dict.fromkeys(self.agents, True)
            self.infos = {agent: self._final_info(seat) for agent, seat in self._seats.items()}
        if self.render_mode == "human":
            self.render()

    def _final_info(self, seat: int) -> dict[str, Any]:
        # A forfeit can leave secret moves unrevealed and unpaid, so the result is the public one.
        view: View = self.view(None) | {"seat": seat}
        shared = {key: view[key] for key in ("scores", "winners", "forfeited")}
        return {"score": view["scores"][seat], **shared, **self.game.result(view)}
