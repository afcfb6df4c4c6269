"""What a seat knows of a match, as numbers. Seats count from the observer."""

from typing import Annotated, Protocol

import numpy as np

from potion_envs.engine.compiled import inline, unaliased
from potion_envs.engine.structs import Array
from potion_envs.engine.table import MAX_SEATS, left_of, steps_to
from potion_envs.layout import Field, Layout
from potion_envs.poison.rules import lead, overflows
from potion_envs.poison.state import (
    BRIM,
    CAULDRONS,
    CLASSIC,
    COLOUR_CARDS,
    COLOURLESS,
    COLOURS,
    MAX_HAND,
    MAX_PENALTY,
    MAX_ROUNDS,
    POISON,
    SUITS,
    VALUES,
    Match,
    card_of,
)

# Counts are scaled so that the differences that matter in play are near 1.
PER_COPY = 1 / 2
PER_CARD = 1 / 4
PER_POINT = 1 / 16
_MOST_CARDS = COLOUR_CARDS * PER_CARD
_MAX_GAP = 3.0
_WIDEST_GAP = round(_MAX_GAP / PER_POINT)  # in points
# Exact in float32, in which the processor converts many counts at once.
_COPY, _CARD, _POINT = np.float32(PER_COPY), np.float32(PER_CARD), np.float32(PER_POINT)
_LEVELS = (np.arange(BRIM + 1) / BRIM).astype(np.float32)
_FILLED_TO = np.tri(BRIM + 1, BRIM, -1, np.float32)

_BY_CARD = (COLOURS, VALUES)
_BY_COLOUR = (COLOURS,)
_BY_CAULDRON = (CAULDRONS,)
_BY_SEAT = (MAX_SEATS,)


class Observation(Protocol):
    hand: Annotated[Array, Field(_BY_CARD, "own cards by colour and value, / 2", high=1.5)]
    hand_poison: Annotated[float, Field((), "own poison cards, / 4", high=2)]
    unseen: Annotated[Array, Field(_BY_CARD, "cards not yet seen this round, / 2", high=1.5)]
    unseen_poison: Annotated[float, Field((), "poison cards not yet seen, / 4", high=2)]
    captured: Annotated[
        Array, Field((MAX_SEATS, SUITS), "cards by seat and suit, / 4", high=_MOST_CARDS)
    ]
    lead: Annotated[
        Array,
        Field(_BY_COLOUR, "own captures less the best rival's, / 4", -_MOST_CARDS, _MOST_CARDS),
    ]
    colour_placed: Annotated[Array, Field(_BY_COLOUR, "1 if the colour has a cauldron")]
    colour_total: Annotated[
        Array, Field((COLOURS, BRIM), "1 for each point in the colour's cauldron")
    ]
    colour_cards: Annotated[
        Array, Field((COLOURS, 2), "coloured and poison cards in that cauldron, / 4", high=2)
    ]
    cauldron_colour: Annotated[Array, Field((CAULDRONS, COLOURS), "one-hot, or none")]
    cauldron_total: Annotated[Array, Field(_BY_CAULDRON, "total, / 13")]
    cauldron_cards: Annotated[
        Array, Field((CAULDRONS, 2), "coloured and poison cards, / 4", high=2)
    ]
    cauldron_full: Annotated[Array, Field(_BY_CAULDRON, "1 if poison would overflow it")]
    cauldron_lead: Annotated[
        Array, Field(_BY_CAULDRON, "`lead` in the cauldron's colour", -_MOST_CARDS, _MOST_CARDS)
    ]
    cauldron_hand: Annotated[
        Array, Field((CAULDRONS, VALUES), "`hand` in the cauldron's colour", high=1.5)
    ]
    seated: Annotated[Array, Field(_BY_SEAT, "1 if the seat is in use")]
    turn: Annotated[Array, Field(_BY_SEAT, "one-hot; none after the end")]
    dealer: Annotated[Array, Field(_BY_SEAT, "one-hot")]
    hand_sizes: Annotated[Array, Field(_BY_SEAT, "cards in hand, / 16", high=MAX_HAND * PER_POINT)]
    scores: Annotated[Array, Field(_BY_SEAT, "running score, / (58 x the match's rounds)", -1, 0)]
    score_gaps: Annotated[
        Array, Field(_BY_SEAT, "score less the observer's, / 16, clipped", -_MAX_GAP, _MAX_GAP)
    ]
    rounds: Annotated[float, Field((), "the match's rounds, / 60")]
    lateness: Annotated[float, Field((), "1 / the rounds to finish, this one included")]
    classic: Annotated[float, Field((), "1 in the classic edition")]


LAYOUT = Layout(Observation)


@unaliased
def observe(game: Match, seat: int, out: Observation) -> None:
    _observe_cards(game, seat, out)
    for place in range(CAULDRONS):
        _observe_cauldron(game, place, out)
    for steps in range(game.players):
        _observe_seat(game, seat, steps, out)
    if not game.over:
        out.turn[steps_to(game, seat, game.turn)] = 1
    out.dealer[steps_to(game, seat, game.dealer)] = 1
    out.rounds = game.rounds / MAX_ROUNDS
    out.lateness = 1 / (game.rounds - game.round)
    out.classic = game.edition == CLASSIC


@inline
def _observe_cards(game: Match, seat: int, out: Observation) -> None:
    hand = game.hands[seat]
    for colour in range(COLOURS):
        out.lead[colour] = lead(game, seat, colour) * PER_CARD
        for rank in range(VALUES):
            card = card_of(colour, rank + 1)
            out.hand[colour, rank] = hand[card] * _COPY
            out.unseen[colour, rank] = np.int8(game.unplayed[card] - hand[card]) * _COPY
    out.hand_poison = hand[POISON] * _CARD
    out.unseen_poison = (game.unplayed[POISON] - hand[POISON]) * PER_CARD


@inline
def _observe_cauldron(game: Match, place: int, out: Observation) -> None:
    cauldron = game.cauldrons[place]
    coloured, poisons = np.int8(cauldron.size - cauldron.poisons) * _CARD, cauldron.poisons * _CARD
    # What a lower limit takes away counts as filled, so the room left always reads the same.
    level = cauldron.total + BRIM - cauldron.limit
    out.cauldron_total[place] = _LEVELS[level]
    out.cauldron_cards[place, 0] = coloured
    out.cauldron_cards[place, 1] = poisons
    out.cauldron_full[place] = overflows(cauldron, POISON)
    colour = cauldron.colour
    if colour == COLOURLESS:
        return
    out.cauldron_colour[place, colour] = 1
    out.cauldron_lead[place] = out.lead[colour]
    for rank in range(VALUES):
        out.cauldron_hand[place, rank] = out.hand[colour, rank]
    out.colour_placed[colour] = 1
    out.colour_cards[colour, 0] = coloured
    out.colour_cards[colour, 1] = poisons
    filled = _FILLED_TO[level]
    for point in range(BRIM):
        out.colour_total[colour, point] = filled[point]


@inline
def _observe_seat(game: Match, observer: int, steps: int, out: Observation) -> None:
    seat = left_of(game, observer, steps)
    out.seated[steps] = 1
    out.hand_sizes[steps] = game.hand_sizes[seat] * _POINT
    for suit in range(SUITS):
        out.captured[steps, suit] = game.captured[seat, suit] * _CARD
    out.scores[steps] = np.float32(game.scores[seat]) / np.float32(MAX_PENALTY * game.rounds)
    gap = game.scores[seat] - game.scores[observer]
    out.score_gaps[steps] = np.int8(max(-_WIDEST_GAP, min(_WIDEST_GAP, gap))) * _POINT
