"""The state that holds one game of Parks & Potions, its card set included."""

from collections.abc import Sequence
from typing import Annotated, Protocol

import numpy as np

from potion_envs.engine.compiled import inline
from potion_envs.engine.structs import Array, Flag, Int8, Int16, Int64, dtype_of
from potion_envs.engine.table import NOBODY, BaseState, left_of
from potion_envs.parks.cards import DICE, FACES, MAX_BIOMES, MAX_CARDS

MODES = ("base", "solo", "coop", "draft")
BASE, SOLO, COOP, DRAFT = range(4)
PHASES = ("setup", "gather", "draft", "visit", "heal", "pay", "swap", "refresh")
SETUP, GATHERING, DRAFTING, VISITING, HEALING, PAYING, SWAPPING, REFRESHING = range(8)
ABILITIES = ("conjurer", "efficiency", "specialist", "versatile", "resourceful")
CONJURER, EFFICIENCY, SPECIALIST, VERSATILE, RESOURCEFUL = range(5)
ABILITY_COUNT = len(ABILITIES)
READY, ACTIVE, SPENT = range(3)

MAX_PLAYERS = 5
DAYS, MAX_DAYS = 5, 6
ROLLS_A_DAY = 3
TAKES_A_ROLL = 2
MAX_POT = TAKES_A_ROLL * MAX_PLAYERS
TOKENS_A_COLOUR = 15
LIMIT, MAX_LIMIT = 6, 8  # the rulebook's inventory, and the most that an observation can show
RESOURCEFUL_ROOM = 2
SLOTS = 3  # in a hand and in the field
NONE = -1  # no card, slot, biome, ability or challenge

# Co-op. A remedy is one of the experiments that rescue CRITICAL animals.
REMEDY_POINTS = 3
MAX_GIFTS = 6
PILE_ROOM = MAX_CARDS // SLOTS
MAX_RESCUES = MAX_BIOMES - 1  # one more CRITICAL animal has lost the game
MAX_CRITICAL = MAX_RESCUES + MAX_PLAYERS * SLOTS
CRITICAL_ROW = -1  # in place of a seat: the owner of the CRITICAL animals
USED_UP = -2  # in place of a seat: who completed a remedy


class CardFacts(Protocol):
    colours: Int64
    icons: Annotated[int, np.int32]
    points: Int8
    biome: Int8  # NONE for an experiment
    extract: Int8
    size: Int8


class Kit(Protocol):
    """What a player can change while gathering, and so must be able to hide."""

    potions: Int64
    extracts: Int16
    ability_state: Int8
    ability_colour: Int8  # the colour named, while the ability is active


class Seat(Protocol):
    kit: Kit
    shown: Kit  # as it was when the roll began
    animal_points: Int16
    experiment_value: Int16
    ability: Int8
    passing: Int8
    visiting: Int8
    gifts: Int8
    acted: Flag  # has had its turn in this phase; in a draft, has conjured
    hand: Annotated[Array, np.int8, SLOTS]
    held_over: Annotated[Array, np.int8, SLOTS]
    urgent: Annotated[Array, np.int8, SLOTS]
    animals: Annotated[Array, np.int8, MAX_BIOMES]
    inventory: Int8  # its size, without Resourceful


class Tally(Protocol):
    """What the deck holds, which anyone can count."""

    experiment_value: Int16
    experiments: Int8
    extracts: Int8
    animals: Annotated[Array, np.int8, MAX_BIOMES]


class Park(BaseState, Protocol):
    mode: Int64
    phase: Int64
    first: Int64
    taken: Int64  # the first colour taken at this roll
    pot: Int64
    paid: Int64  # the potions named so far in a payment
    target_seat: Int64  # whose card is being paid, or who is swapping with the seat on turn
    target_slot: Int64
    gift: Int64  # the colour offered in a swap
    day: Int8
    days: Int8
    roll: Int8
    pick: Int8
    biomes: Int8
    card_count: Int8
    challenge: Int8
    challenges_met: Int16  # a bit for each
    loss: Int8
    has_abilities: Flag
    may_clear: Flag
    # What the solo challenges ask about. Other modes leave them unset.
    discarded: Flag
    replaced: Flag
    bottled: Flag
    dice: Annotated[Array, np.int8, DICE]
    field: Annotated[Array, np.int8, SLOTS]
    seats: Annotated[Sequence[Seat], Seat, MAX_PLAYERS]
    tally: Tally
    critical_count: Int8
    deck_size: Int8
    known_bottom: Int8  # how many cards everyone has seen go under the deck
    # What every move reads ends here, with a usual set's cards, so that it can be fetched ahead.
    cards: Annotated[Sequence[CardFacts], CardFacts, MAX_CARDS]
    # Bottom first. In co-op, a run of PILE_ROOM places for the pile under each field card.
    deck: Annotated[Array, np.int8, MAX_CARDS]
    pile_sizes: Annotated[Array, np.int8, SLOTS]
    critical: Annotated[Array, np.int8, MAX_CRITICAL]
    critical_remedy: Annotated[Array, np.int8, MAX_CRITICAL]
    remedy_count: Int8
    remedies: Annotated[Array, np.int8, MAX_CARDS]  # bottom first
    completed_by: Annotated[Array, np.int8, MAX_CARDS]
    order: Annotated[Array, np.int8, MAX_CARDS]  # the shuffled cards, top first, before the deal
    script_length: Int8
    script_failed: Flag
    script: Annotated[Array, np.int8, MAX_DAYS * ROLLS_A_DAY, MAX_POT]  # chosen rolls
    faces: Annotated[Array, np.int8, DICE, FACES]


PARK = dtype_of(Park)

# What a key is derived for. A roll takes its own number.
FOR_DECK, FOR_FIRST, FOR_ABILITIES, FOR_REMEDIES = range(-4, 0)


@inline
def is_active(seat: Seat, ability: int) -> bool:
    return seat.ability == ability and seat.kit.ability_state == ACTIVE


@inline
def limit_of(seat: Seat) -> int:
    return seat.inventory + RESOURCEFUL_ROOM * is_active(seat, RESOURCEFUL)


@inline
def is_simultaneous(game: Park) -> bool:
    return game.phase == GATHERING or (game.phase == SETUP and game.mode != COOP)


@inline
def kit_seen(game: Park, seat: int, observer: int) -> Kit:
    hidden = game.phase == GATHERING and seat != observer
    return game.seats[seat].shown if hidden else game.seats[seat].kit


@inline
def copy_kit(source: Kit, target: Kit) -> None:
    target.potions = source.potions
    target.extracts = source.extracts
    target.ability_state = source.ability_state
    target.ability_colour = source.ability_colour


@inline
def begin_phase(game: Park, phase: int) -> None:
    game.phase = phase
    game.turn = game.first
    for seat in range(game.players):
        game.seats[seat].acted = False


@inline
def next_to_act(game: Park) -> int:
    """The nearest seat clockwise that is still to act, or NOBODY."""
    for steps in range(1, game.players):
        seat = left_of(game, game.turn, steps)
        if not game.seats[seat].acted:
            return seat
    return NOBODY


@inline
def end_turn(game: Park) -> bool:
    """Pass the turn on, and say whether the phase is over instead."""
    game.seats[game.turn].acted = True
    seat = next_to_act(game)
    if seat != NOBODY:
        game.turn = seat
    return seat == NOBODY
