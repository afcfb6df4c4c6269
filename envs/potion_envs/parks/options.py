"""The options of Parks & Potions. Nothing heavy is imported here, so that `--help` is quick."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from potion_envs.util.files import StrPath
from potion_envs.util.options import option


@dataclass(frozen=True)
class ParksOptions:
    players: int | None = option("2 to 5 seats, or 1 for solo; by default, 3.")
    mode: str | None = option("base, solo, coop or draft; by default, base, or solo for one.")
    cards: StrPath | Mapping[str, Any] = option(
        "standard, hard, a card file, generated:N, or a range: generated:test, :train or :wide.",
        "standard",
    )
    challenge: str | None = option("in solo, the challenge that counts as the win.")
    days: int | None = option("house rule: 1 to 6 days; by default, 5, or 6 for five rivals.")
    inventory: int = option("house rule: 1 to 6 potions, the default; to 8 without abilities.", 6)
    abilities: bool = option("house rule: whether the players have abilities, as by default.", True)
