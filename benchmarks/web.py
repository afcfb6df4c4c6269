"""A web export's size, and a move's time in Node.

The times are means over the positions of whole games, in the best of several spells.
"""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.tables import Table
from benchmarks.timing import ROUNDS, use_cores
from potion_agents.reports.console import progress_bar
from potion_agents.web.folder import export_web
from potion_envs.catalogue import make_game
from potion_envs.game import Game

TABLES = [("poison", {"edition": edition}) for edition in ("zaubertraenke", "classic")]
TABLES += [("parks", {"mode": mode}) for mode in ("base", "solo", "coop", "draft")]
_TIMER = """
const { load } = await import(process.argv[1]);
const { newGame, choose } = await load(), positions = [], spells = [];
for (const seed of [0, 1]) {
  for (const game = newGame({ seed }); !game.over; game.play(await choose("champion", game))) {
    positions.push(newGame(game.save()));
  }
}
for (let round = 0; round < process.argv[2]; round++) {
  const started = performance.now();
  for (const game of positions) await choose("champion", game);
  spells.push((performance.now() - started) / positions.length);
}
console.log(Math.min(...spells));
"""


def measured(game: Game) -> dict[str, float]:
    with TemporaryDirectory() as scratch, progress_bar("Exporting") as bar:
        folder = Path(scratch)
        export_web(["champion"], game.name, game.options, folder, bar)
        sizes = {file.name: file.stat().st_size // 1000 for file in folder.iterdir()}
        node = ["node", "--input-type=module", "--eval", _TIMER, (folder / "index.js").as_uri()]
        move = float(subprocess.check_output([*node, str(ROUNDS)]))
    return {
        "Folder, kB": sum(sizes.values()),
        "Engine, kB": sizes["engine.wasm"],
        "A move, ms": move,
    }


def measure() -> dict[str, Table]:
    use_cores(1)
    games = [make_game(name, **options) for name, options in TABLES]
    return {
        "With one champion": {f"{each.title}, {each.variant}": measured(each) for each in games}
    }
