"""One agent among others, in every seat in turn."""

import warnings
from collections.abc import Sequence
from typing import Any

from potion_agents.arena.contest import MAX_GAMES, Contest, Played, enter, identities
from potion_agents.arena.figures import Samples
from potion_agents.arena.running.executor import Executor, OnProgress
from potion_agents.arena.schedule import Rotation
from potion_agents.arena.stopping import LOAD_TIMEOUT, results_attached
from potion_agents.loading import Against, AgentSpec
from potion_agents.reports.standings import faults_in_words
from potion_agents.reports.tables import Evaluation
from potion_envs.catalogue import make_game
from potion_envs.game import Game
from potion_envs.util.checks import MAX_SEED, InputError, whole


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
    on_error: str = "stop",
    load_timeout: float | None = LOAD_TIMEOUT,
    concurrency: int = 1,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> Evaluation:
    """Measure an agent. Further keywords are the game's options.

    `against` fills the other seats, as opponents or as team-mates: one agent for them all, or a
    list of one for each, clockwise. `games` rounds up to whole rotations. `on_progress` is called
    with the number of games played and the number in all. The keywords from `jobs` to
    `concurrency` are as in `tournament`. An error or Ctrl-C during play carries the finished deals'
    `results`.
    """
    rules = make_game(game, **options)
    with Executor(
        jobs, None, move_timeout, isolate, on_error, load_timeout, concurrency
    ) as executor:
        trial = Trial(executor, rules, [agent, *others_in(against, rules)], seed)
        with results_attached(lambda: trial.evaluation() if trial.chunks else None):
            trial.play(games, on_progress)
            for place, faults in trial.played().faults.items():
                if place:  # the measured agent's are in its results
                    warnings.warn(faults_in_words(faults), stacklevel=2)
            return trial.evaluation()


def others_in(against: Against, game: Game | None) -> list[AgentSpec]:
    """A list is held to the game's seats, if those are known."""
    if isinstance(against, str) or not isinstance(against, Sequence):
        return [against]
    if game and len(against) != game.players - 1:
        raise InputError(
            f"against needs one agent, or one for each of the {game.players - 1} other seats; "
            f"not a list of {len(against)}"
        )
    return list(against)


class Trial:
    """The games of one line-up, as far as played. Its last agent fills any seats that are left."""

    def __init__(
        self,
        executor: Executor,
        game: Game,
        agents: Sequence[AgentSpec],
        seed: int,
        keeps_moves: bool = False,
        label: str = "",
    ) -> None:
        seed = whole(seed, "seed", 0, MAX_SEED)
        entrants = enter(agents, game, seed, executor.load)[: game.players]
        line_up = tuple(min(seat, len(entrants) - 1) for seat in range(game.players))
        # Rivals share a deal, so that its luck cancels. A team would only meet the same luck again.
        schedule = Rotation(line_up, game.players if game.has_opponents else 1)
        self._executor, self._game = executor, game
        self._contest = Contest(game, entrants, schedule, seed, keeps_moves, label)
        self.identities = identities({str(at): each for at, each in enumerate(entrants)})
        self.agent = entrants[0]
        self.names: Sequence[str] = [entrant.name for entrant in entrants]
        self.chunks: list[Played] = []

    def play(self, games: int, on_progress: OnProgress | None) -> None:
        games = whole(games, "games", 1, MAX_GAMES)
        whole_rotations = games + -games % self._game.players
        self._executor.play_into(self.chunks, self._contest, whole_rotations, on_progress)

    def played(self) -> Played:
        return Played.joined(self.chunks)

    def evaluation(self) -> Evaluation:
        played = self.played()
        return Samples.of(self._game, played, 0).summary(self._game, played.chairs[..., 0].size)
