"""The figures that the arena works out, and that reports show."""

from dataclasses import dataclass, field
from typing import Any

Interval = tuple[float, float]


@dataclass(frozen=True)
class Fault:
    """What a bot did in place of a legal move, and what it saw then."""

    cause: str
    deal: int
    view: dict[str, Any] = field(repr=False)


@dataclass(frozen=True)
class Faults:
    """How many of an agent's moves were replaced by random ones."""

    agent: str
    count: int
    first: Fault


@dataclass(frozen=True)
class Evaluation:
    """Means for one seat in one game, each with its 95% interval."""

    games: int
    score: float
    score_ci: Interval
    win_rate: float
    win_rate_ci: Interval
    margin: float
    margin_ci: Interval
    healed: float | None = field(default=None, kw_only=True)  # in co-op, by the whole team
    healed_ci: Interval | None = field(default=None, kw_only=True)
    faults: int = field(default=0, kw_only=True)
    first_fault: Fault | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Standing(Evaluation):
    """An entrant's line on the leaderboard. There are no ratings without opponents."""

    agent: str
    rating: float | None = None
    rating_ci: Interval | None = None


@dataclass(frozen=True)
class HeadToHead:
    """How often an agent finished ahead of an opponent at the same table. A tie counts half."""

    agent: str
    opponent: str
    meetings: int
    ahead: float
    ahead_ci: Interval


@dataclass(frozen=True)
class Difference:
    """An agent's results less those of one ranked lower, on the same deals."""

    agent: str
    other: str
    score: float
    score_ci: Interval
    win_rate: float
    win_rate_ci: Interval
    healed: float | None = None
    healed_ci: Interval | None = None


@dataclass(frozen=True)
class Seat:
    """How often a seat won: whoever sat there, and for each agent."""

    seat: int
    win_rate: float
    win_rate_ci: Interval
    by_agent: dict[str, float]


@dataclass(frozen=True)
class CrossPlay:
    """The agent's results in one seat, with copies of the partner, or rival, in the rest."""

    agent: str
    partner: str
    games: int
    win_rate: float
    win_rate_ci: Interval
    margin: float | None = None  # results from before version 4 have none
    margin_ci: Interval | None = None
    healed: float | None = None
    healed_ci: Interval | None = None


@dataclass(frozen=True)
class Tables:
    leaderboard: list[Standing]
    head_to_head: list[HeadToHead]
    differences: list[Difference]
    seats: list[Seat]
    cross_play: list[CrossPlay]


def tally_of(line: Any) -> str:
    """The figure to show beside the win rate. A team's score would only repeat that."""
    return "score" if line.healed is None else "healed"


def figure_of(line: Any, name: str) -> tuple[float, Interval]:
    return getattr(line, name), getattr(line, f"{name}_ci")
