"""The games behind both Gymnasium environments, as the learner's seat meets them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike

from potion_agents.agent import Agent
from potion_agents.loading import Against, load_agent
from potion_agents.one_seat.series import Seeded, Series
from potion_agents.seating import CALLER, Seating
from potion_envs.batch import Batch
from potion_envs.catalogue import make_game, reset_options
from potion_envs.engine.loops import Outcome
from potion_envs.engine.structs import Array, View
from potion_envs.game import Game
from potion_envs.util.checks import InputError, whole
from potion_envs.views import view_of


class Episodes:
    """A finished game can still be observed until the next step replaces it."""

    def __init__(
        self,
        game: str,
        size: int,
        *,
        against: Against = "greedy",
        seat: int | None = None,
        reward: str = "score",
        on_illegal: str = "forfeit",
        **options: Any,
    ) -> None:
        self.game = make_game(game, **options)
        self.batch = Batch(self.game, size, reward=reward, on_illegal=on_illegal, restart=False)
        players = self.game.players
        self._fixed_seat = None if seat is None else whole(seat, "seat", 0, players - 1)
        agents, self._chairs_from_learner = _load_others(against, self.game)
        self._series = Series(size, agents)
        # Its `log`, if the env starts one, gets the learner's actions too.
        self.seating = Seating(self.batch, self._series.agents, np.full((size, players), CALLER))
        self._rows = np.arange(size)
        self.seats = np.zeros(size, np.int64)
        # What the others' moves paid the learner before its first one.
        self._owed = np.zeros(size, np.float32)
        self._begun = False

    @property
    def states(self) -> Array:
        self.require_reset()
        return self.batch.states

    def require_reset(self) -> None:
        if not self._begun:
            raise ResetNeeded("call reset() first")

    def options_of_reset(self, options: Any, *own_keys: str) -> dict[str, Any]:
        """The env's own keys. A chosen set-up is refused: ignoring it would deal another game."""
        known = reset_options(self.game.env_id, options, *own_keys)
        for key in known:
            if key not in own_keys:
                raise InputError(f"only the PettingZoo environments' reset can choose {key}")
        return known

    def reset(
        self, seeds: int | Sequence[int | None] | None, env: Seeded, where: Array | None = None
    ) -> None:
        """Begin the first games of the seeds, or the next games, everywhere or in some places."""
        rows = self._rows if where is None else self._rows[where]
        self._series.reset(rows, seeds, env, first=not self._begun)
        if not self._begun:
            self.batch.load(np.zeros(self.batch.size, self.game.dtype))
            self._begun = True
        self._deal(rows, env)
        self._play_openings(rows)

    def step(self, actions: ArrayLike, finished: Array, env: Seeded) -> Array:
        """The learner's rewards up to its next decision.

        A finished game ignores its action, and the next one takes its place.
        """
        outcome = self.batch.advance(actions, ~finished)
        if self.seating.log is not None:
            self.seating.log.append(np.asarray(actions))
        if finished.any():
            self._deal_next(self._rows[finished], env)
        rewards = self._own_rewards(self.seating.let_agents_play(outcome))
        rewards += np.where(finished, 0, self._owed)
        self._owed = np.where(finished, rewards, 0)
        return np.where(finished, 0, rewards)

    def replace(self, finished: Array, env: Seeded) -> None:
        """Begin the next games in these places now, without waiting for a step."""
        self._deal_next(self._rows[finished], env)
        self._play_openings(self._rows[finished])

    def view(self, place: int) -> View:
        return view_of(self.game, self.states[place], int(self.seats[place]))

    def observe(self) -> tuple[Array, Array]:
        """Observations and masks, from the learner's seat even when the game is over."""
        over = self.states["over"]
        observations, masks, _ = self.batch.observe()
        for seat in set(self.seats[over].tolist()):
            rows = np.flatnonzero(over & (self.seats == seat))
            observations[rows] = self.game.observe(self.states, rows, seat)[0]
        # A vectoriser asks for an action there too, and a softmax over no actions gives NaN.
        masks[over] = 1
        return observations, masks

    def results(self) -> dict[str, Array]:
        """Each game's result for the learner. Valid only once the game is over."""
        won = self.states["won"]
        sharers = np.maximum(1, won.sum(axis=1)) if self.game.has_opponents else 1
        return {
            "score": self.states["scores"][self._rows, self.seats],
            "win": won[self._rows, self.seats].astype(float) / sharers,
            "forfeited": self.states["forfeited"] == self.seats,
        }

    def _deal_next(self, rows: Array, env: Seeded) -> None:
        self._series.go_on(rows)
        self._deal(rows, env)

    def _deal(self, rows: Array, env: Seeded) -> None:
        fresh = self.game.blank().repeat(len(rows))
        fresh["seed"], fresh["number"] = self._series.keys[rows], self._series.numbers[rows]
        self.game.kernels.begin(fresh)
        self.states[rows] = fresh
        self.batch.forget(rows)
        players, fixed = self.game.players, self._fixed_seat
        self.seats[rows] = self._series.draw_seats(rows, players, env) if fixed is None else fixed
        steps_from_learner = (np.arange(players) - self.seats[rows, None]) % players
        self.seating.chairs[rows] = self._chairs_from_learner[steps_from_learner]

    def _play_openings(self, rows: Array) -> None:
        self._owed[rows] = self._own_rewards(self.seating.let_agents_play())[rows]

    def _own_rewards(self, outcome: Outcome) -> Array:
        return outcome.reward[self._rows, self.seats]


def _load_others(against: Against, game: Game) -> tuple[list[Agent], Array]:
    """The agents, and who sits at each number of steps to the learner's left."""
    others = game.players - 1
    specs: list[Any] = list(against) if isinstance(against, list | tuple) else [against]
    if len(specs) not in (1, others):
        raise InputError(f"against must be one agent or a list of {others}, not of {len(specs)}")
    agents = [load_agent(spec, game.env_id) for spec in specs]
    return agents, np.array([CALLER, *(step % len(agents) for step in range(others))])
