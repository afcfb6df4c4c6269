"""Rough chances of closing a gap, from how often the dice show each tier."""

from typing import NamedTuple

from potion_agents.parks.gaps import Gap, lacking_in, tier_total
from potion_agents.parks.planner import weights
from potion_agents.parks.planner.challenge_weights import weights_for
from potion_envs.engine.compiled import inline, jit, wide
from potion_envs.parks.cards import DICE, FACES
from potion_envs.parks.moves import INGREDIENTS, MIX, PRODUCT, TRADE_SECONDARIES
from potion_envs.parks.potions import (
    PRIMARY,
    SECONDARY,
    SPECIALTY,
    TIER_SIZE,
    TIERS,
    count,
    covered_by,
    without,
)
from potion_envs.parks.state import DRAFT, Park

# How hard a named colour of each tier is to gather.
Scarcity = tuple[float, float, float]


class Hardness(NamedTuple):
    whole: float
    worst: float  # of the hardest single potion


@jit
def scarcity_of(game: Park) -> Scarcity:
    faces = 0
    for die in range(DICE):
        for face in range(FACES):
            faces += covered_by(wide(game.faces[die, face]))
    return (
        _scarcity(game, faces, PRIMARY),
        _scarcity(game, faces, SECONDARY) * weights.SECONDARY_HARDNESS,
        _scarcity(game, faces, SPECIALTY) * weights.SPECIALTY_HARDNESS,
    )


@inline
def _scarcity(game: Park, faces: int, tier: int) -> float:
    showing = 0.0
    for colour in range(tier * TIER_SIZE, (tier + 1) * TIER_SIZE):
        showing += count(faces, colour) / TIER_SIZE
    ways = (weights.POT_FACES if game.mode == DRAFT else showing) + weights.OTHER_WAYS
    return weights_for(game).scarcity_scale / ways


@inline
def hardness_of(gap: Gap, scarcity: Scarcity) -> Hardness:
    if gap.size == 0:
        return Hardness(0.0, 0.0)
    whole, worst = 0.0, 0.0
    for tier in range(TIERS):
        named, icons = tier_total(gap.colours, tier), count(gap.icons, tier)
        icon = weights.ICON_HARDNESS / TIER_SIZE
        whole += scarcity[tier] * (named + icon * icons)
        worst = max(worst, scarcity[tier] * max(min(named, 1), icon * min(icons, 1)))
    half_mixed = 0
    for mix in range(MIX, TRADE_SECONDARIES):
        has_part = without(INGREDIENTS[mix], gap.spare) != INGREDIENTS[mix]
        half_mixed += (count(gap.colours, PRODUCT[mix]) > 0) & has_part
    half_traded = min(lacking_in(gap, SPECIALTY), tier_total(gap.spare, SECONDARY))
    whole -= weights.HALF_MIXED * half_mixed * scarcity[SECONDARY]
    whole -= weights.HALF_TRADED * half_traded * scarcity[SPECIALTY]
    return Hardness(max(0.0, whole), min(whole, worst))


@inline
def chance_from_risk(risk: float) -> float:
    """Much like exp(-risk), and cheaper."""
    return 1 / (1 + risk * (1 + risk / 2))


@inline
def chance(hardness: Hardness, lacking: int, bottles: int, per_take: float) -> float:
    """The chance of gathering what is lacking today. Extracts replace the hardest potions."""
    if bottles >= lacking:
        return 1.0
    left = hardness.whole
    if bottles > 0:
        left = (left - hardness.worst) * (lacking - bottles) / (lacking - 1)
    crowding = (lacking - bottles) * per_take
    return chance_from_risk(
        weights.RISK_SCALE * left * per_take + weights.CROWDING * crowding * crowding
    )
