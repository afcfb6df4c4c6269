"""The tables of docs/benchmark.md: python -m benchmarks.reference [ROW...] [--task NAME] [--again]

Each result is kept in --store as soon as it is finished, and is measured only if it is missing
there or --again is given. The tables show all that is stored; `--print` measures nothing.
"""

import argparse
import json
import runpy
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from dataclasses import asdict, replace
from functools import partial
from itertools import product
from operator import itemgetter
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from benchmarks.tables import print_markdown
from potion_agents import SB3Bot, benchmark, load_agent
from potion_agents.arena.intervals import mean_interval
from potion_agents.loading import BUILT_IN
from potion_agents.reports.tables import Interval
from potion_agents.studies.benchmark.scorecard import Scorecard, TaskScore
from potion_agents.studies.benchmark.suite import TASKS, Task
from potion_envs import parks_v0, poison_v0
from potion_envs.util.files import write_atomically

ROOT = Path(__file__).parents[1]
ANCHORS = ("random", "champion-v2")
SHARES = {"search": 0.03, "master": 0.05}  # a move costs them hundreds of times as much
LEARNERS_TASKS, SEEDS, DECISIONS = ("poison-4", "solo"), range(3), 2**19
# For every learner. Their own sizes suit millions of decisions, and would update too seldom.
GAMES, STEPS, MINIBATCH = 64, 64, 512


def stock(task: Task, seed: int, decisions: int) -> Any:
    import torch
    from sb3_contrib import MaskablePPO

    from potion_training import PerSeatBuffer, PotionVecEnv

    torch.set_num_threads(1)
    module, reward = (poison_v0, "margin") if task.game == "poison" else (parks_v0, "score")
    games = PotionVecEnv(module.batch(GAMES, reward=reward, **task.options))
    sizes = {"n_steps": STEPS, "batch_size": MINIBATCH, "rollout_buffer_class": PerSeatBuffer}
    model = MaskablePPO("MlpPolicy", games, seed=seed, device="cpu", **sizes)
    return SB3Bot(model.learn(decisions))


def one_file(name: str, task: Task, seed: int, decisions: int, **sizes: int) -> Any:
    script = runpy.run_path(str(ROOT / "training" / name))
    args = script["Args"](task.game, task.options["players"], seed, steps=decisions, **sizes)
    return script["train"](args)


def trainer(task: Task, seed: int, decisions: int) -> Any:
    """Its last policy, as for the others, and not the best of its evaluations."""
    from potion_training import train

    sizes = {"batch_games": GAMES, "rollout": STEPS, "minibatch": MINIBATCH}
    options = task.options | sizes | {"evaluations": 1, "eval_games": 2}
    with tempfile.TemporaryDirectory() as folder:
        run = train(task.game, out=folder, seed=seed, steps=decisions, **options)
        return load_agent(run / "final.safetensors", task.game)


