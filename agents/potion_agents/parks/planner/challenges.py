"""What points, animals and extracts are worth in a solo challenge, as the game stands."""

import math
from typing import NamedTuple

from potion_agents.parks.planner import weights
from potion_agents.parks.planner.challenge_weights import weights_for
from potion_agents.parks.progress import (
    ADVANCED_ALCHEMIST,
    BACK_TO_BASICS,
    BIOME_BIAS,
    EXPERT_EXTRACTION,
    HABITAT_HERO,
    RANGER_READY,
    Hand,
    feat_share,
    holdings_after,
    holdings_now,
    points_share,
    progress,
)
from potion_envs.engine.compiled import jit, wide
from potion_envs.parks.cards import MAX_BIOMES
from potion_envs.parks.potions import one
from potion_envs.parks.rules.solo import HABITAT_HERO_ANIMALS, MAD_SCIENTIST_POINTS
from potion_envs.parks.state import LIMIT, NONE, REFRESHING, SETUP, SLOTS, Park


class UnitValues(NamedTuple):
    """The worth of one of each."""

    animal_point: float
    experiment_point: float
    extract: float  # apart from its points
    animal: float  # that the feat counts, apart from its points


@jit
def unit_values(game: Park) -> UnitValues:
    """Of the feat and the points, whichever is further behind time counts for more."""
    if game.challenge == NONE:
        return UnitValues(1.0, 1.0, 0.0, 0.0)
    challenge = _hard_feat(game) if game.challenge == ADVANCED_ALCHEMIST else wide(game.challenge)
    tuned, held = weights_for(game), holdings_now(game)
    points, feat = points_share(challenge, held), feat_share(challenge, held)
    point = _urgency(game, points, tuned.points_pace)
    if feat == 1:
        point = max(1.0, point)
    elif points == 1:
        point = 0.0
    experiment = point * tuned.experiments * _supply(game)[0] * (challenge != BACK_TO_BASICS)
    if challenge != RANGER_READY and held.experiments < MAD_SCIENTIST_POINTS:
        experiment += tuned.experiment_feat
    worth = tuned.feat * _urgency(game, feat, tuned.feat_pace)
    if challenge == EXPERT_EXTRACTION:
        return UnitValues(point, experiment, worth, 0.0)
    return UnitValues(point, experiment, 0.0, worth * (feat < 1))


@jit
def _hard_feat(game: Park) -> int:
    """The hard feat to aim for in `advanced-alchemist`, chosen to meet a normal feat on the way:
    extracts lead to `mad-scientist`, and twelve animals to `habitat-hero`.
    """
    extracts, experiments = _supply(game)
    return EXPERT_EXTRACTION if min(extracts, experiments) == 1 else RANGER_READY


@jit
def _supply(game: Park) -> tuple[float, float]:
    """How far the card set has enough extracts, and enough experiments, from 0 to 1."""
    extracts, experiments = 0, 0
    for card in range(game.card_count):
        extracts += game.cards[card].extract
        experiments += game.cards[card].biome == NONE
    enough = weights.ENOUGH_OF_A_KIND * game.card_count
    return min(1.0, extracts / enough), min(1.0, experiments / enough)


@jit
def _days_left(game: Park) -> int:
    return game.days - game.day - (game.phase == REFRESHING)


@jit
def _urgency(game: Park, share: float, pace: float) -> float:
    """1 when the share reached keeps up with the days gone."""
    time_left = _days_left(game) / game.days
    behind = min(weights.MOST_BEHIND, (1 - share) / time_left)
    return max(weights.LEAST_URGENCY, 1 + pace * (behind - 1))


@jit
def _in_hand(game: Park, biome: int, apart_from: int) -> int:
    animals, hand = 0, game.seats[0].hand
    for slot in range(SLOTS):
        if hand[slot] != NONE and slot != apart_from:
            animals += game.cards[hand[slot]].biome == biome
    return animals


@jit
def _likely_count(game: Park, biome: int) -> float:
    """How many of a biome's animals the player can count on."""
    animals = game.seats[0].animals[biome] + weights.ANIMAL_IN_HAND * _in_hand(
        game, biome, wide(NONE)
    )
    for slot in range(SLOTS):
        if game.field[slot] != NONE and game.cards[game.field[slot]].biome == biome:
            animals += weights.ANIMAL_IN_FIELD
    to_draw = weights.CARDS_SEEN_A_DAY * (game.days - 1 - game.day)
    return animals + game.tally.animals[biome] * min(1.0, to_draw / max(1, game.deck_size))


@jit
def feat_counts(game: Park, card: int, slot: int) -> float:
    """How far an animal can be expected to count for the feat, from 0 to 1."""
    biome = wide(game.cards[card].biome)
    if game.challenge == HABITAT_HERO:
        lacking = HABITAT_HERO_ANIMALS - game.seats[0].animals[biome]
        if game.phase in (SETUP, REFRESHING):
            lacking -= _in_hand(game, biome, slot)
        return (
            0.0 if lacking <= 0 else 1 - weights_for(game).focus * (HABITAT_HERO_ANIMALS - lacking)
        )
    if game.challenge == BIOME_BIAS:
        favourite = 0.0
        for other in range(MAX_BIOMES):
            if other < game.biomes:
                favourite = max(favourite, _likely_count(game, other))
        return max(0.0, 1 - weights_for(game).focus * (favourite - _likely_count(game, biome)))
    return 1.0


@jit
def bonuses_to_come(game: Park, card: int, slot: int) -> float:
    """What an animal is likely to earn beside its points, given the others in hand."""
    seat, biome = game.seats[0], game.cards[card].biome
    own, weakest_other = 0.0, 1.0 * SLOTS * game.days
    for other in range(MAX_BIOMES):
        if other < game.biomes:
            animals = seat.animals[other] + weights.HAND_COUNTS * _in_hand(game, other, slot)
            if other == biome:
                own = animals
            else:
                weakest_other = min(weakest_other, animals)
    # An animal raises the fewest just when its biome trails all the others.
    lead = weights.BALANCE_SLOPE * (own + 0.5 - weakest_other) / math.sqrt(_days_left(game))
    set_bonus = 1.0 if seat.animals[biome] > 0 else weights.FIRST_IN_BIOME
    return set_bonus + weights_for(game).balance * (1 - lead / (1 + abs(lead)))


@jit
def winning_sets(game: Park, hand: Hand) -> int:
    """For each set of a hand's cards, the fewest bottles with which completing it would not win.

    The counts are packed like potions, by the set's bits. All are 0 before the last day.
    """
    packed = 0
    if game.challenge != NONE and _days_left(game) == 1:
        for slots in range(2**SLOTS):
            for bottles in range(LIMIT):
                if progress(game, holdings_after(game, hand, slots, bottles)) < 1:
                    break
                packed += one(slots)
    return packed
