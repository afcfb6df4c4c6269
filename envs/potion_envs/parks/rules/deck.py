"""The deck, co-op's three piles, and the cards' way from them to the field and the hands."""

from potion_envs.engine.chance import derive, shuffle
from potion_envs.engine.compiled import inline, jit, wide
from potion_envs.engine.structs import Array
from potion_envs.parks.cards import MAX_BIOMES
from potion_envs.parks.state import (
    COOP,
    FOR_DECK,
    FOR_REMEDIES,
    NONE,
    PILE_ROOM,
    SLOTS,
    Park,
    Seat,
)


@inline
def _tally(game: Park, card: int, change: int) -> None:
    facts = game.cards[card]
    game.tally.extracts += change * facts.extract
    if facts.biome == NONE:
        game.tally.experiments += change
        game.tally.experiment_value += change * facts.points
    else:
        game.tally.animals[facts.biome] += change


@jit
def count_deck(game: Park) -> None:
    """Anyone can count what the deck holds, from the cards that are elsewhere."""
    game.tally.experiment_value = game.tally.experiments = game.tally.extracts = 0
    for biome in range(MAX_BIOMES):
        game.tally.animals[biome] = 0
    for place in range(game.deck_size):
        _tally(game, wide(game.deck[place]), 1)
    for pile in range(SLOTS):
        for place in range(game.pile_sizes[pile]):
            _tally(game, wide(game.deck[pile * PILE_ROOM + place]), 1)


@jit
def draw(game: Park) -> int:
    """Take the top card, or NONE from an empty deck."""
    if game.deck_size == 0:
        return NONE
    game.deck_size -= 1
    game.known_bottom = min(game.known_bottom, game.deck_size)
    card = wide(game.deck[game.deck_size])
    _tally(game, card, -1)
    return card


@jit
def put_under(game: Park, card: int) -> None:
    """A card goes under the deck in everyone's sight."""
    for place in range(game.deck_size, 0, -1):
        game.deck[place] = game.deck[place - 1]
    game.deck[0] = card
    game.deck_size += 1
    game.known_bottom += 1
    _tally(game, card, 1)


@jit
def refill_field(game: Park, slot: int) -> None:
    """An empty field slot gets the deck's top card; in co-op, that of its own pile."""
    if game.mode != COOP:
        game.field[slot] = draw(game)
    elif game.pile_sizes[slot] == 0:
        game.field[slot] = NONE
    else:
        game.pile_sizes[slot] -= 1
        game.field[slot] = game.deck[slot * PILE_ROOM + game.pile_sizes[slot]]
        _tally(game, wide(game.field[slot]), -1)


@inline
def empty_slot(seat: Seat) -> int:
    """A new card goes into the lowest empty slot. NONE means a full hand."""
    for slot in range(SLOTS):
        if seat.hand[slot] == NONE:
            return slot
    return NONE


@inline
def no_cards(slots: Array) -> bool:
    return slots[0] == NONE and slots[1] == NONE and slots[2] == NONE


@jit
def reshuffle_unseen(game: Park) -> None:
    """Shuffle the unseen cards, independently of their previous order."""
    _reshuffle(game.deck, wide(game.known_bottom), wide(game.deck_size), derive(game.key, FOR_DECK))
    if game.mode != COOP:
        return
    _reshuffle(game.remedies, 0, wide(game.remedy_count), derive(game.key, FOR_REMEDIES))
    size = 0
    for pile in range(SLOTS):
        for place in range(game.pile_sizes[pile]):
            game.order[size] = game.deck[pile * PILE_ROOM + place]
            size += 1
    _reshuffle(game.order, 0, size, derive(game.key, FOR_DECK))
    for pile in range(SLOTS):
        for place in range(game.pile_sizes[pile]):
            size -= 1
            game.deck[pile * PILE_ROOM + place] = game.order[size]


@jit
def _reshuffle(cards: Array, start: int, stop: int, key: int) -> None:
    # An insertion sort, as the library's would allocate.
    for place in range(start + 1, stop):
        card = cards[place]
        while place > start and cards[place - 1] > card:
            cards[place] = cards[place - 1]
            place -= 1
        cards[place] = card
    shuffle(cards, start, stop, key)
