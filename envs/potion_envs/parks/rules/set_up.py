"""Setting up: the shuffle, the deal, and the card that each player passes on."""

from potion_envs.engine.chance import below, derive, shuffle
from potion_envs.engine.compiled import inline, jit, wide
from potion_envs.engine.table import NOBODY, allow, left_of
from potion_envs.parks.cards import MAX_BIOMES
from potion_envs.parks.moves import PASS, SWAP
from potion_envs.parks.potions import NO_COLOUR
from potion_envs.parks.rules.deck import count_deck, draw, refill_field
from potion_envs.parks.state import (
    ABILITY_COUNT,
    COOP,
    FOR_ABILITIES,
    FOR_DECK,
    FOR_FIRST,
    NONE,
    PILE_ROOM,
    READY,
    REMEDY_POINTS,
    SETUP,
    SLOTS,
    SOLO,
    Park,
    Seat,
    begin_phase,
    end_turn,
)


@jit
def leave_to_chance(game: Park) -> None:
    """Draw the first player, the abilities and the order of the cards."""
    game.first = below(derive(game.key, FOR_FIRST), game.players)
    _shuffle_order(game, ABILITY_COUNT, derive(game.key, FOR_ABILITIES))
    for seat in range(game.players):
        game.seats[seat].ability = game.order[seat] if game.has_abilities else NONE
    _shuffle_order(game, wide(game.card_count), derive(game.key, FOR_DECK))


@inline
def _shuffle_order(game: Park, size: int, key: int) -> None:
    for place in range(size):
        game.order[place] = place
    shuffle(game.order, 0, size, key)


@jit
def lay_out(game: Park) -> None:
    """Each seat in turn is dealt three cards, and then the field is. Co-op deals only the field."""
    _clear_table(game)
    if game.mode == COOP:
        _stack_piles(game)
        _stack_remedies(game)
    else:
        game.deck_size = game.card_count
        for place in range(game.card_count):
            game.deck[place] = game.order[game.card_count - 1 - place]
    count_deck(game)
    for seat in range(game.players):
        _clear_seat(game.seats[seat])
        for slot in range(SLOTS):
            # Co-op has no deck to draw from: its players choose their first cards.
            game.seats[seat].hand[slot] = draw(game)
    for slot in range(SLOTS):
        refill_field(game, slot)
    begin_phase(game, SETUP)


@inline
def _clear_table(game: Park) -> None:
    """Day one begins with nothing completed, discarded or known of the deck."""
    game.day = game.roll = game.pick = game.pot = game.paid = 0
    game.deck_size = game.known_bottom = game.critical_count = game.challenges_met = 0
    game.discarded = game.replaced = game.bottled = game.may_clear = False
    game.taken = NO_COLOUR
    game.loss = NONE
    for card in range(game.card_count):
        game.completed_by[card] = NOBODY


@inline
def _clear_seat(seat: Seat) -> None:
    """A player begins with no potions, extracts or points, and an unused ability."""
    seat.kit.potions = seat.kit.extracts = 0
    seat.kit.ability_state = READY
    seat.kit.ability_colour = NO_COLOUR
    seat.animal_points = seat.experiment_value = seat.gifts = 0
    seat.passing = seat.visiting = NONE
    for slot in range(SLOTS):
        seat.held_over[slot] = seat.urgent[slot] = False
    for biome in range(MAX_BIOMES):
        seat.animals[biome] = 0


@inline
def _stack_piles(game: Park) -> None:
    """The animals are cut into thirds, and earlier piles take any extra card."""
    animals = 0
    for card in range(game.card_count):
        animals += game.cards[card].biome != NONE
    source = 0
    for pile in range(SLOTS):
        game.pile_sizes[pile] = (animals + SLOTS - 1 - pile) // SLOTS
        for place in range(game.pile_sizes[pile] - 1, -1, -1):
            while game.cards[game.order[source]].biome == NONE:
                source += 1
            game.deck[pile * PILE_ROOM + place] = game.order[source]
            source += 1


@inline
def _stack_remedies(game: Park) -> None:
    """Co-op keeps the 3-point experiments, in their shuffled order, for rescues."""
    game.remedy_count = 0
    for place in range(game.card_count - 1, -1, -1):
        card = game.cards[game.order[place]]
        if card.biome == NONE and card.points == REMEDY_POINTS:
            game.remedies[game.remedy_count] = game.order[place]
            game.remedy_count += 1


@inline
def list_passes(game: Park) -> None:
    """Each player must pass one card. In solo, one card must be swapped with the field."""
    first, choices = (SWAP, SLOTS * SLOTS) if game.mode == SOLO else (PASS, SLOTS)
    for choice in range(choices):
        allow(game, first + choice)


@jit
def pass_card(game: Park, move: int) -> bool:
    """The chosen cards all move left at once. Say whether everyone has now chosen."""
    seat = game.seats[game.turn]
    if game.mode == SOLO:
        own, other = divmod(move - SWAP, SLOTS)
        seat.hand[own], game.field[other] = game.field[other], seat.hand[own]
        return True
    seat.passing = move - PASS
    if not end_turn(game):
        return False
    travelling = game.seats[0].hand[game.seats[0].passing]
    for steps in range(1, game.players + 1):
        receiver = game.seats[left_of(game, 0, steps)]
        receiver.hand[receiver.passing], travelling = travelling, receiver.hand[receiver.passing]
        receiver.passing = NONE
    return True
