"""Where new potions come from: an endless supply with dice, and the bag when drafting."""

from potion_envs.compiled import inline
from potion_envs.parks.potions import ONE_OF_EACH, total
from potion_envs.parks.state import DRAFT, TOKENS_A_COLOUR, Park, Seat, limit_of


@inline
def supply(game: Park) -> int:
    bag = TOKENS_A_COLOUR * ONE_OF_EACH
    if game.mode == DRAFT:
        bag -= game.pot
        for seat in range(game.players):
            bag -= game.seats[seat].kit.potions
    return bag


@inline
def room(seat: Seat) -> int:
    return limit_of(seat) - total(seat.kit.potions)
