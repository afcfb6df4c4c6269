"""What a run was made from, beyond its settings, so that `compare` pools only like runs."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from potion_agents.loading import load_agent
from potion_agents.mixtures import members_of
from potion_training.run.checkpoint import Checkpoint
from potion_training.run.checksums import checksum, code_checksum, described, files_checksum
from potion_training.run.custom_code import listed, name_of
from potion_training.run.plan import UNRECORDED, Plan
from potion_training.settings import AGENTS, CUSTOM


def custom_checksums(custom: Mapping[str, Any], game: str) -> dict[str, str]:
    return {name: _checksum(name, code, game) for name, code in custom.items()}


def _checksum(name: str, code: Any, game: str) -> str:
    if name in CUSTOM:
        return checksum(described(code)) if name_of(name, code)[0] == "<" else code_checksum(code)
    held = [
        (
            each.checksum or code_checksum(getattr(each, "_code", each)),
            vars(each).get("temperature"),
        )
        for each in members_of(load_agent(code, game))
    ]
    return checksum(held)


def with_checksums(plan: Plan, state: Checkpoint, custom: Mapping[str, str]) -> Plan:
    """The plan with the checksums of all the code and files that the run is about to read."""
    settings, now = plan.settings, dict(custom)
    for kind in AGENTS:
        is_read = kind != "start_from" or not state.steps
        names = [name for name in listed(getattr(settings, kind)) if name not in custom]
        agents = (load_agent(name, plan.game.env_id) for name in names)
        if is_read and (found := [own for agent in agents if (own := agent.checksum)]):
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
