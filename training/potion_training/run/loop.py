"""A training run from its first or its latest checkpoint to the end of its budget."""

import time
import warnings
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

import numpy as np

from potion_agents.agent import Agent
from potion_agents.arena.evaluation import evaluate
from potion_agents.loading import load_agent
from potion_agents.neural.architecture import Arrays
from potion_agents.neural.policy import BEST, Policy
from potion_agents.neural.trained import Trained
from potion_envs.util.files import write_atomically
from potion_training.network.inputs import parameters_of
from potion_training.network.models import own_generator
from potion_training.network.symmetry import tied_sets, tied_steps
from potion_training.ppo.demonstrations import Demonstrations
from potion_training.ppo.league import League
from potion_training.ppo.learner import Learner
from potion_training.ppo.optimisers import restore_state, state_arrays
from potion_training.ppo.sampling import DivergedError
from potion_training.ppo.workers import Workers
from potion_training.run.checkpoint import Checkpoint
from potion_training.run.curve import learning_curve
from potion_training.run.first_weights import model_for, seeds_for
from potion_training.run.folder import CHECKPOINT_FILE, CURVE_FILE, FINAL, METRICS_FILE, metrics_csv
from potion_training.run.machine import deferred_stop, threads
from potion_training.run.plan import Plan

CHECKPOINT_SECONDS = 30
POOL_SIZE = 8
METRICS_ROWS = 200
_EVALUATED = ("score", "margin", "win_rate", "healed")

# It is given the share done, the latest figures and, if it names that, the policy as `agent`.
OnProgress = Callable[..., None]


