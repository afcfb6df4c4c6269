"""Playing the suite."""

import math
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from potion_agents.agent import Agent
from potion_agents.arena.contest import Played, dealt
from potion_agents.arena.evaluation import Trial
from potion_agents.arena.intervals import mean_interval
from potion_agents.arena.running.executor import Executor, OnProgress
from potion_agents.arena.stopping import LOAD_TIMEOUT, results_attached, uninterrupted
from potion_agents.arena.storage.saving import claimed
from potion_agents.bots.bot import AgentError, Bot
from potion_agents.bots.host import ENDED
from potion_agents.loading import AgentSpec, label_of
from potion_agents.neural.master import Master
from potion_agents.neural.trained import Trained
from potion_agents.studies.benchmark.scorecard import Scorecard, TaskScore
from potion_agents.studies.benchmark.suite import SUITE, TASKS, Task
from potion_envs.engine.structs import Array
from potion_envs.util.checks import InputError, any_list, keyed, number, one_of
from potion_envs.util.files import StrPath


def benchmark(
    agent: AgentSpec,
    *,
    tasks: Sequence[str] | None = None,
    agents: Mapping[str, AgentSpec] | None = None,
    share: float = 1.0,
    jobs: int = 1,
    move_timeout: float | None = None,
    isolate: bool = False,
    on_error: str = "stop",
    load_timeout: float | None = LOAD_TIMEOUT,
    concurrency: int = 1,
    out: StrPath | None = None,
    resume: bool = False,
    on_progress: OnProgress | None = None,
) -> Scorecard:
    """Score an agent on the frozen suite: on the `tasks` that are named, or on all that it can.

    `agents` gives some tasks agents of their own. A `share` below 1 plays only each task's first
    deals. `out` is a new folder for JSON and a plot. The other keywords are as in `tournament`.
    An error or Ctrl-C during play carries the finished tasks' scorecard as its `results`.
    """
    share, own = number(share, "share", 0.001, 1), keyed(agents or {}, "agents", ())
    if not (wanted := [*any_list(list(TASKS) if tasks is None else tasks, "tasks"), *own]):
        raise InputError("tasks must name at least one task")
    for name in wanted:
        one_of(name, "a task", list(TASKS))
    optional = set(TASKS) - set(own) if tasks is None else set()
    executor = Executor(jobs, None, move_timeout, isolate, on_error, load_timeout, concurrency)
    with executor:
        trials, skipped = _trials(executor, agent, own, wanted, optional)
        entrants = {name: trial.identities for name, trial in trials.items()}
        card = Scorecard(label_of(agent), share, [], skipped)
        games = {name: TASKS[name].games(share) for name in trials}

        def report(played: int, _: int) -> None:
            if on_progress:
                on_progress(sum(task.games for task in card.tasks) + played, sum(games.values()))

        with claimed(out, resume) as folder, results_attached(lambda: card if card.tasks else None):
            executor.keep_journal(folder, suite=SUITE, share=share, tasks=entrants)
            try:
                for name, trial in trials.items():
                    trial.play(games[name], report)
                    card.tasks.append(_scored(TASKS[name], trial))
            finally:
                executor.journal.close()
                if folder and card.tasks:
                    with uninterrupted():
                        card.write_into(folder)
    return card


def _trials(
    executor: Executor,
    agent: AgentSpec,
    own: Mapping[str, AgentSpec],
    wanted: Sequence[str],
    optional: set[str],
) -> tuple[dict[str, Trial], dict[str, str]]:
    """All are loaded before any plays. With them comes why each optional task is left out."""

    @cache
    def loaded(game: str) -> Agent | ValueError:
        try:
            player = executor.load(agent, game, seed=0)
            if of_game := [task for task in TASKS.values() if task.game == game and optional]:
                _check_plays_any(player, of_game)
            return player
        except ValueError as error:
            return error

    trials, skipped = {}, {}
    for task in (task for name, task in TASKS.items() if name in wanted):
        try:
            player = own[task.name] if task.name in own else loaded(task.game)
            if isinstance(player, ValueError):
                raise player
            if task.name in optional:
                _check_variant(player, task)
            line_up = [player] if task.others is None else [player, task.others]
            trials[task.name] = Trial(executor, task.rules, line_up, task.seed, True, task.name)
        except ValueError as error:
            if task.name not in optional:
                raise InputError(f"{task.name}: {error}") from error
            skipped[task.name] = str(error)
    if optional and optional == set(skipped):
        raise InputError("\n".join(dict.fromkeys(skipped.values())))
    return trials, skipped


def _check_variant(agent: AgentSpec, task: Task) -> None:
    network = agent.network if isinstance(agent, Master) else agent
    if isinstance(network, Trained):
        option, variant = task.rules.variant_option, task.rules.variant
        if all(each.get(option, variant) != variant for each in network.policy.trained_on):
            raise InputError(f"{network.name} was not trained for the {option} {variant}")


def _check_plays_any(agent: Agent, tasks: Sequence[Task]) -> None:
    """A bot doesn't say which game it plays, but in another it fails on every task's first move."""
    for task in tasks:
        try:
            if isinstance(agent, Bot):
                agent.act(dealt(task.rules, task.seed, np.zeros(1, np.int64)))
            return
        except (AgentError, ChildProcessError) as error:
            fault = getattr(error, "fault", ENDED)
    raise InputError(f"on the first move of each task of {task.rules.title}, it {fault}")


def _scored(task: Task, trial: Trial) -> TaskScore:
    samples, result = _measures(task, trial.played()).mean(axis=1), trial.evaluation()
    mean, (low, high) = float(samples.mean()), mean_interval(samples, (-math.inf, math.inf))
    return TaskScore(
        name=task.name,
        agent=trial.names[0],
        games=result.games,
        score=task.scaled(mean),
        score_ci=(task.scaled(low), task.scaled(high)),
        measure=task.measure.__name__,
        mean=mean,
        mean_ci=(low, high),
        win_rate=result.win_rate,
        faults=result.faults,
        first_fault=result.first_fault,
    )


def _measures(task: Task, played: Played) -> Array:
    """(deals, games of a deal). The arena keeps no positions, so the moves are made again."""
    seats = (played.chairs == 0).argmax(axis=2)
    batch = dealt(task.rules, task.seed, np.indices(seats.shape)[0].ravel())
    longest = max(len(moves.actions) for moves in played.moves)
    padded = b"".join(moves.actions.ljust(longest, b"\0") for moves in played.moves)
    for actions in np.frombuffer(padded, np.uint8).reshape(-1, longest).T:
        batch.advance(actions)  # a game that is over ignores its action
    views = map(batch.view, range(batch.size), seats.flat)
    return np.reshape([task.measure(view) for view in views], seats.shape)
