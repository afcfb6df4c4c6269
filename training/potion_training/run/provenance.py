"""What a run was made from, beyond its settings, so that `compare` pools only like runs."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from potion_agents.bots.code import load_code
from potion_agents.loading import BUILT_IN, exists
from potion_agents.neural.policy import policy_in
from potion_training.run.checkpoint import Checkpoint
from potion_training.run.checksums import checksum, code_checksum, described, files_checksum
from potion_training.run.custom_code import is_code, listed, name_of
from potion_training.run.plan import UNRECORDED, Plan
from potion_training.settings import AGENTS


def custom_checksums(custom: Mapping[str, Any]) -> dict[str, str]:
    return {
        kind: checksum(described(code)) if name_of(kind, code)[0] == "<" else code_checksum(code)
        for kind, code in custom.items()
    }


def with_checksums(plan: Plan, state: Checkpoint, custom: Mapping[str, str]) -> Plan:
    """The plan with the checksums of all the code and files that the run is about to read."""
    settings, now = plan.settings, dict(custom)
    for kind in AGENTS:
        names = [name for name in listed(getattr(settings, kind)) if name not in BUILT_IN]
        is_read = kind != "start_from" or not state.steps
        if is_read and (found := [each for n in names if (each := _agent_checksum(kind, n))]):
            now[kind] = checksum(found)
    if settings.demonstrations and state.progress(settings) < settings.imitate_share:
        source = Path(settings.demonstrations)
        now["demonstrations"] = files_checksum([source, *source.rglob("*")])
    options = (each for entry in plan.mix for each in entry.game.options.values())
    if settings.mix and (card_sets := [each for each in options if isinstance(each, dict)]):
        now["mix"] = checksum(repr(card_sets))
    before = {kind: old for kind, old in plan.checksums.items() if now.get(kind, old) != old}
    if state.steps and (edited := [kind for kind in before if before[kind] != UNRECORDED]):
        warnings.warn(
            f"the code or files of {' and '.join(edited)} have changed since the run last trained. "
            "It goes on with them as they are now, and `compare` counts it as another method",
            stacklevel=1,
        )
    return replace(plan, checksums={**plan.checksums, **now}, history=_history(plan, state, before))


def with_history(old: Plan, new: Plan, state: Checkpoint) -> Plan:
    """The new plan, which remembers any other budget or number of workers that it trained with."""
    before = {name: getattr(old.settings, name) for name in ("minutes", "steps", "workers")}
    changed = {n: was for n, was in before.items() if was not in (None, getattr(new.settings, n))}
    return replace(new, history=_history(old, state, changed))


def _history(plan: Plan, state: Checkpoint, before: Mapping[str, Any]) -> tuple[str, ...]:
    stage = " ".join(f"{name} {value}" for name, value in before.items())
    until = f"{stage} until {state.progress(plan.settings):.0%}"
    return (*plan.history, until) if before and state.steps else plan.history


def _agent_checksum(kind: str, name: str) -> str | None:
    if is_code(kind, name):
        module, _, attribute = (name + ":choose" * name.endswith(".py")).rpartition(":")
        return code_checksum(load_code(module, attribute)[0])
    if name.startswith("master:"):
        name = name.removeprefix("master:").lstrip("0123456789").removeprefix(":")
    path = Path(name).expanduser()
    return files_checksum([policy_in(path) if path.is_dir() else path]) if exists(name) else None