class Run:
    """Every worker has one. They keep in step, and the leader alone evaluates and saves."""

    def __init__(
        self, plan: Plan, state: Checkpoint, custom: Mapping[str, Any], workers: Workers
    ) -> None:
        self.plan, self.state, self.workers = plan, state, workers
        settings = self.settings = plan.settings
        state.starts += 1
        # The budget may have grown.
        state.evaluations = min(state.evaluations, int(self.progress * settings.evaluations))
        deals, pool, self._torch_seed, *sampling = seeds_for(plan, state.starts, workers.rank)
        self._pool_rng = np.random.default_rng(pool)
        self._held_out_seed = seeds_for(plan)[1]
        self._judge = load_agent(custom.get(settings.judge, settings.judge), plan.game.env_id)
        self._model = model_for(plan, custom, state.network)
        self._rivals = [self._model.policy(arrays) for arrays in state.pool]
        first_rival = self._model.policy(state.network) if settings.league else None
        unit = plan.recipe.value_unit
        league = League(settings, plan.mix, unit, deals, first_rival, custom)
        module, largest = self._model.module, plan.largest
        self.learner = Learner(league, largest, module, settings, custom, workers, sampling)
        self._demonstrations = None
        if settings.demonstrations is not None and self.progress < settings.imitate_share:
            games = plan.recorded_games()
            self._demonstrations = Demonstrations(settings, largest, unit, deals, games, custom)
        self._ties = tied_sets(state.network, plan.permutations)
        restore_state(self.learner.policy.optimizer, state.optimiser)
        judge = self._judge.name if plan.game.has_opponents else None
        facts = {"seed": settings.seed, "judge": judge, "teacher": settings.teacher}
        self._facts = {name: fact for name, fact in facts.items() if fact is not None}
        self._evaluating_seconds = 0.0
        self._unwritten: set[str] = set()

    @property
    def progress(self) -> float:
        return self.state.progress(self.settings)

    def complete(self, folder: Path | None = None, on_progress: OnProgress | None = None) -> bool:
        """Train to the end, or return False for Ctrl-C or SIGTERM. Only the leader has a folder."""
        with ExitStack() as stack:
            stack.enter_context(threads(self.settings.threads))
            stack.enter_context(own_generator(self._torch_seed))
            if self._demonstrations is not None:
                stack.enter_context(closing(self._demonstrations))
            board: Any = None
            if folder is not None:
                if self.settings.tensorboard:
                    from torch.utils.tensorboard import SummaryWriter

                    board = SummaryWriter(folder / "tensorboard", purge_step=self.state.steps + 1)
                    stack.enter_context(board)
                if self.state.reference is None:
                    self._evaluate_the_start()
            stop = stack.enter_context(deferred_stop())
            self._save(folder)
            try:
                self._train(folder, board, on_progress, stop)
            except DivergedError:
                raise  # the last checkpoint is the better one
            except Exception:
                self._save(folder)
                raise
            self._save(folder, last=True)
            return not self.workers.maximum(stop.is_set())

    def _train(self, folder: Path | None, board: Any, on_progress: Any, stop: Event) -> None:
        saved_at, is_ended = self.state.seconds, False
        while self.progress < 1 and not self.workers.maximum(is_ended or stop.is_set()):
            row = self._iterate()
            if self.state.seconds - saved_at >= CHECKPOINT_SECONDS and self.progress < 1:
                self._save(folder)
                saved_at = self.state.seconds
            for name, figure in row.items() if board else ():
                board.add_scalar(name, figure, self.state.steps)
            if on_progress is not None:
                live = {}
                if "agent" in parameters_of(on_progress):
                    live["agent"] = Trained("learner", self._model.snapshot()[1])
                try:
                    on_progress(self.progress, row | self._facts, **live)
                except StopIteration:
                    is_ended = True
                except BaseException:  # between updates, even sys.exit() can be saved from
                    self._save(folder)
                    raise

    def _iterate(self) -> dict[str, Any]:
        state, started, before = self.state, time.perf_counter(), self.progress
        if self._rivals:
            self.learner.league.meet(self._rivals[self._pool_rng.integers(len(self._rivals))])
        ties = self._ties if self.progress < self.settings.symmetry else {}
        with tied_steps(self.learner.policy.optimizer, self._model.module, ties):
            row: dict[str, Any] = self._improve()
        samples = self.learner.n_steps * self.learner.n_envs * self.workers.count
        seconds = time.perf_counter() - started
        state.steps += samples
        # An evaluation is charged to the next update, so that the last policy gets one too.
        state.seconds += self.workers.maximum(seconds + self._evaluating_seconds)
        row |= {"steps": state.steps, "seconds": round(state.seconds, 2)}
        row["samples_per_second"] = round(samples / seconds)
        due, started = int(self.progress * self.settings.evaluations), time.perf_counter()
        evaluating = due > state.evaluations
        if evaluating:
            state.evaluations = due
            row |= self._evaluate_and_pool()
        self._evaluating_seconds = time.perf_counter() - started
        is_row_due = int(self.progress * METRICS_ROWS) > int(before * METRICS_ROWS) or not before
        if evaluating or is_row_due:
            state.metrics.append(row)
        return row

    def _improve(self) -> dict[str, float]:
        """Imitation runs at the full learning rate, and PPO's schedules span the rest."""
        share = self.settings.imitation_share
        if self.progress < share:
            progress = self.progress if share == 1 else 0.0
            return self.learner.improve(progress, True, self._demonstrations)
        return self.learner.improve((self.progress - share) / (1 - share), imitating=False)

    def _evaluate_the_start(self) -> None:
        self.state.reference = self._evaluate(self._judge)[self.plan.recipe.measure]
        if self.settings.start_from is not None:
            results = self._keep_if_best(*self._model.snapshot())
            self.state.metrics.append({"steps": 0, "seconds": 0.0, **results})

    def _evaluate_and_pool(self) -> dict[str, float]:
        """Add the policy to the league's pool, evaluate it, and keep it if it is the best."""
        if not (self.settings.league or self.workers.leads):
            return {}
        arrays, policy = self._model.snapshot()
        if self.settings.league:
            self.state.pool = [*self.state.pool, arrays][-POOL_SIZE:]
            self._rivals = [*self._rivals, policy][-POOL_SIZE:]
        return self._keep_if_best(arrays, policy) if self.workers.leads else {}

    def _keep_if_best(self, arrays: Arrays, policy: Policy) -> dict[str, float]:
        results = self._evaluate(Trained("learner", policy))
        result = results[self.plan.recipe.measure]
        if self.state.best_result is None or result >= self.state.best_result:
            self.state.best, self.state.best_result = arrays, result
        return {f"eval_{name}": figure for name, figure in results.items()}

    def _evaluate(self, agent: Agent) -> dict[str, float]:
        """Against the judge; a team is made of the agent itself unless it trains with others."""
        sizes, seed = self.plan.games, self._held_out_seed
        others = self._judge if self.plan.game.has_opponents or self.settings.against else agent
        games = max(2, self.settings.eval_games // len(sizes))
        results = [
            evaluate(agent, game.env_id, others, games=games, seed=seed, **game.options)
            for game in sizes
        ]
        known = [key for key in _EVALUATED if getattr(results[0], key) is not None]
        return {key: float(np.mean([getattr(r, key) for r in results])) for key in known}

    def _save(self, folder: Path | None, last: bool = False) -> None:
        """The checkpoint first: the other files can be written again from it."""
        if folder is None:
            return
        state = self.state
        state.network, final = self._model.snapshot()
        state.optimiser = state_arrays(self.learner.policy.optimizer)
        state.save(folder / CHECKPOINT_FILE)
        best = self._model.policy(state.best) if state.best else final
        for stem, policy in ((BEST, best), (FINAL, final)):
            self._write(folder / (stem + policy.suffix), policy.save, must=last)
        metrics = metrics_csv(state.metrics)
        self._write(folder / METRICS_FILE, partial(write_atomically, data=metrics))
        if state.best:
            curve = learning_curve(self.plan, state)
            self._write(folder / CURVE_FILE, partial(write_atomically, data=curve))

    def _write(self, file: Path, write: Callable[[Path], None], must: bool = False) -> None:
        """On Windows, a file that a spreadsheet or a viewer has open cannot be replaced."""
        try:
            write(file)
        except OSError as error:
            if must:
                raise
            if file.name not in self._unwritten:
                self._unwritten.add(file.name)
                warnings.warn(
                    f"{file} is out of date, as it cannot be replaced ({error.strerror}). "
                    "Each save tries again, and so does resuming the run, even a finished one.",
                    stacklevel=1,
                )
