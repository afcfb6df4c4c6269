"""How far a solo game has come towards its challenge, and which moves would forfeit it."""

from typing import NamedTuple

import numpy as np

from potion_envs.engine.compiled import inline, jit, kernel, wide
from potion_envs.engine.structs import Array
from potion_envs.parks.cards import MAX_BIOMES
from potion_envs.parks.moves import CLEAR_FIELD, is_ability, is_bottling, is_discard, is_replacement
from potion_envs.parks.potions import count, one
from potion_envs.parks.rules import solo
from potion_envs.parks.rules.scoring import BIOME_BONUS
from potion_envs.parks.state import NONE, READY, SLOTS, Park

(
    NATURAL_MASTERY,
    CAREFUL_CONSERVATIONIST,
    NATURES_ALLY,
    HABITAT_HERO,
    MAD_SCIENTIST,
    BACK_TO_BASICS,
    BIOME_BIAS,
    RANGER_READY,
    EXPERT_EXTRACTION,
    ADVANCED_ALCHEMIST,
) = range(len(solo.CHALLENGES))


Hand = tuple[int, int, int]


class Holdings(NamedTuple):
    """What the challenges count."""

    animals: int
    most_in_a_biome: int
    habitats: float  # the share of `habitat-hero`'s animals
    animal_score: int  # with the bonuses
    extracts: int
    experiments: int  # their points
    bottled: bool


def challenge_progress(states: Array) -> Array:
    """For each solo state, from 0 to 1: the mean of the shares reached of its feat and its points.

    It is 1 just when ending now would win, and 0 once the feat is forfeited. A feat that is
    only a ban has no share, and without a challenge the goal is the 30 points.
    """
    shares = np.empty(len(states))
    _fill_progress(states, shares)
    return shares


@kernel
def _fill_progress(games: Array, shares: Array) -> None:
    for index in range(len(games)):
        shares[index] = progress(games[index], holdings_now(games[index]))


@jit
def hand_of(game: Park) -> Hand:
    hand = game.seats[game.turn].hand
    return wide(hand[0]), wide(hand[1]), wide(hand[2])


@jit
def holdings_now(game: Park) -> Holdings:
    return holdings_after(game, hand_of(game), wide(0), wide(0))


@jit
def holdings_after(game: Park, hand: Hand, slots: int, bottles: int) -> Holdings:
    """After completing a hand's cards whose bits are set, and bottling so many extracts."""
    seat = game.seats[0]
    score, value = wide(seat.animal_points), wide(seat.experiment_value)
    extracts, healed = seat.kit.extracts - bottles, 0
    for slot in range(SLOTS):
        if slots >> slot & 1 and hand[slot] != NONE:
            card = game.cards[hand[slot]]
            extracts += card.extract
            if card.biome == NONE:
                value += card.points
            else:
                score += card.points
                healed += one(wide(card.biome))
    animals, most, fewest, settled = 0, 0, SLOTS * game.days, 0
    for biome in range(MAX_BIOMES):
        if biome < game.biomes:
            here = seat.animals[biome] + count(healed, biome)
            animals, most, fewest = animals + here, max(most, here), min(fewest, here)
            settled += min(here, solo.HABITAT_HERO_ANIMALS)
            score += max(0, here - 1)
    habitats = settled / (solo.HABITAT_HERO_ANIMALS * game.biomes)
    score += BIOME_BONUS * fewest
    bottled = game.bottled != 0 or bottles > 0
    return Holdings(animals, most, habitats, score, extracts, value * extracts, bottled)


@jit
def progress(game: Park, held: Holdings) -> float:
    challenge = wide(game.challenge)
    if not _is_winnable(challenge, _bans_kept(game, held.bottled)):
        return 0.0
    points = points_share(challenge, held)
    if challenge <= NATURES_ALLY or challenge == BACK_TO_BASICS:
        return points
    if challenge != ADVANCED_ALCHEMIST:
        return (points + feat_share(challenge, held)) / 2
    normal, hard = points_share(wide(BACK_TO_BASICS), held) * (not held.bottled), 0.0
    for other in range(HABITAT_HERO, BACK_TO_BASICS):
        normal = max(normal, feat_share(other, held))
    for other in range(BIOME_BIAS, ADVANCED_ALCHEMIST):
        hard = max(hard, feat_share(other, held))
    return (points + normal + hard) / 3


@jit
def points_share(challenge: int, held: Holdings) -> float:
    needed = solo.HARD_POINTS
    if challenge < BIOME_BIAS:
        needed = solo.EASY_POINTS if challenge < HABITAT_HERO else solo.NORMAL_POINTS
    return min(1.0, (held.animal_score + held.experiments * (challenge != BACK_TO_BASICS)) / needed)


@jit
def feat_share(challenge: int, held: Holdings) -> float:
    """1 where the challenge has nothing of its own to collect."""
    share = 1.0
    if challenge == HABITAT_HERO:
        share = held.habitats
    elif challenge == MAD_SCIENTIST:
        share = held.experiments / solo.MAD_SCIENTIST_POINTS
    elif challenge == BIOME_BIAS:
        share = held.most_in_a_biome / solo.BIOME_BIAS_ANIMALS
    elif challenge == RANGER_READY:
        share = held.animals / solo.RANGER_READY_ANIMALS
    elif challenge == EXPERT_EXTRACTION:
        share = held.extracts / solo.EXPERT_EXTRACTS
    return min(1.0, share)


@jit
def forfeits(game: Park, move: int) -> bool:
    """Whether a move would put the challenge out of reach, if none has yet."""
    if game.challenge == NONE:
        return False
    replaces = is_replacement(move) or move == CLEAR_FIELD
    broken = _bits(is_ability(move), is_discard(move), replaces, is_bottling(move))
    challenge, kept = wide(game.challenge), _bans_kept(game, game.bottled != 0)
    return _is_winnable(challenge, kept) and not _is_winnable(challenge, kept & ~broken)


@inline
def _bits(ability: bool, discard: bool, replace: bool, bottle: bool) -> int:
    """A bit for each challenge that bans one of these."""
    easy = ability << NATURAL_MASTERY | discard << CAREFUL_CONSERVATIONIST | replace << NATURES_ALLY
    return easy | bottle << BACK_TO_BASICS


@inline
def _bans_kept(game: Park, bottled: bool) -> int:
    unused = game.seats[0].kit.ability_state == READY
    return _bits(unused, not game.discarded, not game.replaced, not bottled)


@inline
def _is_winnable(challenge: int, kept: int) -> bool:
    if challenge == ADVANCED_ALCHEMIST:
        return kept & ~(1 << BACK_TO_BASICS) != 0
    has_ban = NONE < challenge <= NATURES_ALLY or challenge == BACK_TO_BASICS
    return not has_ban or kept >> challenge & 1 != 0
