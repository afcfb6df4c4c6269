"""One agent among others, in every seat in turn."""

from typing import Any

from potion_agents.arena.contest import MAX_GAMES, Contest, Played, enter
from potion_agents.arena.figures import Samples
from potion_agents.arena.schedule import Rotation
from potion_agents.arena.workers import OnProgress, play_into
from potion_agents.loading import AgentSpec
from potion_agents.reports.tables import Evaluation
from potion_envs.catalogue import make_game
from potion_envs.util.checks import MAX_SEED, whole


def evaluate(
    agent: AgentSpec,
    game: str,
    against: AgentSpec = "greedy",
    *,
    games: int = 1000,
    seed: int = 0,
    jobs: int = 1,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> Evaluation:
    """Measure an agent. Further keywords are the game's options.

    `against` fills the other seats, as opponents or as team-mates. `games` rounds up to whole
    rotations. `on_progress` is called with the number of games played and the number in all.
    """
    rules = make_game(game, **options)
    seed = whole(seed, "seed", 0, MAX_SEED)
    entrants = enter([agent, against], rules, seed)[: rules.players]
    parts: list[Played] = []
    # Rivals share a deal, so that its luck cancels. A team would only meet the same luck again.
    per_deal = rules.players if rules.has_opponents else 1
    contest = Contest(rules, entrants, Rotation((0, *[1] * (rules.players - 1)), per_deal), seed)
    games = whole(games, "games", 1, MAX_GAMES)
    games += -games % rules.players
    play_into(parts, contest, games, jobs, on_progress=on_progress)
    played = Played.joined(parts)
    samples = Samples.of(played.chairs == 0, played.scores, played.wins, played.margins(rules))
    return samples.summary(rules, games)