_ROLLOUT = {"num_envs": GAMES, "num_steps": STEPS}
LEARNERS = {
    "MaskablePPO": stock,
    "ppo.py": partial(one_file, "ppo.py", **_ROLLOUT, minibatch=MINIBATCH),
    "ppo_lstm.py": partial(one_file, "ppo_lstm.py", **_ROLLOUT, minibatch_games=MINIBATCH // STEPS),
    # Its rollout is whole games, and these many come nearest to the others' size.
    "dmc.py": partial(one_file, "dmc.py", num_envs=GAMES // 2, minibatch=MINIBATCH),
    "trainer": trainer,
}
ROWS = (*BUILT_IN, *LEARNERS)


class Store:
    """A file for each result. Scores are scaled as it is read, so that new anchors need no play."""

    def __init__(self, folder: Path, decisions: int) -> None:
        self.folder, self.decisions = folder, decisions

    def file(self, row: str, task: str, seed: int | None) -> Path:
        run = "" if seed is None else f".{self.decisions}-decisions.seed-{seed}"
        return self.folder / f"{row}.{task}{run}.json"

    def measure(self, row: str, task: str, seed: int | None) -> None:
        started = time.process_time()
        agent = row if seed is None else LEARNERS[row](TASKS[task], seed, self.decisions)
        trained = time.process_time()
        (result,) = benchmark(agent, tasks=[task], share=SHARES.get(row, 1)).tasks
        seconds = {"training": trained - started, "playing": time.process_time() - trained}
        self.folder.mkdir(parents=True, exist_ok=True)
        write_atomically(self.file(row, task, seed), json.dumps([asdict(result), seconds]))

    def read(self, row: str, task: str, seed: int | None = None) -> tuple[TaskScore, Any] | None:
        if not (file := self.file(row, task, seed)).exists():
            return None
        fields, seconds = json.loads(file.read_text())
        result, scaled = TaskScore(**fields), TASKS[task].scaled
        low, high = map(scaled, result.mean_ci)
        return replace(result, score=scaled(result.mean), score_ci=(low, high)), seconds


def results_of(row: str, tasks: Sequence[str]) -> Iterable[tuple[str, int | None]]:
    if row in LEARNERS:
        return product([task for task in tasks if task in LEARNERS_TASKS], SEEDS)
    return product(tasks, [None])


def shown(score: float | None, interval: Interval | None) -> str:
    return "" if score is None or interval is None else f"{score:z.1f} ± {interval[1] - score:.1f}"


def print_anchors(store: Store) -> None:
    """As measured, for a comparison with those in suite.py."""
    rows = []
    for name in TASKS:
        if all(found := [store.read(row, name) for row in ANCHORS]):
            cells = [f"{each.mean:.3f} ± {each.mean_ci[1] - each.mean:.3f}" for each, _ in found]
            rows.append([f"`{name}`", *cells])
    print_markdown(["Task", *(f"`{row}`" for row in ANCHORS)], rows)


def print_built_in(store: Store) -> None:
    rows = []
    for row in BUILT_IN:
        if found := {name: each for name in TASKS if (each := store.read(row, name))}:
            results = {name: result for name, (result, _) in found.items()}
            card = Scorecard(row, SHARES.get(row, 1), list(results.values()), {})
            scores = [card, *map(results.get, TASKS)]
            cells = [shown(each.score, each.score_ci) if each else "" for each in scores]
            seconds = sum(spent["playing"] for _, spent in found.values())
            rows.append([f"`{row}`" + ", partial" * card.partial, *cells, f"{seconds:.0f}"])
    print_markdown(["Agent", "Suite", *(f"`{name}`" for name in TASKS), "CPU s"], rows)


def print_learners(store: Store) -> None:
    """The interval is across seeds, which differ by more than a run's deals do."""
    rows = []
    for row, task in product(LEARNERS, LEARNERS_TASKS):
        if all(found := [store.read(row, task, seed) for seed in SEEDS]):
            scores = np.array([result.score for result, _ in found])
            mean = shown(scores.mean(), mean_interval(scores, (-np.inf, np.inf)))
            seconds = median(spent["training"] for _, spent in found)
            each = ", ".join(f"{score:.1f}" for score in scores)
            rows.append([f"`{row}`", f"`{task}`", mean, each, f"{seconds:.0f}"])
    rows.sort(key=itemgetter(1))
    print_markdown(["Learner", "Task", "Score", "Each seed", "CPU s to train"], rows)


def main(words: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--task", action="append", choices=TASKS)
    parser.add_argument("--again", action="store_true")
    parser.add_argument("--print", action="store_true")
    parser.add_argument("--store", type=Path, default=ROOT / "runs" / "reference")
    parser.add_argument("--decisions", type=int, default=DECISIONS, help="The learners' budget.")
    args = parser.parse_args(words)
    if unknown := set(args.rows) - set(ROWS):
        parser.error(f"a row is one of {', '.join(ROWS)}; not {', '.join(sorted(unknown))}")
    store = Store(args.store, args.decisions)
    for row in [] if args.print else args.rows or ROWS:
        for task, seed in results_of(row, args.task or list(TASKS)):
            if args.again or not store.file(row, task, seed).exists():
                with redirect_stdout(sys.stderr):
                    print(store.file(row, task, seed).stem, flush=True)
                    store.measure(row, task, seed)
    for print_table in (print_anchors, print_built_in, print_learners):
        print_table(store)


if __name__ == "__main__":
    main()
