"""What a tournament returns."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from potion_agents.arena.contest import Played
from potion_agents.arena.stopping import uninterrupted
from potion_agents.arena.storage import reading, saving
from potion_agents.reports.standings import Report, sheets_of
from potion_agents.reports.tables import Faults
from potion_envs.records import Record
from potion_envs.util.checks import InputError, whole
from potion_envs.util.extras import require
from potion_envs.util.files import StrPath

if TYPE_CHECKING:
    from pandas import DataFrame


class Results:
    """The tables, and each game's result. Games are numbered from 0, deal by deal."""

    def __init__(self, summary: saving.Summary, played: Played | None) -> None:
        self._summary, self._game, self._by_game = summary, summary.game, played
        self.agents = summary.agents
        self.seed = summary.seed
        self.deals = summary.deals
        self.games = summary.games
        self.interrupted = summary.interrupted
        self.anchor = summary.anchor
        self.set_aside = summary.set_aside
        self.leaderboard = summary.tables.leaderboard
        self.head_to_head = summary.tables.head_to_head
        self.differences = summary.tables.differences
        self.seats = summary.tables.seats
        self.cross_play = summary.tables.cross_play

    def __repr__(self) -> str:
        ranked = ", ".join(standing.agent for standing in self.leaderboard)
        ending = ", interrupted" if self.interrupted else ""
        return f"<{self.games:,} games of {self._game.title}{ending}: {ranked}>"

    def to_json(self) -> str:
        """The tables, and what repeats them. The same run always gives the same text."""
        return self._summary.to_json()

    def by_game(self) -> "DataFrame":
        """A row for each seat of each game."""
        require("study", "pandas")
        from potion_agents.arena.frames import game_frame

        return game_frame(self._game, self.agents, self._played)

    def by_decision(self, games: Sequence[int] | None = None) -> "DataFrame":
        """A row for each decision of these games, or of all. It needs `records=True`."""
        require("study", "pandas")
        from potion_agents.arena.frames import decision_frame

        return decision_frame(self._game, self.agents, self._played, self.seed, self._some(games))

    def save_decisions(self, folder: StrPath, games: Sequence[int] | None = None) -> None:
        """Fill a new or empty folder with those rows as Parquet files, however many they are."""
        require("study", "pyarrow")
        wanted = self._some(games)
        with saving.claimed(folder), saving.files_listed_on_error(Path(folder)):
            self._save_decisions(Path(folder), wanted)

    def records(self, games: Sequence[int] | None = None) -> Iterator[Record]:
        """These games, or all, as records to replay. It needs `records=True`."""
        kept = self._kept(games)
        return (self._played.record(self._game, self.agents, self.seed, each) for each in kept)

    def save(self, folder: StrPath) -> None:
        """Fill a new or empty folder: JSON, CSV, any records, and plots if matplotlib is there."""
        played, claim = self._played, Path(folder)
        with saving.claimed(claim), saving.files_listed_on_error(claim):
            with uninterrupted():
                self._save_games(claim)
            self._save_the_rest(claim, records=bool(played.moves), decisions=False)

    def print(self) -> None:
        """The tables, as `potions tournament` prints them."""
        self._report().print()

    def _report(self) -> Report:
        extent = f"{self.games:,} games on {self.deals:,} deals, seed {self.seed}"
        if (anchor := self._summary.anchor) is not None:
            extent += f", rated from {anchor}"
        faults = [
            Faults(line.agent, line.faults, line.first_fault)
            for line in self.leaderboard
            if line.first_fault
        ]
        sheets = list(sheets_of(self._game, self._summary.tables, extent))
        return Report(sheets, faults, self._summary.set_aside)

    def _save_games(self, folder: Path) -> None:
        saving.save_games(folder, self.to_json(), self._game, [(self.agents, self._played)])

    def _save_the_rest(self, folder: Path, records: bool, decisions: bool) -> None:
        saving.save_plots(folder, self._summary.tables)
        if records:
            saving.save_records(folder, self.records())
        if decisions:
            self._save_decisions(folder / saving.DECISIONS_FOLDER, range(self.games))

    def _save_decisions(self, folder: Path, games: Sequence[int]) -> None:
        from potion_agents.arena.storage.parquet import save_parquet

        folder.mkdir(exist_ok=True)
        save_parquet(folder, self._game, self.agents, self._played, self.seed, games)

    @property
    def _played(self) -> Played:
        if self._by_game is None:
            raise InputError(f"only the tables were loaded: the games are in {saving.GAMES_FILE}")
        return self._by_game

    def _kept(self, games: Sequence[int] | None) -> Sequence[int]:
        if not self._played.moves:
            raise InputError("the moves were not kept: run the tournament with records=True")
        if games is None:
            return range(self.games)
        return [whole(number, "a game's number", 0, self.games - 1) for number in games]

    def _some(self, games: Sequence[int] | None) -> Sequence[int]:
        if not (kept := self._kept(games)):
            raise InputError("games must name at least one game")
        return kept


def load_results(folder: StrPath) -> Results:
    """A tournament from its folder, with the tables as they were saved.

    A JSON file, such as `--json` prints, gives the tables alone.
    """
    path = Path(folder).expanduser().absolute()
    if not path.is_dir():
        return Results(reading.read_summary(path), None)
    summary, games = reading.read_summary(path / saving.RESULTS_FILE), path / saving.GAMES_FILE
    return Results(summary, reading.read_games(games, summary) if games.exists() else None)
