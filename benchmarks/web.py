"""A web export's size, and a move's time in Node: python -m benchmarks.web

The times are means over the positions of whole games, in the best of several spells.
"""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import ROUNDS, use_cores
from potion_agents.reports.console import print_table, progress_bar
from potion_agents.web.folder import export_web
from potion_envs.catalogue import make_game

TABLES = [("poison", {"edition": edition}) for edition in ("zaubertraenke", "classic")]
TABLES += [("parks", {"mode": mode}) for mode in ("base", "solo", "coop", "draft")]
_TIMER = """
const { load } = await import(process.argv[1]);
const { newGame, choose } = await load(), positions = [], clock = [], processor = [];
for (const seed of [0, 1]) {
  for (const game = newGame({ seed }); !game.over; game.play(await choose("champion", game))) {
    positions.push(newGame(game.save()));
  }
}
for (let round = 0; round < process.argv[2]; round++) {
  const started = performance.now(), used = process.cpuUsage();
  for (const game of positions) await choose("champion", game);
  const { user, system } = process.cpuUsage(used);
  clock.push((performance.now() - started) / positions.length);
  processor.push((user + system) / 1000 / positions.length);
}
console.log(JSON.stringify([Math.min(...clock), Math.min(...processor)]));
"""


def measure(name: str, options: dict[str, str]) -> list[str]:
    game = make_game(name, **options)
    with TemporaryDirectory() as scratch, progress_bar("Exporting") as bar:
        folder = Path(scratch)
        export_web(["champion"], game, folder, bar)
        sizes = {file.name: file.stat().st_size / 1000 for file in folder.iterdir()}
        node = ["node", "--input-type=module", "--eval", _TIMER, (folder / "index.js").as_uri()]
        times = json.loads(subprocess.check_output([*node, str(ROUNDS)]))
    kilobytes = [f"{size:,.0f}" for size in (sum(sizes.values()), sizes["engine.wasm"])]
    return [f"{game.title}, {game.variant}", *kilobytes, *(f"{time:.3f}" for time in times)]


if __name__ == "__main__":
    use_cores(1)
    headings = ["", "Folder, kB", "Engine, kB", "A move, ms", "Its CPU time, ms"]
    print_table("With one champion", headings, [measure(*table) for table in TABLES])
