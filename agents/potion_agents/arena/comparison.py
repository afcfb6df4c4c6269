"""An agent's table against other agents, as `potions eval` and the training scripts print it."""

import sys
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from typing import Any

from potion_agents.agent import Agent
from potion_agents.arena.contest import enter
from potion_agents.arena.evaluation import Against, measure, others_in
from potion_agents.arena.running.executor import Executor
from potion_agents.arena.stopping import leaving, left_by
from potion_agents.loading import AgentSpec
from potion_agents.neural.master import Master
from potion_agents.neural.trained import Trained
from potion_agents.reports.console import describe_game, print_table, progress_bar
from potion_agents.reports.standings import cells
from potion_agents.reports.tables import Evaluation
from potion_agents.scripted.baselines import BASELINES
from potion_envs.catalogue import make_game
from potion_envs.game import Game
from potion_envs.util.checks import MAX_SEED, whole

ITSELF = "itself"


@dataclass(frozen=True)
class EvalTable:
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
        games = rows[0][1].games
        title = f"{self.agent} in {describe_game(game)}: {games:,} games a row, with 95% intervals"
        if (last := rows[-1])[1].games < games:
            rows[-1] = f"{last[0]} ({last[1].games:,} games)", last[1]
        headings = [heading, "win rate", "score", *["margin"] * game.has_opponents]
        print_table(title, headings, [[name, *cells(game, result)] for name, result in rows])


def compare(
    agent: AgentSpec,
    game: str,
    against: Against | None = None,
    *,
    games: int = 1000,
    seed: int = 0,
    jobs: int = 1,
    move_timeout: float | None = None,
    isolate: bool = False,
    **options: Any,
) -> EvalTable:
    """`evaluate` with a progress bar: against those given or, by default, each scripted baseline.

    A run or a policy file is measured with its own options, unless others are given.
    """
    rules = make_game(game, **options)
    seed = whole(seed, "seed", 0, MAX_SEED)
    with Executor(jobs, None, move_timeout, isolate) as executor, redirect_stdout(sys.stderr):
        (own,) = enter([agent], rules, seed, executor.load)
        if isinstance(network := own.network if isinstance(own, Master) else own, Trained):
            rules = make_game(game, **_with_defaults(rules, options, network.policy.options))
        line_ups = _line_ups(executor, rules, own, against, seed)
        done: list[Evaluation] = []

        def table(results: list[Evaluation]) -> EvalTable:
            named = list(zip((name for name, _ in line_ups), results, strict=False))
            alone = named.pop(0)[1] if rules.players == 1 else None
            return EvalTable(rules, own.name, dict(named), alone)

        def so_far() -> EvalTable | None:
            results = [*done, *filter(None, [left_by(sys.exception())])]
            return table(results) if results else None

        with leaving(so_far):
            for name, agents in line_ups:
                with progress_bar(name) as bar:
                    done.append(measure(executor, rules, agents, games, seed, bar))
        return table(done)


def _line_ups(
    executor: Executor, game: Game, own: Agent, against: Against | None, seed: int
) -> list[tuple[str, list[AgentSpec]]]:
    """Each row's name, and who plays for it. The first of them is measured."""
    others: dict[str, list[AgentSpec]] = {name: [name] for name in BASELINES}
    if against is not None:
        _, *given = enter([own, *others_in(against, game)], game, seed, executor.load)
        others = {", ".join(other.name for other in given): [*given]} if given else {}
    elif game.players > 1 and not game.has_opponents:
        others[ITSELF] = [own]
    if game.players == 1:
        return [(own.name, [own]), *others.items()]
    return [(name, [own, *rest]) for name, rest in others.items()]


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
