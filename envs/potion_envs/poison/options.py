"""The options of Poison. Nothing heavy is imported here, so that `--help` is quick."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from potion_envs.util.options import option


@dataclass(frozen=True)
class PoisonOptions:
    players: int | None = option("3 to 6 seats, or 2 as a house rule; by default, 4.")
    edition: str = option(
        "zaubertraenke, the default, or classic; or mini, our own small game for two.",
        "zaubertraenke",
    )
    rounds: int | None = option("1 to 60 rounds in a match; by default, one for each player.")
    limit: int | None = option("house rule: what a cauldron holds, from the highest card to 13.")
    deck: str | Sequence[str | int] | Mapping[str, int] | None = option(
        "house rule: the cards, as in 'red 1, blue 5 x2, 7 x3, poison x4'."
    )
