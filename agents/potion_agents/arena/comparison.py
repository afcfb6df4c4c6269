"""An agent's table against other agents, as `potions eval` and the training scripts print it."""

import sys
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from typing import Any

from potion_agents.arena.contest import enter
from potion_agents.arena.evaluation import evaluate
from potion_agents.loading import AgentSpec
from potion_agents.neural.trained import Trained
from potion_agents.reports.console import (
    describe_game,
    print_table,
    progress_bar,
)
from potion_agents.reports.standings import cells
from potion_agents.reports.tables import Evaluation
from potion_agents.scripted.baselines import BASELINES
from potion_envs.catalogue import make_game
from potion_envs.game import Game
from potion_envs.util.checks import MAX_SEED, whole

ITSELF = "itself"


@dataclass(frozen=True)
class Comparison:
    """The agent's results with each other agent in the remaining seats.

    Where there is one seat, `alone` holds the agent's results, and `rows` the others' own.
    """

    game: Game
    agent: str
    rows: dict[str, Evaluation]
    alone: Evaluation | None

    def print(self) -> None:
        game = self.game
        rows = list(self.rows.items())
        heading = "against" if game.has_opponents else "with"
        if self.alone:
            heading, rows = "agent", [(self.agent, self.alone), *rows]
        title = (
            f"{self.agent} in {describe_game(game)}: {rows[0][1].games:,} games a row, "
            "with 95% intervals"
        )
        headings = [heading, "win rate", "score", *["margin"] * game.has_opponents]
        print_table(title, headings, [[name, *cells(game, result)] for name, result in rows])


def compare(
    agent: AgentSpec,
    game: str,
    against: AgentSpec | None = None,
    *,
    games: int = 1000,
    seed: int = 0,
    jobs: int = 1,
    **options: Any,
) -> Comparison:
    """`evaluate` with a progress bar: against one agent or, by default, each scripted baseline.

    A run or a policy file is measured with its own options, unless others are given.
    """
    rules = make_game(game, **options)
    seed = whole(seed, "seed", 0, MAX_SEED)
    with redirect_stdout(sys.stderr):
        own, *given = enter([agent] if against is None else [agent, against], rules, seed)
    if isinstance(own, Trained):
        options = _with_defaults(rules, options, own.policy.options)
        rules = make_game(game, **options)
    others: dict[str, AgentSpec] = {other.name: other for other in given}
    if against is None:
        others = {name: name for name in BASELINES}
        if rules.players > 1 and not rules.has_opponents:
            others[ITSELF] = own

    def measure(name: str, first: AgentSpec, rest: AgentSpec) -> Evaluation:
        with progress_bar(name) as bar:
            return evaluate(
                first, game, rest, games=games, seed=seed, jobs=jobs, on_progress=bar, **options
            )

    alone = measure(own.name, own, own) if rules.players == 1 else None
    rows = {name: measure(name, other if alone else own, other) for name, other in others.items()}
    return Comparison(rules, own.name, rows, alone)


def _with_defaults(game: Game, given: dict[str, Any], stored: dict[str, Any]) -> dict[str, Any]:
    """A stored option is left out if it doesn't go with those given, as one seat with co-op."""
    options = dict(given)
    for name in sorted(stored, key=lambda name: name != game.variant_option):
        with suppress(ValueError):
            game.check_stored_options({name: stored[name]})
            make_game(game.env_id, **{name: stored[name]} | options)
            options.setdefault(name, stored[name])
    return options


def print_baseline_table(agent: AgentSpec, game: str, **options: Any) -> None:
    """The agent's results against each scripted baseline. Keywords are those of `evaluate`."""
    compare(agent, game, **options).print()
