"""`tsc --strict` on a client, which also holds what the module really gave."""

import json
import subprocess

import pytest

from tests.pictures.games import awkward_cards
from tests.web.folders import exported, in_node, program
from tests.web.test_beside_python import over

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:.* was trained")]

GIVEN = """
const game = newGame({ seed: 1 }), views = [];
for (let step = 0; !game.over; step++) {
  if (step % 13 === 0) views.push(game.view(step % 2 ? game.turn : null));
  game.play(await choose("champion", game));
}
answer({
  "View[]": [...views, game.view(0)], "GameEvent[]": game.events(0), SavedGame: game.save(),
  "Record<Move, Parts>": zoo.parts, Assessment: await assess("champion", newGame()),
});
"""
CLIENT = """
import { load, type Assessment, type GameEvent, type Move } from "./index.js";
import type { Parts, SavedGame, View } from "./index.js";

const { newGame, choose, assess, parts } = await load({ data: new Uint8Array() });
const game = newGame(newGame({ names: ["Ann"] }).save());
game.play(await choose("easy", game, { seed: 1 }));
const share: number | undefined = (await assess("champion", game)).probabilities[game.undo()];
for (const event of game.events(0)) if (event.type === "move") parts[event.move].verb.length;
const view = game.view(0);
// @ts-expect-error
game.play("red 9 in 0");
// @ts-expect-error
await choose("master", game);
// @ts-expect-error
await assess("easy", game);
// @ts-expect-error
view.turn.toFixed();
"""
OWN = {
    "poison": """
import type { Colour, Pile } from "./index.js";
const colour: Colour | null = view.cauldrons[0].colour, pile: Pile = view.captured[0];
for (const [seat, move] of view.plays) game.play(move);
""",
    "parks": """
import type { Card, Kit, Seat } from "./index.js";
const seat: Seat = view.seats[0], kit: Kit = seat, card: Card | null = seat.hand[0];
const points: number | undefined = card?.points;
""",
}


@over(
    [
        ("poison", {"edition": "classic", "deck": "4 x2, 5 x2, 7 x2, poison x4"}),
        ("parks", {"mode": "coop", "days": 2, "cards": awkward_cards()}),
        ("parks", {"mode": "solo", "days": 2}),
    ]
)
def test_a_strict_client_compiles(tmp_path, name, options):
    folder = exported(tmp_path, ["easy", "champion"], name, **options)
    given = enumerate(in_node(folder, GIVEN).items())
    literals = [f"const given{n}: {kind} = {json.dumps(data)};\n" for n, (kind, data) in given]
    (folder / "client.ts").write_text(CLIENT + OWN[name] + "".join(literals))
    command = [program("tsc"), "--strict", "--noEmit", "--module", "nodenext", "client.ts"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
