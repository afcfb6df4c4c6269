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
        "standard, hard, a card file, generated:N, or a range: generated:test or generated:train.",
        "standard",
    )
    challenge: str | None = option("in solo, the challenge that counts as the win.")
