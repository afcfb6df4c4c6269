"""Starting and resuming runs, as the leader of the workers or as one who follows."""

import os
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from potion_agents.loading import load_agent
from potion_envs.util.checks import InputError, whole
from potion_envs.util.files import StrPath
from potion_training.ppo.workers import Workers, launched_workers, local_workers
from potion_training.run import folder as run_folder
from potion_training.run.checkpoint import Checkpoint, load_checkpoint
from potion_training.run.first_weights import first_checkpoint
from potion_training.run.loop import OnProgress, Run
from potion_training.run.machine import (
    can_run_soap,
    check_machine,
    check_workers,
    memory_explained,
    usable_cores,
)
from potion_training.run.own_parts import PARTS, load_parts, name_of, refuse_while_loading
from potion_training.run.plan import Plan, make_plan

MAX_SEEDS = 100


def train(
    game: str,
    *,
    out: StrPath | None = None,
    on_progress: OnProgress | None = None,
    seeds: int = 1,
    **options: Any,
) -> Path:
    """Train a policy, and return its run folder. Keywords are the game's options and the settings.

    `network`, `shaping` and `loss` take your own parts, as objects or as FILE.py:name. With
    several `seeds`, the folder holds a run for each. docs/training.md describes all of it.
    """
    return start(game, options, {}, out, seeds, on_progress)


def start(
    game: str,
    options: Mapping[str, Any],
    defaults: dict[str, Any],
    out: StrPath | None,
    seeds: int,
    on_progress: OnProgress | None,
) -> Path:
    """`train`, with a script's defaults beneath the preset and the options."""
    refuse_while_loading()
    chosen = {key: value for key, value in (defaults | dict(options)).items() if value is not None}
    given = {kind: chosen[kind] for kind in PARTS if kind in chosen}
    launched = launched_workers()
    if launched and not launched.leads:
        return follow(launched, given)
    plan = make_plan(game, options, defaults)
    if options.get("optimiser") is None and not can_run_soap(plan.settings.device):
        plan = make_plan(game, {**options, "optimiser": "adam"}, defaults)
    plan = _fitted(plan, launched, options.get("workers"))
    first = plan.settings.seed
    plans = [_changed(plan, seed=first + n) for n in range(whole(seeds, "seeds", 1, MAX_SEEDS))]
    # These refuse a network or games that don't fit, before anything is written.
    first_checkpoint(plan, load_parts(plan.settings, given))
    if plan.settings.demonstrations is not None:
        next(plan.recorded_games())
    top, folders = run_folder.create_folders(plans, out)
    try:
        return _lead(top, dict(zip(folders, plans, strict=True)), given, launched, on_progress)
    except ValueError:
        checkpoint = folders[0] / run_folder.CHECKPOINT_FILE
        if not checkpoint.exists() or load_checkpoint(checkpoint).steps == 0:
            for folder in folders:
                run_folder.clear_untrained(folder)
        raise


def resume(
    folder: StrPath,
    *,
    game: str | None = None,
    on_progress: OnProgress | None = None,
    workers: int | None = None,
    network: Any = None,
    shaping: Any = None,
    loss: Any = None,
    minutes: float | None = None,
    steps: int | None = None,
) -> Path:
    """Go on with a run that was stopped or killed, on new deals, or to a new total budget.

    This imports the Python files that the run names. Give a part again if it was in no file, or
    if its file has moved.
    """
    refuse_while_loading()
    named = zip(PARTS, (network, shaping, loss), strict=True)
    given = {kind: part for kind, part in named if part is not None}
    launched = launched_workers()
    if launched and not launched.leads:
        return follow(launched, given)
    plans, extended = {}, {}
    for run in run_folder.runs_in(Path(folder)):
        plan = run_folder.read_plan(run)
        if game not in (None, plan.game.name, plan.game.env_id):
            raise InputError(f"the run in {folder} trains {plan.game.name}, not {game}")
        if minutes is not None or steps is not None:
            state = _checkpoint_in(run) or Checkpoint({})
            plan = replace(plan, settings=state.extended(plan.settings, minutes, steps))
            extended[run] = plan
        plans[run] = _fitted(_with_parts(plan, given), launched, workers)
    for run, plan in extended.items():
        load_parts(plans[run].settings, given)  # a run that cannot go on keeps its budget
        with run_folder.sole_use(run):
            run_folder.write_plan(run, plan)
    return _lead(Path(folder), plans, given, launched, on_progress)


def follow(workers: Workers, given: Mapping[str, Any]) -> Path:
    """Train each run that the leader sends, until it sends their folder."""
    while not isinstance(job := workers.share(), str):
        stored, state = job
        plan = _with_parts(run_folder.plan_from_json(stored), given)
        with memory_explained():
            if not Run(plan, state, load_parts(plan.settings, given), workers).complete():
                raise KeyboardInterrupt
    return Path(job)


def _lead(
    top: Path,
    plans: dict[Path, Plan],
    given: Mapping[str, Any],
    launched: Workers | None,
    on_progress: OnProgress | None,
) -> Path:
    """Ctrl-C and SIGTERM save the run, and then raise KeyboardInterrupt(top)."""
    count = next(iter(plans.values())).settings.workers
    # A group that torchrun started lasts as long as the process.
    group = (
        nullcontext(launched) if launched else local_workers(count, partial(follow, given=given))
    )
    with group as workers:
        for folder, plan in plans.items():
            with run_folder.sole_use(folder), memory_explained():
                parts = load_parts(plan.settings, given)
                state = _checkpoint_in(folder) or first_checkpoint(plan, parts)
                workers.share((run_folder.as_json(plan), state))
                if not Run(plan, state, parts, workers).complete(folder, on_progress):
                    raise KeyboardInterrupt(top)
        workers.share(os.fspath(top))
    return top


def _checkpoint_in(folder: Path) -> Checkpoint | None:
    if (file := folder / run_folder.CHECKPOINT_FILE).exists():
        return load_checkpoint(file)
    run_folder.refuse_if_checkpoint_is_lost(folder)
    return None


def _fitted(plan: Plan, launched: Workers | None, workers: int | None) -> Plan:
    """The plan with its number of workers settled, once this machine is known to suit it."""
    if workers is not None:
        plan = _changed(plan, workers=workers)
    if launched and workers not in (None, 0, launched.count):
        raise InputError(f"torchrun started {launched.count} workers, not {workers}: drop workers")
    device = plan.settings.device
    count = launched.count if launched else plan.settings.workers or usable_cores(device)
    check_workers(device, count, launched.on_this_machine if launched else count)
    check_machine(plan, 1 if launched else count)
    settings = plan.settings
    for agent in (*settings.against, settings.judge, settings.imitate):
        if agent is not None:
            load_agent(agent, plan.game.env_id)
    return _changed(plan, workers=count)


def _changed(plan: Plan, **settings: Any) -> Plan:
    return replace(plan, settings=replace(plan.settings, **settings))


def _with_parts(plan: Plan, given: Mapping[str, Any]) -> Plan:
    return _changed(plan, **{kind: name_of(kind, part) for kind, part in given.items()})
