"""Starting and resuming runs, as the leader of the workers or as one who follows."""

import inspect
import os
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from potion_agents.loading import Against, AgentSpec, load_agent
from potion_envs.util.checks import InputError, whole
from potion_envs.util.files import StrPath
from potion_training.ppo.workers import Workers, launched_workers, local_workers
from potion_training.run import folder as run_folder
from potion_training.run.checkpoint import Checkpoint, load_checkpoint
from potion_training.run.custom_code import (
    load_custom,
    name_of,
    refuse_while_loading,
    with_agents_named,
)
from potion_training.run.first_weights import first_checkpoint, model_for
from potion_training.run.loop import OnProgress, Run
from potion_training.run.machine import (
    can_run_soap,
    check_machine,
    check_workers,
    memory_explained,
    usable_cores,
)
from potion_training.run.plan import Plan, make_plan
from potion_training.run.provenance import custom_checksums, with_checksums, with_history
from potion_training.run.resuming import from_script, named_again
from potion_training.settings import CUSTOM, Settings

MAX_SEEDS = 100


def train(
    game: str,
    *,
    out: StrPath | None = None,
    on_progress: OnProgress | None = None,
    seeds: int = 1,
    **options: Any,
) -> Path:
    """Train a policy, and return its run folder. Further keywords are the game's options.

    `network`, `shaping`, `loss` and the agents take your own code, as objects or as FILE.py:name.
    With several `seeds`, the folder holds a run for each. A setting that is None gets its default.
    """
    return start(game, options, {}, out, seeds, on_progress)


def _show_settings(function: Any) -> None:
    """List them in the signature and the docstring, where `help` and editors look."""
    signature, settings = inspect.signature(function), fields(Settings)
    *own, rest = signature.parameters.values()
    added = [inspect.Parameter(each.name, rest.KEYWORD_ONLY, default=None) for each in settings]
    function.__signature__ = signature.replace(parameters=[*own, *added, rest])
    lines = "".join(f"\n- {each.name}: {each.metadata['meaning']}" for each in settings)
    function.__doc__ = f"{inspect.getdoc(function)}\n{lines}"


_show_settings(train)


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
    agents: dict[str, Any] = {}
    defaults, options = with_agents_named(defaults, agents), with_agents_named(options, agents)
    chosen = {key: value for key, value in (defaults | options).items() if value is not None}
    given = {kind: chosen[kind] for kind in CUSTOM if kind in chosen} | agents
    launched = launched_workers()
    if launched and not launched.leads:
        return follow(launched, given, {})
    plan = make_plan(game, options, defaults)
    if options.get("optimiser") is None and not can_run_soap(plan.settings.device):
        plan = make_plan(game, {**options, "optimiser": "adam"}, defaults)
    plan = _fitted(plan, launched, options.get("workers"))
    first = plan.settings.seed
    plans = [_changed(plan, seed=first + n) for n in range(whole(seeds, "seeds", 1, MAX_SEEDS))]
    _check_inputs(plan, given, None)
    top, folders = run_folder.create_folders(plans, out)
    try:
        with run_folder.sole_use(*folders):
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
    against: Against | None = None,
    judge: AgentSpec | None = None,
    imitate: AgentSpec | None = None,
    start_from: AgentSpec | None = None,
    minutes: float | None = None,
    steps: int | None = None,
) -> Path:
    """Go on with a run that was stopped or killed, on new deals, or to a new total budget.

    Only code that is given here is run. So give the run's own network, shaping and loss again,
    and any of its agents that is code or an object.
    """
    options = {"network": network, "shaping": shaping, "loss": loss, "against": against}
    options |= {"judge": judge, "imitate": imitate, "start_from": start_from}
    options |= {"workers": workers, "minutes": minutes, "steps": steps}
    return go_on(Path(folder), game, options, {}, on_progress)


