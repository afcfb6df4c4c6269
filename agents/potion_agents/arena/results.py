"""What a tournament returns."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from potion_agents.arena import saving
from potion_agents.arena.contest import Contest, Played
from potion_agents.arena.standings import tabulate
from potion_agents.reports.standings import print_standings
from potion_envs.records import Record
from potion_envs.util.checks import whole
from potion_envs.util.extras import require
from potion_envs.util.files import StrPath, prepare_folder, write_atomically

if TYPE_CHECKING:
    from pandas import DataFrame

FORMAT_VERSION = 1


class Results:
    """The tables, and each game's result. Games are numbered from 0, deal by deal."""

    def __init__(
        self, contest: Contest, names: Sequence[str], played: Played, interrupted: bool
    ) -> None:
        self._game, self._played = contest.game, played
        self.agents = list(names)
        self.seed = contest.seed
        self.deals = len(played.chairs)
        self.games = self.deals * contest.schedule.games_per_deal
        self.interrupted = interrupted
        tables = self._tables = tabulate(contest.game, names, played, contest.seed)
        self.leaderboard = tables.leaderboard
        self.head_to_head = tables.head_to_head
        self.differences = tables.differences
        self.seats = tables.seats

    def __repr__(self) -> str:
        ranked = ", ".join(standing.agent for standing in self.leaderboard)
        ending = ", interrupted" if self.interrupted else ""
        return f"<{self.games:,} games of {self._game.title}{ending}: {ranked}>"

    def to_json(self) -> str:
        """The tables, and what repeats them. The same run always gives the same text."""
        facts: dict[str, Any] = {
            "format": "tournament",
            "version": FORMAT_VERSION,
            "game": self._game.env_id,
            "options": self._game.options,
            "agents": self.agents,
            "seed": self.seed,
            "deals": self.deals,
            "games": self.games,
            "interrupted": self.interrupted,
        }
        return json.dumps(facts | asdict(self._tables), indent=2, allow_nan=False)

    def by_game(self) -> "DataFrame":
        """A row for each seat of each game."""
        require("study", "pandas")
        from potion_agents.arena.frames import game_frame

        return game_frame(self._game, self.agents, self._played)

    def by_decision(self, games: Sequence[int] | None = None) -> "DataFrame":
        """A row for each decision of these games, or of all. It needs `records=True`."""
        require("study", "pandas")
        from potion_agents.arena.frames import decision_frame

        return decision_frame(self._game, self.agents, self._played, self.seed, self._kept(games))

    def records(self, games: Sequence[int] | None = None) -> Iterator[Record]:
        """These games, or all, as records to replay. It needs `records=True`."""
        return map(self._record, self._kept(games))

    def save(self, folder: StrPath) -> None:
        """Fill a new or empty folder: JSON, CSV, any records, and plots if matplotlib is there."""
        folder = prepare_folder(folder)
        write_atomically(folder / saving.RESULTS_FILE, self.to_json() + "\n")
        games = saving.games_csv(self._game, self.agents, self._played)
        write_atomically(folder / saving.GAMES_FILE, games)
        saving.save_plots(folder, self._tables)
        if self._played.moves:
            saving.save_records(folder, self.records())

    def print(self) -> None:
        """The tables, as `potions tournament` prints them."""
        extent = f"{self.games:,} games on {self.deals:,} deals, seed {self.seed}"
        print_standings(self._game, self._tables, extent)

    def _kept(self, games: Sequence[int] | None) -> Sequence[int]:
        if not self._played.moves:
            raise ValueError("the moves were not kept: run the tournament with records=True")
        if games is None:
            return range(self.games)
        return [whole(number, "a game's number", 0, self.games - 1) for number in games]

    def _record(self, number: int) -> Record:
        deal, turn = divmod(number, self.games // self.deals)
        moves = [self._game.moves[move] for move in self._played.moves[number]]
        players = [self.agents[place] for place in self._played.chairs[deal, turn]]
        (game,) = self._game.drawn(self.seed, [deal])
        return Record(game, self.seed, deal, moves, players)
