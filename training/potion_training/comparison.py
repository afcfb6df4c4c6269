"""Runs side by side. Those that differ only in their seeds are one group, and a run one sample."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats

from potion_agents.arena.contest import scores_are_wins
from potion_agents.arena.evaluation import evaluate
from potion_agents.arena.figures import HEALED_RANGE, gap_range
from potion_agents.arena.intervals import mean_interval
from potion_agents.arena.storage.saving import SETTINGS_FILE, folders_with
from potion_agents.loading import AgentSpec, load_agent
from potion_agents.neural.network import Network
from potion_agents.neural.policy import Policy, load_policy, policy_in
from potion_agents.neural.trained import Trained
from potion_agents.reports.seeds import Comparison, Curve, Gap, Group, SeedMean
from potion_agents.reports.tables import Evaluation, Interval
from potion_envs.game import Game
from potion_envs.util.checks import MAX_SEED, InputError, whole
from potion_envs.util.files import StrPath
from potion_training.run.checkpoint import load_checkpoint
from potion_training.run.folder import CHECKPOINT_FILE, FINAL, read_plan, runs_in
from potion_training.run.plan import UNRECORDED, Plan
from potion_training.settings import DEEP_SETS

MAX_RUNS = 1000
_OPPONENT = "greedy"  # as in `evaluate`
# Settings that don't change what is learnt.
_INCIDENTAL = ("seed", "device", "threads", "tensorboard", "preset")
_CURVE_POINTS = 50


@dataclass(frozen=True)
class _Run:
    folder: Path
    plan: Plan
    final: Policy
    metrics: list[dict[str, Any]]

    @property
    def evaluations(self) -> list[dict[str, Any]]:
        return [row for row in self.metrics if "eval_score" in row]

    @cached_property
    def method(self) -> dict[str, Any]:
        """All that two runs must share to be samples of one thing."""
        plan = self.plan
        facts = plan.game.options | asdict(plan.settings)
        facts |= {f"{name} checksum": value for name, value in plan.checksums.items()}
        if history := plan.history or self._restarts():
            facts["earlier"] = history
        if UNRECORDED in str([plan.checksums, plan.history]):
            # Only the seeds of one command can be taken to have had the same code.
            is_seed = self.folder in runs_in(self.folder.parent)
            facts["run"] = str((self.folder.parent if is_seed else self.folder).absolute())
        return {name: value for name, value in facts.items() if name not in _INCIDENTAL}

    def _restarts(self) -> tuple[str, ...]:
        """Before release 0.4, a larger budget showed only as a rate that stopped falling."""
        first, rate = self.plan.settings.learning_rate, "learning_rate"
        rows = [row for row in self.metrics if rate in row]
        ends = [a for a, b in pairwise(rows) if a[rate] < first and b[rate] >= a[rate]]
        if self.plan.settings.steps is None:
            return tuple(f"minutes {row['seconds'] / 60:.1f} until 100%" for row in ends)
        return tuple(f"steps {row['steps']} until 100%" for row in ends)


def compare(
    runs: Sequence[StrPath] | Mapping[str, StrPath | Sequence[StrPath]],
    against: AgentSpec | None = None,
    *,
    games: int = 1000,
    seed: int = 0,
    on_progress: Callable[[int, int], None] | None = None,
) -> Comparison:
    """Measure each run's final policy on the same deals, and give means and intervals across seeds.

    A folder of seeds, or a sweep's, stands for its runs. They are grouped by their settings, code
    and history, or as a dict names them. `against` fills the other seats: by default `greedy`, or
    in a team the policy itself.
    """
    whole(seed, "seed", 0, MAX_SEED)
    if isinstance(runs, Mapping):
        groups = {str(name): _read_all(folders) for name, folders in runs.items()}
    else:
        groups = _by_method(_read_all(runs))
    every_run = [run for members in groups.values() for run in members]
    total = whole(len(every_run), "the number of runs", 1, MAX_RUNS)
    _check_comparable(every_run, groups)
    game = every_run[0].plan.game
    if against is None and game.has_opponents:
        against = _OPPONENT
    other = None if against is None else load_agent(against, game.env_id)
    results = {}
    for done, run in enumerate(every_run, 1):
        agent, own = Trained(str(run.folder), run.final), run.plan.game
        results[run.folder] = evaluate(
            agent, own.env_id, other or agent, games=games, seed=seed, **own.options
        )
        if on_progress is not None:
            on_progress(done, total)
    summaries = [_summary(name, members, results) for name, members in groups.items()]
    return Comparison(
        game=game.env_id,
        against=None if other is None or game.players == 1 else other.name,
        games=next(iter(results.values())).games,
        seed=seed,
        measure=every_run[0].plan.recipe.measure,
        groups=summaries,
        differences=[_gap(*pair) for pair in combinations(summaries, 2)],
    )


def _read_all(folders: StrPath | Sequence[StrPath]) -> list[_Run]:
    listed = [folders] if isinstance(folders, str | os.PathLike) else folders
    paths = [Path(folder).expanduser() for folder in listed]
    found = [run for path in paths for run in folders_with(SETTINGS_FILE, path) or [path]]
    whole(len(found), "the number of runs", 1, MAX_RUNS)
    return [_read(folder) for folder in found]


def _read(folder: Path) -> _Run:
    plan = read_plan(folder)
    state = load_checkpoint(folder / CHECKPOINT_FILE)
    if (progress := state.progress(plan.settings)) < 1:
        raise InputError(
            f"the run in {folder} is only {int(100 * progress)}% done: resume it first"
        )
    if plan.settings.network == DEEP_SETS:  # the first release kept these weights nowhere else
        final = plan.origin.policy(Network(state.network))
    else:
        final = load_policy(policy_in(folder, FINAL), plan.game.env_id)
    return _Run(folder, plan, final, state.metrics)


def _by_method(runs: list[_Run]) -> dict[str, list[_Run]]:
    """A group is named for the settings in which the groups differ."""
    methods = [run.method for run in runs]
    every_name = dict.fromkeys(name for method in methods for name in method)
    names = [n for n in every_name if any(m.get(n) != methods[0].get(n) for m in methods)]
    for name in [name for name in names if f"{name} checksum" in names]:
        pairs = {(method[name], method.get(f"{name} checksum")) for method in methods}
        if len(pairs) == len(dict(pairs)):  # the setting alone tells the groups apart
            names.remove(f"{name} checksum")
    groups: dict[str, list[_Run]] = {}
    for run, method in zip(runs, methods, strict=True):
        words = [
            f"{name}={_short(method.get(name), [m.get(name) for m in methods])}" for name in names
        ]
        groups.setdefault(", ".join(words) or "all", []).append(run)
    return groups


def _short(value: Any, among: list[Any]) -> str:
    """A path without the folders that all share, and a whole card set by its place."""
    if isinstance(value, dict):
        return f"set {among.index(value) + 1}"
    if isinstance(value, tuple):
        return "+".join(value) or "none"
    if isinstance(value, str) and Path(value).is_absolute():
        name = Path(value).name
        twins = {other for other in among if isinstance(other, str) and Path(other).name == name}
        return name if len(twins) == 1 else value
    return "none" if value is None else str(value)


def _check_comparable(runs: list[_Run], groups: dict[str, list[_Run]]) -> None:
    first = runs[0]
    for run in runs:
        if _contest(run.plan) != _contest(first.plan):
            raise InputError(
                f"{first.folder} and {run.folder} cannot be compared: they train for different "
                "games, or are judged by different figures"
            )
    for members in groups.values():
        for one, other in combinations(members, 2):
            if one.plan.settings.seed == other.plan.settings.seed:
                raise InputError(
                    f"{one.folder} and {other.folder} are in one group and have the same seed, "
                    "so they are not two samples: leave one out"
                )


def _contest(plan: Plan) -> tuple[Any, ...]:
    game = plan.game  # a team and a solo challenge are both judged by wins
    return game.env_id, game.has_opponents, scores_are_wins(game), plan.recipe.measure


def _limits(game: Game) -> dict[str, Interval]:
    margin = gap_range(game) if game.has_opponents else game.score_range
    return {"win_rate": (0, 1), "score": game.score_range, "margin": margin, "healed": HEALED_RANGE}


def _summary(name: str, runs: list[_Run], results: dict[Path, Evaluation]) -> Group:
    plan, limits = runs[0].plan, _limits(runs[0].plan.game)
    figures: dict[str, Any] = {}
    for figure, span in limits.items():
        samples = [getattr(results[run.folder], figure) for run in runs]
        if None not in samples:
            figures[figure] = SeedMean(float(np.mean(samples)), _interval(samples, span), samples)
    if all("eval_healed" in row for run in runs for row in run.evaluations):
        figures["healed_curve"] = _curve(runs, "healed", HEALED_RANGE)
    return Group(
        name,
        [str(run.folder) for run in runs],
        [run.plan.settings.seed for run in runs],
        runs[0].method,
        **figures,
        curve=_curve(runs, plan.recipe.measure, limits[plan.recipe.measure]),
    )


def _interval(samples: Any, limits: Interval) -> Interval | None:
    """One run says nothing of the spread between runs."""
    return mean_interval(np.asarray(samples), limits) if len(samples) > 1 else None


def _curve(runs: list[_Run], measure: str, limits: Interval) -> Curve:
    """Timed runs evaluate at different steps, so each is interpolated, over the span of all."""
    steps = [[row["steps"] for row in run.evaluations] for run in runs]
    first, last = max(each[0] for each in steps), min(each[-1] for each in steps)
    shared = sorted({step for each in steps for step in each if first <= step <= last})
    shared = shared[:: -(-len(shared) // _CURVE_POINTS) or 1][:-1] + shared[-1:]
    results = np.array(
        [
            np.interp(shared, own, [row[f"eval_{measure}"] for row in run.evaluations])
            for own, run in zip(steps, runs, strict=True)
        ]
    )
    return Curve(shared, results.mean(axis=0).tolist(), [_interval(at, limits) for at in results.T])


def _gap(group: Group, other: Group) -> Gap:
    """Welch's interval, as two methods may well differ in their spread."""
    figures = {}
    for figure in ("win_rate", "score", "margin", *["healed"] * bool(group.healed)):
        own, theirs = getattr(group, figure), getattr(other, figure)
        interval = None
        if min(len(own.by_seed), len(theirs.by_seed)) > 1:
            with warnings.catch_warnings(action="ignore"):  # of seeds that all have one result
                test = stats.ttest_ind(own.by_seed, theirs.by_seed, equal_var=False)
            low, high = test.confidence_interval()
            interval = float(low), float(high)
        figures[figure] = SeedMean(own.mean - theirs.mean, interval, [])
    return Gap(group.name, other.name, **figures)
