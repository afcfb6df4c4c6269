"""One agent among others, in every seat in turn."""

from collections.abc import Sequence
from typing import Any

from potion_agents.arena.contest import MAX_GAMES, Contest, Played, enter
from potion_agents.arena.figures import Samples
from potion_agents.arena.running.executor import Executor, OnProgress
from potion_agents.arena.schedule import Rotation
from potion_agents.arena.stopping import leaving
from potion_agents.loading import AgentSpec
from potion_agents.reports.tables import Evaluation
from potion_envs.catalogue import make_game
from potion_envs.game import Game
from potion_envs.util.checks import MAX_SEED, whole

Against = AgentSpec | Sequence[AgentSpec]


def evaluate(
    agent: AgentSpec,
    game: str,
    against: Against = "greedy",
    *,
    games: int = 1000,
    seed: int = 0,
    jobs: int = 1,
    move_timeout: float | None = None,
    isolate: bool = False,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> Evaluation:
    """Measure an agent. Further keywords are the game's options.

    `against` fills the other seats, as opponents or as team-mates: one agent for them all, or a
    list of one for each, clockwise. `games` rounds up to whole rotations. `on_progress` is called
    with the number of games played and the number in all. `jobs`, `move_timeout` and `isolate` are
    as in `tournament`. An error or Ctrl-C during play carries the finished deals' `results`.
    """
    rules = make_game(game, **options)
    with Executor(jobs, None, move_timeout, isolate) as executor:
        return measure(
            executor, rules, [agent, *others_in(against, rules)], games, seed, on_progress
        )


def others_in(against: Against, game: Game) -> list[AgentSpec]:
    if isinstance(against, str) or not isinstance(against, Sequence):
        return [against]
    if len(against) != game.players - 1:
        raise ValueError(
            f"against needs one agent, or one for each of the {game.players - 1} other seats; "
            f"not a list of {len(against)}"
        )
    return list(against)


def measure(
    executor: Executor,
    game: Game,
    agents: Sequence[AgentSpec],
    games: int,
    seed: int,
    on_progress: OnProgress | None,
) -> Evaluation:
    """The first agent's results. The last one fills any seats that are left."""
    seed = whole(seed, "seed", 0, MAX_SEED)
    games = whole(games, "games", 1, MAX_GAMES)
    entrants = enter(agents, game, seed, executor.load)[: game.players]
    line_up = tuple(min(seat, len(entrants) - 1) for seat in range(game.players))
    # Rivals share a deal, so that its luck cancels. A team would only meet the same luck again.
    schedule = Rotation(line_up, game.players if game.has_opponents else 1)
    contest = Contest(game, entrants, schedule, seed, move_timeout=executor.move_timeout)
    parts: list[Played] = []

    def summary() -> Evaluation:
        played = Played.joined(parts)
        return Samples.of(game, played, 0).summary(game, played.chairs[..., 0].size)

    with leaving(lambda: summary() if parts else None):
        executor.play_into(parts, contest, games + -games % game.players, on_progress)
        return summary()
