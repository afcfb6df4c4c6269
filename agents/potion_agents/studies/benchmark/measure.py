"""Playing the suite."""

import csv
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from potion_agents.agent import Agent
from potion_agents.arena.comparison import policy_of
from potion_agents.arena.contest import Played, dealt
from potion_agents.arena.evaluation import Trial, others_in
from potion_agents.arena.intervals import with_mean
from potion_agents.arena.running.executor import Executor, OnProgress
from potion_agents.arena.stopping import LOAD_TIMEOUT, results_attached, uninterrupted
from potion_agents.arena.storage.saving import SETTINGS_FILE, claimed
from potion_agents.bots.bot import AgentError, Bot
from potion_agents.bots.host import ENDED
from potion_agents.loading import AgentSpec, label_of
from potion_agents.mixtures import members_of
from potion_agents.neural.policy import BEST
from potion_agents.studies.benchmark.scorecard import Scorecard, TaskScore
from potion_agents.studies.benchmark.suite import SUITE, TASKS, Task
from potion_envs import __version__
from potion_envs.engine.structs import Array
from potion_envs.util.checks import InputError, any_list, keyed, listed, number, one_of
from potion_envs.util.files import StrPath, read_limited

_MAX_BYTES = 2**24  # of a run's files


def benchmark(
    agent: AgentSpec | Sequence[AgentSpec],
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

    Of a list, the first that can play a task does. `agents` gives some tasks agents of their own.
    A `share` below 1 plays only each task's first deals. `out` is a new folder for JSON and a plot.
    The other keywords are as in `tournament`. An error or Ctrl-C during play carries the finished
    tasks' scorecard as its `results`.
    """
    share, own = number(share, "share", 0.001, 1), keyed(agents or {}, "agents", ())
    if not (wanted := [*any_list(list(TASKS) if tasks is None else tasks, "tasks"), *own]):
        raise InputError("tasks must name at least one task")
    for name in wanted:
        one_of(name, "a task", list(TASKS))
    optional = set(TASKS) - set(own) if tasks is None else set()
    candidates = listed(others_in(agent, None), "the agents", 1, len(TASKS))
    executor = Executor(jobs, None, move_timeout, isolate, on_error, load_timeout, concurrency)
    with executor:
        trials, skipped = _trials(executor, candidates, own, wanted, optional)
        entrants = {name: trial.identities for name, trial in trials.items()}
        label = " + ".join(map(label_of, candidates))
        card = Scorecard(label, share, [], skipped, release=__version__)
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
    candidates: Sequence[AgentSpec],
    own: Mapping[str, AgentSpec],
    wanted: Sequence[str],
    optional: set[str],
) -> tuple[dict[str, Trial], dict[str, str]]:
    """All are loaded before any plays. With them comes why each optional task is left out."""
    must_fit = bool(optional or candidates[1:])  # a lone agent may try any task that is named

    @cache
    def loaded(place: int, game: str) -> Agent | ValueError:
        try:
            player = executor.load(candidates[place], game, seed=0)
            if must_fit:
                for member in members_of(player):
                    _check_plays_any(member, [task for task in TASKS.values() if task.game == game])
            return player
        except ValueError as error:
            return error

    trials, skipped = {}, {}
    idle: dict[int, list[str]] = {place: [] for place in range(len(candidates))}  # with causes
    for task in (task for name, task in TASKS.items() if name in wanted):
        causes = []
        for place in [-1] if task.name in own else range(len(candidates)):
            try:
                player = own[task.name] if task.name in own else loaded(place, task.game)
                if isinstance(player, ValueError):
                    raise player
                if must_fit and task.name not in own:
                    _check_variant(player, task)
                line_up = [player] if task.others is None else [player, task.others]
                trials[task.name] = Trial(executor, task.rules, line_up, task.seed, True, task.name)
                idle.pop(place, None)
                break
            except ValueError as error:
                causes.append(str(error))
                idle.get(place, []).append(str(error))
        else:
            skipped[task.name] = "; ".join(causes)
            if task.name not in optional:
                raise InputError(f"{task.name}: {skipped[task.name]}")
    for place, causes in idle.items() if must_fit else ():
        rule = f"no task has {label_of(candidates[place])} as the first agent that can play it"
        raise InputError("\n".join([*[rule] * bool(candidates[1:]), *dict.fromkeys(causes)]))
    return trials, skipped


def _check_variant(agent: Any, task: Task) -> None:
    option, variant, policy = task.rules.variant_option, task.rules.variant, policy_of(agent)
    if policy and all(each.get(option, variant) != variant for each in policy.trained_on):
        raise InputError(f"{agent.name} was not trained for the {option} {variant}")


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
    mean, (low, high) = with_mean(samples)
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
        checksum=trial.agent.checksum,
        budget=_budget(trial.agent),
        by_deal=samples.tolist(),
    )


def _budget(agent: Agent) -> dict[str, float] | None:
    """It is known for a policy in its run's folder, unless that run began from another policy."""
    policy = policy_of(agent)
    if policy and (file := policy.file) and file.stem in (BEST, "final"):
        with suppress(ValueError, LookupError, TypeError, OverflowError, RecursionError, csv.Error):
            plan = read_limited(file.with_name(SETTINGS_FILE), _MAX_BYTES, "the settings")
            metrics = read_limited(file.with_name("metrics.csv"), _MAX_BYTES, "the metrics")
            *_, last = csv.DictReader(metrics.decode("utf-8-sig").splitlines())
            if not json.loads(plan)["settings"].get("start_from"):
                return {"decisions": int(last["steps"]), "seconds": round(float(last["seconds"]))}
    return None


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