def go_on(
    top: Path,
    game: str | None,
    options: Mapping[str, Any],
    defaults: Mapping[str, Any],
    on_progress: OnProgress | None,
) -> Path:
    """`resume`, with a script's code beneath the options. It checks all seeds before it writes."""
    refuse_while_loading()
    agents: dict[str, Any] = {}
    defaults, options = with_agents_named(defaults, agents), with_agents_named(options, agents)
    given = {name: value for name, value in options.items() if value is not None} | agents
    launched = launched_workers()
    if launched and not launched.leads:
        return follow(launched, given, defaults)
    runs = run_folder.runs_in(top)
    last = run_folder.read_plan(runs[-1]).settings
    given = from_script(defaults, last) | given
    workers = given.get("workers", None if launched else last.workers)
    with run_folder.sole_use(*runs):
        stored, plans = {run: run_folder.read_plan(run) for run in runs}, {}
        named = {run: named_again(top, plan.settings, given) for run, plan in stored.items()}
        for run, old in stored.items():
            if game not in (None, old.game.name, old.game.env_id):
                raise InputError(f"the run in {top} trains {old.game.name}, not {game}")
            saved, settings = _checkpoint_in(run), named[run]
            state = saved or Checkpoint({})
            if given.keys() & {"minutes", "steps"}:
                settings = state.extended(settings, given.get("minutes"), given.get("steps"))
            plan = _fitted(replace(old, settings=settings), launched, workers)
            _check_inputs(plan, given, saved)
            plans[run] = with_history(old, plan, state)
        return _lead(top, plans, given, launched, on_progress)


def follow(workers: Workers, given: Mapping[str, Any], defaults: Mapping[str, Any]) -> Path:
    """Train each run that the leader sends, until it sends their folder."""
    while not isinstance(job := workers.share(), str):
        stored, state = job
        plan = run_folder.plan_from_json(stored)
        own = from_script(defaults, plan.settings) | dict(given)
        plan = _changed(plan, **{kind: name_of(kind, own[kind]) for kind in CUSTOM if kind in own})
        with memory_explained():
            if not Run(plan, state, load_custom(plan.settings, own), workers).complete():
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
    first = next(iter(plans.values()))
    count, game = first.settings.workers, first.game.env_id
    # An object is the same for every seed, whereas a file is read again for each.
    held = {name: code for name, code in given.items() if callable(code) or name[0] == "<"}
    objects = custom_checksums(held, game)
    work = partial(follow, given=given, defaults={})
    # A group that torchrun started lasts as long as the process.
    with nullcontext(launched) if launched else local_workers(count, work) as workers:
        unfinished = [
            folder
            for folder, plan in plans.items()
            if (_checkpoint_in(folder) or Checkpoint({})).progress(plan.settings) < 1
        ]
        for folder in unfinished:
            run_folder.write_plan(folder, plans[folder])
        for folder, plan in plans.items():
            with memory_explained():
                custom = load_custom(plan.settings, given)
                state = _checkpoint_in(folder) or first_checkpoint(plan, custom)
                if folder in unfinished:
                    checksums = custom_checksums(custom, game) | objects
                    run_folder.write_plan(folder, with_checksums(plan, state, checksums))
                workers.share((run_folder.as_json(plan), state))
                if not Run(plan, state, custom, workers).complete(folder, on_progress):
                    raise KeyboardInterrupt(top)
        workers.share(os.fspath(top))
    return top


def _check_inputs(plan: Plan, given: Mapping[str, Any], state: Checkpoint | None) -> None:
    """Refuse code, weights or recorded games that don't fit, before anything is written."""
    settings, custom = plan.settings, load_custom(plan.settings, given)
    for name in filter(None, (*settings.against, settings.judge, settings.imitate)):
        load_agent(custom.get(name, name), plan.game.env_id)
    if state is None:
        state = first_checkpoint(plan, custom)
    else:
        model_for(plan, custom, state.network)
    if settings.demonstrations is not None and state.progress(settings) < settings.imitate_share:
        next(plan.recorded_games())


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
    return _changed(plan, workers=count)


def _changed(plan: Plan, **settings: Any) -> Plan:
    return replace(plan, settings=replace(plan.settings, **settings))
