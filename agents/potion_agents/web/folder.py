"""What `potions export --web` writes."""

import json
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from potion_agents.agent import Agent
from potion_agents.arena.comparison import own_options
from potion_agents.catalogue import strategies_of
from potion_agents.loading import BUILT_IN, load_agent, named, runs_code
from potion_agents.neural.trained import NetworkAgent, Trained
from potion_agents.web.declarations import declarations
from potion_agents.web.exports import engine_of
from potion_agents.web.manifest import FORMAT, FORMAT_VERSION, manifest_and_data
from potion_agents.web.wasm import Progress
from potion_envs.catalogue import make_game
from potion_envs.game import Game
from potion_envs.util.checks import InputError
from potion_envs.util.files import prepare_folder, write_atomically
from potion_envs.util.formats import check_version, has_format

MANIFEST = "manifest.json"
_EDITABLE = ("index.js", "index.d.ts", "index.html", "package.json")
# Version 1 manifests have no checksums. These cover every editable file that it wrote.
_VERSION_1 = ("01523988", "44993e53", "4dae745e", "b83fbbfe", "a3cc250c", "0a0bbde6")


def export_web(
    names: Sequence[str],
    game: str,
    options: dict[str, Any],
    folder: Path,
    show: Progress,
    force: bool = False,
) -> list[str]:
    """Write agents, each as AGENT or NAME=AGENT, and a game. Return the changed files it kept."""
    agents = _agents(names, game)
    rules = _game_for(agents, game, options)
    for agent in agents.values():
        if isinstance(agent, NetworkAgent) and agent.policy_to_play(rules).suffix == ".onnx":
            raise InputError(
                f"{agent.name} is an ONNX network: export another agent for the engine, and give "
                "game.observation(seat) to onnxruntime-web, as docs/web.md shows"
            )
    manifest, data = manifest_and_data(rules, agents)
    if not (replacing := has_format(folder / MANIFEST, FORMAT)):
        prepare_folder(folder)
    elif not force:
        raise InputError(f"{folder} holds an earlier export: choose another folder, or add --force")
    files = _files(rules, manifest, data, show)
    kept = _changed(folder, files) if replacing else []
    if "index.js" in kept:
        raise InputError(f"{folder / 'index.js'} was changed, and must be replaced: move it away")
    # A new manifest goes first and a later one last, so --force can finish a half-written folder.
    for name in reversed(files) if replacing else files:
        if name not in kept:
            write_atomically(folder / name, files[name])
    return kept


def _agents(names: Sequence[str], game: str) -> dict[str, Agent]:
    agents = {}
    for name, spec in map(named, names):
        if name in agents:
            raise InputError(f"{name} is given twice")
        if spec.partition(":")[0] in ("search", "master"):
            raise InputError(f"{spec} searches in Python, so it cannot be exported: try champion")
        # Loading a bot would run its code.
        if runs_code(spec):
            raise InputError(f"{spec} is Python code, so it cannot be exported")
        agent = agents[name] = load_agent(spec, game)
        if agent.temperature if isinstance(agent, NetworkAgent) else spec not in BUILT_IN:
            raise InputError(f"{spec} cannot be exported: leave mixes and temperatures to the app")
    return agents


def _game_for(agents: Mapping[str, Agent], name: str, given: dict[str, Any]) -> Game:
    """The first run brings its options, but for a range of card sets, as a folder holds one."""
    game = make_game(name, **given)
    if run := next((agent for agent in agents.values() if isinstance(agent, Trained)), None):
        own = own_options(run, game, given)
        drawn = make_game(name, **own).drawn(0, [0])[0].options
        fixed = {key: value for key, value in own.items() if drawn.get(key) == value}
        return make_game(name, **fixed | given)
    return game


def _files(game: Game, manifest: dict[str, Any], data: bytes, show: Progress) -> dict[str, bytes]:
    def joined(suffix: str) -> str:
        sources = Path(__file__).with_name("index"), strategies_of(game.name).web.source
        return "\n".join(each.with_suffix(suffix).read_text("utf-8") for each in sources)

    engine, module = engine_of(type(game), show), joined(".js")
    # The mark is in the code itself, as a bundle or a compiled module cannot be checksummed.
    build = _checksum(engine + module.encode())
    section = bytes([0, len(build) + 1, len(build)]) + build.encode()  # custom, and only a name
    files = {
        "engine.wasm": engine + section,
        "data.bin": data,
        "index.js": module.replace("@BUILD@", build).encode(),
        "index.d.ts": (joined(".d.ts") + declarations(game, manifest)).encode(),
        "index.html": joined(".html").replace("@BUILD@", build).encode(),
        "package.json": b'{"type": "module", "main": "index.js"}\n',
    }
    sums = {name: _checksum(content) for name, content in files.items()}
    return {MANIFEST: json.dumps(manifest | {"build": build, "files": sums}).encode(), **files}


def _changed(folder: Path, files: Mapping[str, bytes]) -> list[str]:
    """The files that are neither as the earlier export wrote them, nor as this one would."""
    earlier = json.loads((folder / MANIFEST).read_bytes())
    check_version(earlier.get("version"), FORMAT_VERSION, folder / MANIFEST)
    ours = {*_VERSION_1, *earlier.get("files", {}).values(), *map(_checksum, files.values())}
    found = [folder / name for name in _EDITABLE if (folder / name).exists()]
    return [file.name for file in found if _checksum(file.read_bytes()) not in ours]


def _checksum(content: bytes) -> str:
    """CRC-32, which the module already has. Browsers offer SHA only over HTTPS."""
    return f"{zlib.crc32(content):08x}"
