"""The options of Poison. Nothing heavy is imported here, so that `--help` is quick."""

from dataclasses import dataclass

from potion_envs.util.options import option


@dataclass(frozen=True)
class PoisonOptions:
    players: int = option("3 to 6 seats; by default, 4.", 4)
    edition: str = option("zaubertraenke, the default, or classic.", "zaubertraenke")
    rounds: int | None = option("1 to 60 rounds in a match; by default, one for each player.")
