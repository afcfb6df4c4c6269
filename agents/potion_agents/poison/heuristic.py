"""Counts cards, weighs majorities and keeps safe cards for later. Merits are in points."""

from potion_agents.poison.greedy import face_penalty
from potion_envs.engine.compiled import inline, jit
from potion_envs.poison.moves import card_in, cauldron_in
from potion_envs.poison.rules import lead, overflows
from potion_envs.poison.state import (
    COLOURLESS,
    POISON,
    POISON_PENALTY,
    VALUES,
    Match,
    card_of,
    suit_of,
    value_of,
)

# The share of a colour's uncaptured cards by which a lead may yet swing.
_SWING = 0.35
# What holding a card is likely to cost later, for each point of its value.
_HOLDING_COST = 0.25
# The cost of having no card that fits anywhere at the next turn.
_NO_SAFE_CARD = 1.0
# The worth of a point that the next players are likely to be forced to capture.
_PRESSURE = 0.1


@jit
def heuristic(game: Match, noise: int) -> int:
    best, best_merit = 0, -1e9
    for place in range(game.legal_count):
        merit = _merit(game, card_in(game.legal[place]), cauldron_in(game.legal[place]))
        if merit > best_merit:
            best, best_merit = game.legal[place], merit
    return best


@inline
def _merit(game: Match, card: int, place: int) -> float:
    cauldron = game.cauldrons[place]
    merit = _holding_cost(game, card)
    total = cauldron.total + value_of(card)
    if overflows(cauldron, card):
        merit -= _capture_cost(game, place)
        total = value_of(card)
    else:
        colour = cauldron.colour if card == POISON else suit_of(card)
        room = cauldron.limit - total
        merit += _PRESSURE * (face_penalty(cauldron) + 1) * _share_too_high(game, colour, room)
    if game.hand_sizes[game.turn] > 1 and not _keeps_safe_card(game, card, place, total):
        merit -= _NO_SAFE_CARD
    return merit


@inline
def _holding_cost(game: Match, card: int) -> float:
    """High cards force captures, which hurt less in a colour that we expect to win."""
    if card == POISON:
        return _HOLDING_COST * value_of(card) / 2  # it has three cauldrons to choose from
    return _HOLDING_COST * value_of(card) * (1 - _majority_chance(game, suit_of(card), 0))


@inline
def _capture_cost(game: Match, place: int) -> float:
    cauldron = game.cauldrons[place]
    cost = float(POISON_PENALTY * cauldron.poisons)
    if cauldron.colour != COLOURLESS:
        held, gained = game.captured[game.turn, cauldron.colour], cauldron.size - cauldron.poisons
        cost += (held + gained) * (1 - _majority_chance(game, cauldron.colour, gained))
        cost -= held * (1 - _majority_chance(game, cauldron.colour, 0))
    return cost


@jit
def _majority_chance(game: Match, colour: int, gained: int) -> float:
    """A rough chance of ending with the majority, after capturing `gained` more cards."""
    to_come = 0
    for value in range(1, VALUES + 1):
        to_come += game.unplayed[card_of(colour, value)]
    swing = _SWING * to_come + 0.5
    edge = lead(game, game.turn, colour) + gained - 0.5
    return max(0.0, min(1.0, (edge + swing / 2) / (1.5 * swing)))


@inline
def _share_too_high(game: Match, colour: int, room: int) -> float:
    """The share of a colour's unseen cards that would overflow a cauldron with so much room."""
    if colour == COLOURLESS:
        return 0.0
    unseen, too_high = 0, 0
    for value in range(1, VALUES + 1):
        card = card_of(colour, value)
        copies = game.unplayed[card] - game.hands[game.turn, card]
        unseen += copies
        too_high += copies * (value > room)
    return too_high / max(1, unseen)


@inline
def _keeps_safe_card(game: Match, played: int, place: int, total: int) -> bool:
    """Whether another of our cards still fits somewhere after this play."""
    for index in range(game.legal_count):
        card, target = card_in(game.legal[index]), cauldron_in(game.legal[index])
        filled = total if target == place else game.cauldrons[target].total
        fits = filled + value_of(card) <= game.cauldrons[target].limit
        if game.hands[game.turn, card] > (card == played) and fits:
            return True
    return False
