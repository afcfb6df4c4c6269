"""The PettingZoo turn-by-turn environment: one game of any kind."""

import reprlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from potion_envs.batch import ON_ILLEGAL, ONLY_ROW, illegal_move
from potion_envs.drawing.raster import require_rasteriser
from potion_envs.drawing.rendering import RENDER_MODES, render
from potion_envs.engine.rewards import REWARDS
from potion_envs.engine.structs import Array, View
from potion_envs.game import Game
from potion_envs.util.checks import keyed, one_of, seed_key, whole
from potion_envs.views import states_from_view, view_of

_ACTIVE = np.ones(1, np.bool_)


def observation_box(game: Game, copies: int = 1) -> spaces.Box:
    return spaces.Box(np.tile(game.layout.low, copies), np.tile(game.layout.high, copies))


class Picture(str):
    """SVG text, which a notebook shows as a picture."""

    def __repr__(self) -> str:
        return f"<SVG picture of {len(self):,} characters>"

    def _repr_svg_(self) -> str:
        return str(self)


class Env(AECEnv):
    """`reset(seed=s)` deals game 0 of that seed, and each plain `reset()` the next one."""

    terminations: dict[str, bool]
    _cumulative_rewards: dict[str, float]

    def __init__(
        self,
        game: Game,
        reward: str = "score",
        on_illegal: str = "raise",
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        if render_mode is not None:
            one_of(render_mode, "render_mode", RENDER_MODES)
        if render_mode == "rgb_array":
            require_rasteriser()
        self.game = game
        self.moves = game.moves
        self.layout = game.layout
        self.render_mode = render_mode
        self.metadata = {
            "name": game.env_id.partition("/")[2].replace("-", "_"),
            "render_modes": list(RENDER_MODES),
            "render_fps": 2,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self.agent_selection = self.possible_agents[0]
        self.observation_spaces = {agent: self._new_space() for agent in self.possible_agents}
        self.action_spaces = {a: spaces.Discrete(len(game.moves)) for a in self.possible_agents}
        self.state_space = observation_box(game, game.players)
        self._reward = one_of(reward, "reward", REWARDS)
        self._forfeits = bool(one_of(on_illegal, "on_illegal", ON_ILLEGAL))
        self._forfeit_return = game.forfeit_return(reward)
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._seed = seed_key(None)
        self._next_number = 0
        self._arranged = False
        self._states: Array | None = None
        # The kernel's arguments, kept because allocating them would cost more than a move does.
        self._move = np.zeros(1, np.int64)
        self._paid = np.zeros((1, game.players), np.float32)
        self._done = np.zeros(1, np.bool_)
        self._final_scores = np.zeros((1, game.players), np.int32)
        self._wins = np.zeros((1, game.players), np.float32)

    def __repr__(self) -> str:
        return f"<{self.game.env_id}, {self.game.variant}, players={self.game.players}>"

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        self.__dict__ = attributes.copy()
        if self._states is not None:
            # An unpickled array has a dtype of its own, which makes every compiled call slow.
            self._states = self._states.view(self.game.dtype)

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
        key, number = (self._seed, self._next_number) if seed is None else (seed_key(seed), 0)
        states = self.game.blank()
        states["seed"], states["number"] = key, number
        self.game.kernels.begin(states)
        if options is not None:
            self.game.arrange(states, keyed(options, "options", ()))
            self.game.kernels.relist(states)
        self._seed, self._next_number, self._arranged = key, number + 1, bool(options)
        self._go_on_from(states)

    def load_view(self, view: Mapping[str, Any], seed: int | None = None) -> None:
        """Go on from a view, with all that it hides drawn from the seed."""
        states = states_from_view(self.game, view, seed)
        self._seed, self._next_number, self._arranged = int(states["seed"][0]), 0, False
        self._go_on_from(states)

    def step(self, action: int | np.integer[Any] | None) -> None:
        states = self.states
        if not self.agents:
            raise RuntimeError("the game is over: call reset()")
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        self._move[0] = self._checked(action, states[0])
        if self._arranged:
            trial = states.copy()
            self._advance(trial)
            self.game.check_arranged(trial[0])
        self._advance(states)
        self.rewards = dict(zip(self.possible_agents, self._paid[0].tolist(), strict=True))
        self._cumulative_rewards[agent] = 0.0
        self._accumulate_rewards()
        self._show_turn()

    def observe(self, agent: str) -> dict[str, Array]:
        observations, masks, _ = self.game.observe(self.states, ONLY_ROW, self._seat(agent))
        return {"observation": observations[0], "action_mask": masks[0]}

    def view(self, agent: str | int | None) -> View:
        """All that a seat knows, as plain JSON data. None gives a spectator's view."""
        return view_of(self.game, self.states[0], None if agent is None else self._seat(agent))

    def picture(self, agent: str | int | None) -> Picture:
        """The table as a seat sees it, in SVG. None gives a spectator's picture."""
        return Picture(self.game.display.picture(self.view(agent), None))

    def _repr_svg_(self) -> str | None:
        return None if self._states is None else str(self.picture(self.agent_selection))

    def state(self) -> Array:
        """Every seat's observation, end to end: for a central critic, never for a player."""
        return np.concatenate([self.observe(a)["observation"] for a in self.possible_agents])

    def render(self) -> str | Array | None:
        """The table as the seat on turn sees it."""
        if self.render_mode is None:
            return None
        return render(self.game.display, self.view(self.agent_selection), self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def _new_space(self) -> spaces.Dict:
        mask = spaces.Box(0, 1, (len(self.moves),), np.int8)
        return spaces.Dict(observation=observation_box(self.game), action_mask=mask)

    def _seat(self, agent: str | int) -> int:
        if isinstance(agent, str):
            if agent not in self._seats:
                one_of(agent, "the agent", self.possible_agents)
            return self._seats[agent]
        return whole(agent, "the seat", 0, self.game.players - 1)

    def _checked(self, action: Any, state: Any) -> int:
        if isinstance(action, np.ndarray) and action.shape == ():
            action = action[()]
        if isinstance(action, bool) or not isinstance(action, int | np.integer):
            raise ValueError(f"an action must be an integer, not {reprlib.repr(action)}")
        move = int(action)
        if not 0 <= move < len(self.moves) or not (
            self._forfeits or move in state["legal"].tobytes()[: state["legal_count"]]
        ):
            raise ValueError(illegal_move(self.game, state, move))
        return move

    def _advance(self, states: Array) -> None:
        self._paid.fill(0)
        self.game.kernels.advance(
            states,
            self._move,
            _ACTIVE,
            self._reward,
            self._forfeits,
            self._forfeit_return,
            0,
            self._paid,
            self._done,
            self._final_scores,
            self._wins,
        )

    def _go_on_from(self, states: Array) -> None:
        self._states = states
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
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
