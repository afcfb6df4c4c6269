"""A card set's balance as tables, JSON and a plot."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from potion_agents.reports.console import describe_game, plus_minus, print_table, printable
from potion_agents.reports.tables import Interval
from potion_envs.game import Game
from potion_envs.util.extras import require
from potion_envs.util.files import StrPath, prepare_folder, write_atomically

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT_VERSION = 2
BALANCE_FILE, PLOT_FILE = "balance.json", "balance.png"
_TABLES = {"cards": "Cards", "abilities": "Abilities", "turn_order": "Turn order"}


@dataclass(frozen=True)
class Effect:
    """The points, and the share of wins, that a seat gains by this in place of an average one."""

    name: str
    dealt: int
    effect: float
    effect_ci: Interval
    win_effect: float
    win_effect_ci: Interval
    outlier: bool


@dataclass(frozen=True, repr=False)
class Balance:
    game: Game
    agent: str
    seed: int
    games: int
    score: float  # the mean
    tolerance: float  # an outlier is surely more than these points from the median of its kind
    detectable: dict[str, float]  # by kind: the distance at which most runs of this size find one
    cards: list[Effect]
    abilities: list[Effect]
    turn_order: list[Effect]

    def __repr__(self) -> str:
        return f"<balance over {self.games:,} games; outliers: {self._outliers_in_words()}>"

    @property
    def outliers(self) -> list[Effect]:
        return [line for lines in self._tables().values() for line in lines if line.outlier]

    def print(self) -> None:
        print(
            printable(
                f"{describe_game(self.game)}: {self.games:,} games by {self.agent}, "
                f"mean score {self.score:.1f}\n"
                "The gain from being dealt each, in place of an average one, with 95% intervals"
            )
        )
        for title, lines in self._tables().items():
            print_table(f"\n{title}", ["name", "points", "wins", ""], map(_cells, lines))
        heading = f"Outliers, more than {self.tolerance:.1f} points from the median of their kind"
        print(printable(f"\n{heading}: {self._outliers_in_words()}"))

    def to_json(self) -> str:
        data = {"format": "balance", "version": FORMAT_VERSION, **vars(self)}
        data |= {"game": self.game.env_id, "options": self.game.options}
        data["outliers"] = [line.name for line in self.outliers]
        return json.dumps(data, indent=2, allow_nan=False, default=asdict)

    def plot(self) -> "Figure":
        """Each effect on the score with its interval, and the outliers marked."""
        require("study", "matplotlib")
        from potion_agents.reports.plots import forest

        groups = {
            title: [(line.name, line.effect, line.effect_ci, line.outlier) for line in lines]
            for title, lines in self._tables().items()
        }
        return forest(groups, "Points gained by being dealt it, with 95% interval")

    def save(self, folder: StrPath) -> Path:
        """Fill a new or empty folder with the JSON and the plot."""
        folder = prepare_folder(folder)
        write_atomically(folder / BALANCE_FILE, self.to_json() + "\n")
        figure = self.plot()
        from potion_agents.reports.plots import png

        write_atomically(folder / PLOT_FILE, png(figure))
        return folder

    def _tables(self) -> dict[str, list[Effect]]:
        return {title: lines for key, title in _TABLES.items() if (lines := getattr(self, key))}

    def _outliers_in_words(self) -> str:
        found = ", ".join(f"{line.name} ({line.effect:+.1f})" for line in self.outliers)
        sizes = [f"{size:.1f} for {_TABLES[key].lower()}" for key, size in self.detectable.items()]
        limit = "A run of this size may miss any nearer to the median than"
        return f"{found or 'none found'}. {limit} {', '.join(sizes)}"


def _cells(line: Effect) -> list[str]:
    return [
        line.name,
        plus_minus(line.effect, line.effect_ci, "+z.2f"),
        plus_minus(line.win_effect, line.win_effect_ci, "+z.1%"),
        "outlier" * line.outlier,
    ]
