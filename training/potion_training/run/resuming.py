"""What a resumed run may change, and the code that its caller must name again."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from potion_agents.reports.console import command_line
from potion_envs.util.checks import InputError
from potion_training.run.custom_code import code_in, is_code, listed, name_of
from potion_training.settings import AGENTS, CUSTOM, RunSettings


def from_script(defaults: Mapping[str, Any], settings: RunSettings) -> dict[str, Any]:
    """The run's code that the calling script holds too. The script's other code is left out."""
    found: dict[str, Any] = {}
    for kind, name in code_in(settings):
        for own in listed(defaults.get(kind)):
            if kind in AGENTS and own == name:
                found.setdefault(kind, []).append(own)
            elif kind in CUSTOM and _is_same(name_of(kind, own), name):
                found[kind] = own
    return found


def _is_same(name: str, other: str) -> bool:
    """The name of code that is in no file changes with each edit."""
    return name == other or (name.startswith("<") and other.startswith("<"))


def named_again(folder: Path, settings: RunSettings, given: Mapping[str, Any]) -> RunSettings:
    """The settings with the caller's names for their code. A folder never makes us run any."""
    code = code_in(settings)
    names = {kind: name_of(kind, given[kind]) for kind in CUSTOM if kind in given}
    agents = [(kind, name) for kind in AGENTS for name in listed(given.get(kind))]
    for kind, name in [*names.items(), *agents]:
        may_have_moved = kind in CUSTOM and kind in dict(code) and is_code(kind, name)
        if name not in listed(getattr(settings, kind)) and not may_have_moved:
            raise InputError(f"a resumed run keeps its own settings: drop {kind} {name}")
    trusted = [name for _, name in agents]
    missing = [(k, n) for k, n in code if (k not in names if k in CUSTOM else n not in trusted)]
    for kind, name in missing:
        if name.startswith("<"):
            raise InputError(f"the run's {kind}, {name}, is in no file: pass it again, as {kind}=")
    if missing:
        keywords = " and ".join(f"{kind}=" for kind in dict(missing))
        command = resume_command(folder, replace(settings, **names), given)  # type: ignore[arg-type]
        raise InputError(
            f"the run in {folder} uses code, which runs only if you name it again (in Python, as "
            f"{keywords}). If you trust it: {command}"
        )
    return replace(settings, **names)  # type: ignore[arg-type]


def resume_command(
    folder: Path, settings: RunSettings, given: Mapping[str, Any], script: str = "SCRIPT.py"
) -> str:
    """Code that has no name to be imported by can only come from the script that holds it."""
    flags: dict[Any, list[Any]] = {}
    for kind, name in code_in(settings):  # an agent is named once, whatever else it does
        flag = "--from" if kind == "start_from" else f"--{kind}"
        flags.setdefault((kind, name) if kind in CUSTOM else name, [flag, name])
    words = [word for pair in flags.values() if not pair[1].startswith("<") for word in pair]
    program = ["potions", "train"] if len(words) == 2 * len(flags) else ["python", script]
    for name in ("minutes", "steps", "workers"):
        words += [f"--{name}", given[name]] if name in given else []
    return command_line(*program, "--resume", folder, *words)
