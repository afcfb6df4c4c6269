"""A training run from its first or its latest checkpoint to the end of its budget."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from potion_agents.agent import Agent
from potion_agents.arena.evaluation import evaluate
from potion_agents.loading import load_agent
from potion_agents.neural.network import Arrays, Network
from potion_agents.neural.policy import POLICY_FILE, Policy
from potion_agents.neural.trained import NetworkAgent, Trained
from potion_envs.util.files import write_atomically
from potion_training.blueprint import untrained_arrays
from potion_training.checkpoint import Checkpoint
from potion_training.curve import learning_curve
from potion_training.league import League
from potion_training.learner import Learner
from potion_training.optimisers import restore_state, state_arrays
from potion_training.plan import Plan
from potion_training.run_folder import CHECKPOINT_FILE, CURVE_FILE, write_metrics
from potion_training.symmetry import symmetric_start, tied_sets, tied_steps

CHECKPOINT_SECONDS = 30
POOL_SIZE = 8
METRICS_ROWS = 200
_EVALUATED = ("score", "margin", "win_rate")
# What a seed is derived for. Sittings count from 1.
_SETUP = 0

OnProgress = Callable[[float, dict[str, Any]], None]


def _seeds(plan: Plan, purpose: int, count: int) -> list[int]:
    sequence = np.random.SeedSequence(plan.settings.seed, spawn_key=(purpose,))
    return sequence.generate_state(count, np.uint64).tolist()


def first_checkpoint(plan: Plan) -> Checkpoint:
    settings = plan.settings
    if settings.start_from is None:
        rng = np.random.default_rng(_seeds(plan, _SETUP, 2)[0])
        sizes = settings.width, settings.item_width
        arrays = untrained_arrays(plan.recipe.blueprint, plan.game, *sizes, rng)
        return Checkpoint(symmetric_start(arrays, plan.renamings))
    parent = load_agent(settings.start_from, plan.game.name)
    if not isinstance(parent, NetworkAgent):
        raise ValueError(f"{parent.name} has no network to fine-tune; it can be imitated instead")
    return Checkpoint(parent.policy_for(plan.game).network.arrays)


class Run:
    def __init__(self, plan: Plan, folder: Path, state: Checkpoint) -> None:
        self.plan, self.folder, self.state = plan, folder, state
        settings = self.settings = plan.settings
        state.sittings += 1
        deals, pool, *sampling = _seeds(plan, state.sittings, 4)
        self._pool_rng = np.random.default_rng(pool)
        self._held_out_seed = _seeds(plan, _SETUP, 2)[1]
        self._judge = load_agent(settings.judge, plan.game.name)
        teacher = load_agent(settings.imitate, plan.game.name) if settings.imitate else None
        league = League(plan, self._policy(state.network), deals)
        self.learner = Learner(league, state.network, settings, teacher, sampling)
        self._ties = tied_sets(state.network, plan.renamings)
        restore_state(self.learner.policy.optimizer, state.optimiser)

    @property
    def progress(self) -> float:
        if self.settings.steps is not None:
            return min(1.0, self.state.steps / self.settings.steps)
        return min(1.0, self.state.seconds / (60 * self.settings.minutes))

    def complete(self, on_progress: OnProgress | None) -> None:
        """Train to the end. Ctrl-C saves the run and then raises KeyboardInterrupt(folder)."""
        with ExitStack() as stack:
            stack.enter_context(_threads(self.settings.threads))
            board = stack.enter_context(self._board()) if self.settings.tensorboard else None
            if self.state.reference is None:
                self.state.reference = self._evaluate(self._judge)[self.plan.recipe.measure]
            interrupted = stack.enter_context(_deferred_interrupt())
            self._save()
            saved_at = self.state.seconds
            while self.progress < 1 and not interrupted.is_set():
                row = self._iterate()
                if board is not None:
                    for name, figure in row.items():
                        board.add_scalar(name, figure, self.state.steps)
                if self.state.seconds - saved_at >= CHECKPOINT_SECONDS:
                    self._save()
                    saved_at = self.state.seconds
                if on_progress is not None:
                    on_progress(self.progress, row)
            self._save()
        if interrupted.is_set():
            raise KeyboardInterrupt(self.folder)

    def _iterate(self) -> dict[str, Any]:
        state, started = self.state, time.perf_counter()
        if state.pool:
            rival = state.pool[self._pool_rng.integers(len(state.pool))]
            self.learner.league.snapshot.policy = self._policy(rival)
        ties = self._ties if self.progress < self.settings.symmetry else {}
        with tied_steps(self.learner.policy.optimizer, self.learner.network, ties):
            row: dict[str, Any] = self._improve()
        samples, seconds = self.learner.n_steps * self.learner.n_envs, time.perf_counter() - started
        state.steps += samples
        state.seconds += seconds
        row["samples_per_second"] = round(samples / seconds)
        due = int(self.progress * self.settings.evaluations)
        evaluating = due > state.evaluations
        if evaluating:
            state.evaluations = due
            row |= self._take_stock()
            # Evaluating never uses up the time, so that the last policy gets its evaluation too.
            if self.progress < 1 and self.settings.minutes is not None:
                spent = time.perf_counter() - started - seconds
                state.seconds = min(state.seconds + spent, 60 * self.settings.minutes - 1e-6)
        row |= {"steps": state.steps, "seconds": round(state.seconds, 2)}
        if evaluating or self.progress * METRICS_ROWS >= len(state.metrics):
            state.metrics.append(row)
        return row

    def _improve(self) -> dict[str, float]:
        """Imitation runs at the full learning rate, and PPO's schedules span the rest."""
        share = self.settings.imitate_share if self.settings.imitate else 0.0
        if self.progress < share:
            return self.learner.improve(self.progress if share == 1 else 0.0, imitating=True)
        return self.learner.improve((self.progress - share) / (1 - share), imitating=False)

    def _take_stock(self) -> dict[str, float]:
        """Evaluate the policy, keep it if it is the best so far, and add it to the pool."""
        state, arrays = self.state, self.learner.network.to_arrays()
        results = self._evaluate(Trained("learner", self._policy(arrays)))
        result = results[self.plan.recipe.measure]
        if state.best_result is None or result >= state.best_result:
            state.best, state.best_result = arrays, result
        if self.settings.league:
            state.pool = [*state.pool, arrays][-POOL_SIZE:]
        return {f"eval_{name}": figure for name, figure in results.items()}

    def _evaluate(self, agent: Agent) -> dict[str, float]:
        """Against the judge; a team is made of the agent itself unless it trains with others."""
        name, tables = self.plan.game.name, self.plan.tables
        others = self._judge if self.plan.game.has_opponents or self.settings.against else agent
        games = max(2, self.settings.eval_games // len(tables))
        results = [
            evaluate(agent, name, others, games=games, seed=self._held_out_seed, **table.options)
            for table in tables
        ]
        return {key: float(np.mean([getattr(r, key) for r in results])) for key in _EVALUATED}

    def _policy(self, arrays: Arrays) -> Policy:
        game = self.plan.game
        return Policy(game.name, game.options, Network(arrays), self.plan.recipe.value_unit)

    def _save(self) -> None:
        """The checkpoint first: the other files can be written again from it."""
        state = self.state
        state.network = self.learner.network.to_arrays()
        state.optimiser = state_arrays(self.learner.policy.optimizer)
        state.save(self.folder / CHECKPOINT_FILE)
        self._policy(state.best or state.network).save(self.folder / POLICY_FILE)
        write_metrics(self.folder, state.metrics)
        write_atomically(self.folder / CURVE_FILE, learning_curve(self.plan, state))

    def _board(self) -> Any:
        from torch.utils.tensorboard import SummaryWriter

        return SummaryWriter(self.folder / "tensorboard", purge_step=self.state.steps + 1)


@contextmanager
def _threads(count: int) -> Iterator[None]:
    """numpy's threads would otherwise spin beside torch's and take its cores."""
    before = torch.get_num_threads()
    with threadpool_limits(1, user_api="blas"):
        torch.set_num_threads(count)
        try:
            yield
        finally:
            torch.set_num_threads(before)


@contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """Note the first Ctrl-C instead of raising it. A second one stops the program at once."""
    interrupted = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield interrupted
        return

    def note(*_: Any) -> None:
        interrupted.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    before = signal.signal(signal.SIGINT, note)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, before)
