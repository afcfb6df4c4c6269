"""An agent's table against other agents, as `potions eval` and the training scripts print it."""

import json
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from potion_agents.agent import Agent
from potion_agents.arena.contest import MAX_RECORDS, enter
from potion_agents.arena.evaluation import Trial, others_in
from potion_agents.arena.referee import added_up
from potion_agents.arena.running.executor import Executor
from potion_agents.arena.stopping import results_attached, uninterrupted
from potion_agents.arena.storage import saving
from potion_agents.loading import Against, AgentSpec
from potion_agents.neural.master import Master
from potion_agents.neural.policy import Policy
from potion_agents.neural.trained import Trained
from potion_agents.reports.console import describe_game, progress_bar
from potion_agents.reports.standings import Report, Sheet, cells, with_faults
from potion_agents.reports.tables import Evaluation, Faults, tally_of
from potion_agents.scripted.baselines import BASELINES
from potion_envs.catalogue import make_game
from potion_envs.game import Game
from potion_envs.util.checks import MAX_SEED, whole

FORMAT, FORMAT_VERSION = "evaluation", 2
_ORDER_NOTE = (
    "The others always sit in this order, clockwise. Another order can change the results."
)
ITSELF = "itself"
_HEADLINE = "greedy"  # as in `evaluate`


@dataclass(frozen=True)
class EvalTable:
    """The agent's results with each other agent in the remaining seats.

    Where there is one seat, `alone` holds the agent's results, and `rows` the others' own.
    """

    game: Game
    agent: str
    seed: int
    rows: dict[str, Evaluation]
    alone: Evaluation | None
    line_ups: list[saving.LineUp]
    against_baselines: bool
    interrupted: bool

    @property
    def faults(self) -> list[Faults]:
        """Of every agent, over all the rows."""
        tallies = (each for _, played in self.line_ups for each in played.faults.values())
        return list(added_up({each.agent: each} for each in tallies).values())

    def print(self) -> None:
        self.report().print()

    def report(self) -> Report:
        game = self.game
        rows = list(self.rows.items())
        heading = "against" if game.has_opponents else "with"
        if self.alone:
            heading, rows = "agent", [(self.agent, self.alone), *rows]
        games = rows[0][1].games
        title = f"{self.agent} in {describe_game(game)}: {games:,} games a row, with 95% intervals"
        if (last := rows[-1])[1].games < games:
            rows[-1] = f"{last[0]} ({last[1].games:,} games)", last[1]
        headings = [heading, "win rate", tally_of(rows[0][1]), *["margin"] * game.has_opponents]
        note = _ORDER_NOTE * (len(self.line_ups[0][0]) > 2)
        sheet = Sheet(title, headings, [[name, *cells(game, each)] for name, each in rows], note)
        return Report([with_faults(sheet, [result for _, result in rows])], self.faults, {})

    def to_json(self) -> str:
        return json.dumps(self.as_data(), indent=2)

    def as_data(self) -> dict[str, Any]:
        rows = {name: asdict(result) for name, result in self.rows.items()}
        if self.alone:
            data = asdict(self.alone) | {"rows": rows}
        elif self.against_baselines:
            data = rows.get(_HEADLINE, {}) | {"rows": rows}
        else:
            (data,) = rows.values()
        if faults := self.faults:
            data["faults_by_agent"] = [asdict(each) for each in faults]
        return data | {"interrupted": True} if self.interrupted else data

    def save(self, folder: Path) -> None:
        """Fill a claimed folder: JSON, CSV and any records."""
        game, seed = self.game, self.seed
        head = saving.heading(FORMAT, FORMAT_VERSION, game) | {"agent": self.agent, "seed": seed}
        with uninterrupted():
            text = json.dumps(head | self.as_data(), indent=2)
            saving.save_games(folder, text, game, self.line_ups)
        if self.line_ups[0][1].moves:
            records = (
                played.record(game, names, seed, number)
                for names, played in self.line_ups
                for number in range(len(played.moves))
            )
            saving.save_records(folder, records)


def compare(
    agent: AgentSpec,
    game: str,
    against: Against | None = None,
    *,
    games: int = 1000,
    seed: int = 0,
    executor: Executor | None = None,
    records: bool = False,
    out: Path | None = None,
    **options: Any,
) -> EvalTable:
    """`evaluate` with a progress bar: against those given or, by default, each scripted baseline.

    A run or a policy file is measured with its own options, unless others are given. `out` is a
    claimed folder, for the journal.
    """
    rules = make_game(game, **options)
    seed = whole(seed, "seed", 0, MAX_SEED)
    if records:
        whole(games, "with records, games", 1, MAX_RECORDS)
    with executor or Executor() as executor, redirect_stdout(sys.stderr):
        others = [] if against is None else others_in(against, None)
        own, *given = enter([agent, *others], rules, seed, executor.load)
        rules = make_game(game, **own_options(own, rules, options))
        if against is not None:
            others_in(against, rules)  # only now is the number of seats known
        trials = [
            (name, Trial(executor, rules, agents, seed, records, str(row)))
            for row, (name, agents) in enumerate(_line_ups(rules, own, given, against is None))
        ]
        run = {"game": rules.env_id, "options": rules.options, "games": games, "seed": seed}
        entrants = {name: trial.identities for name, trial in trials}
        executor.keep_journal(out, **run, records=records, rows=entrants)

        def table(interrupted: bool) -> EvalTable:
            rows = [(name, trial.evaluation()) for name, trial in trials if trial.chunks]
            alone = rows.pop(0)[1] if rules.players == 1 else None
            line_ups = [(trial.names, trial.played()) for _, trial in trials if trial.chunks]
            facts = line_ups, against is None, interrupted
            return EvalTable(rules, own.name, seed, dict(rows), alone, *facts)

        with results_attached(lambda: table(interrupted=True) if trials[0][1].chunks else None):
            for name, trial in trials:
                with progress_bar(name) as bar:
                    trial.play(games, bar)
        return table(interrupted=False)


def _line_ups(
    game: Game, own: Agent, given: Sequence[Agent], against_baselines: bool
) -> list[tuple[str, list[AgentSpec]]]:
    """Each row's name, and who plays for it. The first of them is measured."""
    others: dict[str, list[AgentSpec]] = {name: [name] for name in BASELINES}
    if not against_baselines:
        others = {", ".join(other.name for other in given): [*given]} if given else {}
    elif game.players > 1 and not game.has_opponents:
        others[ITSELF] = [own]
    if game.players == 1:
        return [(own.name, [own]), *others.items()]
    return [(name, [own, *rest]) for name, rest in others.items()]


def policy_of(agent: Agent) -> Policy | None:
    """A user's trained policy, if the agent plays by one."""
    network = agent.network if isinstance(agent, Master) else agent
    return network.policy if isinstance(network, Trained) else None


def own_options(agent: Agent, game: Game, given: dict[str, Any]) -> dict[str, Any]:
    """Those given, and a trained agent's own that go with them: one seat doesn't with co-op."""
    options, stored = dict(given), policy.options if (policy := policy_of(agent)) else {}
    for name in sorted(stored, key=lambda name: name != game.variant_option):
        with suppress(ValueError):
            game.check_stored_options({name: stored[name]})
            make_game(game.env_id, **{name: stored[name]} | options)
            options.setdefault(name, stored[name])
    return options
