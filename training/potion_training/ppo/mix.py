"""The games that a run trains on: its table sizes, and the entries of its mix."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from potion_envs.catalogue import make_game, option_names
from potion_envs.game import Game
from potion_envs.util.checks import InputError, number, one_of

_TAUGHT = "taught"
_WORDS = {"none": None, "true": True, "false": False}
# A value may hold spaces, as paths do.
_PAIR = re.compile(r"(\w+)=(.*?)(?:\s+(?=\w+=)|$)")


class MixEntry(NamedTuple):
    game: Game
    taught: float = 1.0  # the share of its decisions that the teacher labels


def read_entry(text: str, game: Game) -> MixEntry:
    """`text` changes the game's options, as "cards=hard players=2" does."""
    if not re.match(r"\w+=", text.strip()):
        raise InputError(f"each of mix must be written as 'option=value ...', not {text!r}")
    changes = {}
    for name, value in _PAIR.findall(text.strip()):
        one_of(name, "an option in mix", (*option_names(game.env_id), _TAUGHT))
        changes[name] = _typed(value)
    taught = number(changes.pop(_TAUGHT, 1.0), _TAUGHT, 0, 1)
    return MixEntry(make_game(game.env_id, **game.options | changes), taught)


def _typed(value: str) -> str | float | bool | None:
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value) if "." in value else int(value)
    return _WORDS.get(value.lower(), value)


def at_each_size(game: Game) -> list[Game]:
    return [make_game(game.env_id, **game.options | {"players": size}) for size in game.table_sizes]


def by_row(mix: Sequence[MixEntry], mixed_tables: bool, rows: int, seed: int) -> list[MixEntry]:
    """The entries take the batch's rows in turn, and each one's table sizes take its rows in turn.

    Where the options stand for a range, each row has its own draw.
    """
    placed: dict[int, MixEntry] = {}
    for first, (game, taught) in enumerate(mix):
        sizes = at_each_size(game) if mixed_tables else [game]
        for turn, sized in enumerate(sizes):
            own = range(rows)[first :: len(mix)][turn :: len(sizes)]
            drawn = sized.drawn(seed, own)
            placed |= {at: MixEntry(drawn[n % len(drawn)], taught) for n, at in enumerate(own)}
    return [placed[at] for at in range(rows)]
