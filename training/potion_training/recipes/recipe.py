"""What a game supplies to the trainer."""

from collections.abc import Sequence
from dataclasses import dataclass

from potion_training.network.blueprint import Blueprint, Permutation


@dataclass(frozen=True)
class Recipe:
    blueprint: Blueprint
    value_unit: float  # rewards are divided by this, to keep returns near 1
    measure: str  # the figure of an evaluation that picks the best policy
    case: str | None = None  # a special case among the defaults
    permutations: Sequence[Permutation] = ()
