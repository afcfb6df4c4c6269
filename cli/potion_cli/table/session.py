"""One person's game among agents, whether it is shown in a terminal or in a browser."""

import copy
import math
import os
import secrets
from collections.abc import Sequence
from dataclasses import replace
from itertools import count, cycle
from pathlib import Path
from typing import Any

from potion_agents.loading import load_agent
from potion_cli.table.commentary import Commentary, Frame, by_round
from potion_envs.batch import Batch, batch_of
from potion_envs.drawing.display import Choice, addressed
from potion_envs.engine.structs import View
from potion_envs.game import Game
from potion_envs.losing import throwaways, warned_choices
from potion_envs.records import PERSON, Record
from potion_envs.util.checks import MAX_SEED, InputError, seed_key, whole
from potion_envs.util.files import write_atomically


def free_name(file: Path) -> Path:
    """game-2.json follows game.json."""
    files = (file.with_stem(f"{file.stem}-{number}") for number in count(2))
    return next(each for each in files if not os.path.lexists(each))


class Session:
    """All but `seed` and `record` is safe to show to the person.

    `earlier` is a game to resume. If it came from `save_to`, `stored` is that file's content.
    """

    def __init__(
        self,
        game: Game,
        against: Sequence[str],
        *,
        adviser: str,
        seat: int = 0,
        seed: int | None = None,
        save_to: Path | None = None,
        earlier: Record | None = None,
        stored: bytes | None = None,
    ) -> None:
        self.game, self.against, self.adviser = game, against, adviser
        self.seat = whole(seat, "the seat", 0, game.players - 1)
        self._start = earlier or Record(game, secrets.randbits(48) if seed is None else seed, 0, [])
        self.seed, self.save_to, self._stored = self._start.seed, save_to, stored
        if save_to is not None and stored is None and os.path.lexists(save_to):
            raise InputError(f"{save_to} already exists: choose another name for the record")
        self._seat_the_agents()
        self._memories: list[dict[Any, Any]] = [{} for _ in self.names]
        # The person's own moves only: a count of all would tell how many were made in secret.
        self.decisions = 0
        self.unsaved = self.moved = ""  # why the last save failed, or why it is in another file
        self._hint: Choice | None = None
        self._moves: list[str] = []
        first = game.begun(seed_key(self.seed), self._start.number, self._start.set_up)
        self._batch = batch_of(game, first)
        self._commentary = Commentary(game, self._batch.states, seat, you=True)
        self._unfinished: tuple[Batch, Commentary, int] | None = None  # what `cancel` restores
        for move in self._start.moves:
            self._agents_move()  # to restore its generator and memory
            self._step(move)
        # The frames before this one came before the person's last move.
        self.first_new_frame = len(self.frames) if self._moves else 0
        self._let_agents_play()
        self._write()

    @property
    def view(self) -> View:
        return addressed(self._batch.view(0, self.seat), self.seat)

    @property
    def frames(self) -> list[Frame]:
        return self._commentary.frames

    @property
    def history(self) -> list[str]:
        return [line for frame in self.frames[1:] for line in frame.lines]

    @property
    def rounds(self) -> list[list[str]]:
        return by_round(self.game, self.frames, self.names)

    @property
    def record(self) -> Record:
        names = [PERSON if n == self.seat else name for n, name in enumerate(self.names)]
        return replace(self._start, moves=self._moves, players=names)

    @property
    def can_cancel(self) -> bool:
        return self._unfinished is not None

    def choices(self) -> list[Choice]:
        return warned_choices(self._batch, self.view)

    def play(self, move: str, frames: float = math.inf) -> None:
        """Make the person's move, and `go_on`."""
        if move not in self.view["legal"]:
            raise InputError("that is not one of your legal moves")
        self._decide()
        self._step(move)
        self.go_on(frames)

    def go_on(self, frames: float) -> None:
        """Let the agents play for so many frames, or until the person is on turn, and save."""
        try:
            self._let_agents_play(frames)
        finally:
            self.save()

    def cancel(self) -> None:
        """Take back the steps of an unfinished move, such as a payment or a swap."""
        if self._unfinished is None:
            raise InputError("there is nothing to cancel")
        self._decide()
        self._batch, self._commentary, kept = self._unfinished
        self._unfinished = None
        del self._moves[kept:]
        self.save()

    def hint(self) -> Choice:
        if self._hint is None:
            move = self._adviser.choose(self._batch.view(0), self._memories[self.seat])
            if self.game.moves.index(move) in throwaways(self._batch, 0):
                move = load_agent("master", self.game.env_id).choose(self._batch.view(0))
            self._hint = next(choice for choice in self.choices() if choice.move == move)
        return self._hint

    def save(self) -> None:
        """A failure doesn't stop the game, and every later move tries again."""
        try:
            self._write()
            self.unsaved = ""
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            self.unsaved = f"The game is not saved: {self.save_to} cannot be written ({cause})."

    def _write(self) -> None:
        """Never overwrite a file that another process has changed."""
        if self.save_to is None:
            return
        file, content = self.save_to, bytes(self.record)
        if file.exists() and not (file.is_file() and file.read_bytes() == self._stored):
            self.save_to = free_name(file)
            self.moved = f"{file} was changed elsewhere, so this game is kept in {self.save_to}."
        write_atomically(self.save_to, content)
        self._stored = content

    def _seat_the_agents(self) -> None:
        players, env_id = self.game.players, self.game.env_id
        others = [other for other in range(players) if other != self.seat]
        if len(self.against) > max(1, len(others)):
            raise InputError(f"{len(self.against)} agents are too many for a table of {players}")
        seeds = [(self.seed + seat + 1) % (MAX_SEED + 1) for seat in range(players)]
        self._agents = {
            other: load_agent(name, env_id, seed=seeds[other])
            for other, name in zip(others, cycle(self.against))
        }
        self._adviser = load_agent(self.adviser, env_id, seed=seeds[self.seat])
        self.names = [self._agents[n].name if n in others else "you" for n in range(players)]

    def _decide(self) -> None:
        self.decisions += 1
        self._hint, self.first_new_frame = None, len(self.frames)

    def _agents_move(self) -> str | None:
        turn = int(self._batch.seats[0])
        if self._batch.over[0] or turn == self.seat:
            return None
        return self._agents[turn].choose(self._batch.view(0), self._memories[turn])

    def _let_agents_play(self, frames: float = math.inf) -> None:
        enough = len(self.frames) + frames
        while len(self.frames) < enough and (move := self._agents_move()):
            self._step(move)

    def _step(self, move: str) -> None:
        own = self._batch.seats[0] == self.seat
        before = self._batch.copy(), copy.copy(self._commentary), len(self._moves)
        self._batch.advance([self.game.moves.index(move)])
        self._moves.append(move)
        finished = self._commentary.tell(move, self._batch.states)
        self._unfinished = (self._unfinished or before) if own and not finished else None
