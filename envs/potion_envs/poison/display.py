"""Poison as it is shown to people. Every card is played openly."""

from potion_envs.copies import copied
from potion_envs.drawing.display import Display
from potion_envs.engine.compiled import kernel
from potion_envs.engine.structs import Array, View
from potion_envs.poison import words
from potion_envs.poison.moves import MOVES
from potion_envs.poison.picture import scene
from potion_envs.poison.rules import put_in
from potion_envs.poison.text import text
from potion_envs.poison.view import describe

_MODES = {"Zaubertränke": {"edition": "zaubertraenke"}, "Classic": {"edition": "classic"}}


def changes(before: View, after: View) -> list[str]:
    return [
        spot
        for seat, move in after["plays"][-1:]
        for spot in (f"seat:{seat}", f"cauldron:{words.card_and_place(move)[1]}")
    ]


def closing(before: Array, move: str, after: View) -> View | None:
    """The engine scores a round and deals the next in the same step as the last play."""
    if after["over"]:
        return after
    if after["round"] == before["round"][0]:
        return None
    _play_without_scoring(states := copied(before), MOVES.index(move))
    table = describe(states[0], after["seat"])
    return after | table | {"turn": None, "legal": []}


@kernel
def _play_without_scoring(games: Array, move: int) -> None:
    put_in(games[0], move)


DISPLAY = Display(
    words.PALETTE,
    text,
    scene,
    words.prompt,
    words.choices,
    words.narration,
    words.news,
    changes,
    words.chapter,
    words.scoring,
    _MODES,
    closing=closing,
)
