"""One person's game among agents, whether it is shown in a terminal or in a browser."""

import os
import secrets
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

from potion_agents.loading import load_agent
from potion_cli.table.commentary import Commentary
from potion_envs.aec import Env
from potion_envs.drawing.display import Choice
from potion_envs.engine.structs import View
from potion_envs.game import Game
from potion_envs.records import PERSON, Record
from potion_envs.util.checks import MAX_SEED, whole


class Session:
    """All but `seed` and `record` is safe to show to the person."""

    def __init__(
        self,
        game: Game,
        against: Sequence[str],
        *,
        adviser: str,
        seat: int = 0,
        seed: int | None = None,
        save_to: Path | None = None,
    ) -> None:
        self.game = game
        self.seat = whole(seat, "the seat", 0, game.players - 1)
        self.seed = whole(secrets.randbits(48) if seed is None else seed, "seed", 0, MAX_SEED)
        self.save_to = save_to
        if save_to is not None and os.path.lexists(save_to):
            raise ValueError(f"{save_to} already exists: choose another name for the record")
        others = [other for other in range(game.players) if other != seat]
        if len(against) > max(1, len(others)):
            raise ValueError(f"{len(against)} agents are too many for a table of {game.players}")
        self._agents = {
            other: load_agent(name, game.env_id, seed=self._seed_for(other))
            for other, name in zip(others, cycle(against))
        }
        self._adviser = load_agent(adviser, game.env_id, seed=self._seed_for(seat))
        self.names = [self._agents[n].name if n in others else "you" for n in range(game.players)]
        self._memories: list[dict[Any, Any]] = [{} for _ in self.names]
        self.history: list[str] = []
        # The person's own moves only: a count of all would tell how many were made in secret.
        self.decisions = 0
        self._hint: Choice | None = None
        self._commentary = Commentary(game, seat, second_person=True)
        self._env = Env(game)
        self._env.reset(self.seed)
        self._let_agents_play()
        self.save()

    @property
    def view(self) -> View:
        return self._env.view(self.seat)

    @property
    def record(self) -> Record:
        names = [PERSON if n == self.seat else name for n, name in enumerate(self.names)]
        return self._env.record(names)

    def choices(self) -> list[Choice]:
        return self.game.display.choices(self.view)

    def play(self, move: str) -> None:
        """Make the person's move, then the agents' until the person is on turn again, and save."""
        if move not in self.view["legal"]:
            raise ValueError("that is not one of your legal moves")
        self.decisions += 1
        self._hint = None
        try:
            self._step(move)
            self._let_agents_play()
        finally:
            self.save()

    def hint(self) -> Choice:
        if self._hint is None:
            move = self._adviser.choose(self.view, self._memories[self.seat])
            self._hint = next(choice for choice in self.choices() if choice.move == move)
        return self._hint

    def save(self) -> None:
        if self.save_to is not None:
            self.record.save(self.save_to)

    def _seed_for(self, seat: int) -> int:
        return (self.seed + seat + 1) % (MAX_SEED + 1)

    def _let_agents_play(self) -> None:
        while (turn := self.view["turn"]) in self._agents:
            self._step(self._agents[turn].choose(self._env.view(turn), self._memories[turn]))

    def _step(self, move: str) -> None:
        before = self._env.view(None)
        self._env.step(self.game.moves.index(move))
        self.history += self._commentary.tell(before, move, self._env.view(None))
