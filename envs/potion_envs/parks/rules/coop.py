"""What co-op adds: visits, gifts, and animals that grow worse."""

from potion_envs.engine.compiled import inline, jit
from potion_envs.engine.table import allow, allow_if, left_of
from potion_envs.parks.moves import GIVE, GIVE_EXTRACT, VISIT, is_extract_gift
from potion_envs.parks.potions import COLOUR_COUNT, one
from potion_envs.parks.rules.deck import no_cards
from potion_envs.parks.rules.free_actions import allow_colours, room
from potion_envs.parks.state import HEALING, MAX_GIFTS, NONE, SLOTS, SWAPPING, Park

LOSSES = ("two-in-one-biome", "one-in-every-biome", "no-experiment", "critical-at-end")
TWO_IN_ONE_BIOME, ONE_IN_EVERY_BIOME, NO_EXPERIMENT, CRITICAL_AT_END = range(4)


@inline
def list_visits(game: Park) -> None:
    """Before healing, each player visits any one biome."""
    for biome in range(game.biomes):
        allow(game, VISIT + biome)


@jit
def list_gifts(game: Park) -> None:
    """Players in the same biome may give potions and extracts, six gifts a giver a day."""
    giver = game.seats[game.turn]
    if giver.gifts >= MAX_GIFTS:
        return
    for steps in range(1, game.players):
        if game.seats[left_of(game, game.turn, steps)].visiting == giver.visiting:
            allow_colours(game, GIVE + COLOUR_COUNT * (steps - 1), giver.kit.potions)
            allow_if(game, GIVE_EXTRACT + steps - 1, giver.kit.extracts > 0)


@jit
def give(game: Park, move: int) -> None:
    """A gift earns its receiver another turn. A potion for a full inventory begins a swap."""
    is_extract = is_extract_gift(move)
    neighbour = move - GIVE_EXTRACT if is_extract else (move - GIVE) // COLOUR_COUNT
    game.target_seat = left_of(game, game.turn, neighbour + 1)
    giver, receiver = game.seats[game.turn], game.seats[game.target_seat]
    giver.gifts += 1
    receiver.acted = False
    if is_extract:
        giver.kit.extracts -= 1
        receiver.kit.extracts += 1
        return
    game.gift = (move - GIVE) % COLOUR_COUNT
    giver.kit.potions -= one(game.gift)
    if room(receiver) > 0:
        receiver.kit.potions += one(game.gift)
    else:
        game.phase = SWAPPING


@inline
def finish_swap(game: Park, colour: int) -> None:
    """The giver takes back one of the potions that the receiver held before."""
    game.seats[game.target_seat].kit.potions += one(game.gift) - one(colour)
    game.seats[game.turn].kit.potions += one(colour)
    game.phase = HEALING


@jit
def all_healed(game: Park) -> bool:
    """No animal is left in a hand, in the CRITICAL row or in the piles."""
    for seat in range(game.players):
        if not no_cards(game.seats[seat].hand):
            return False
    return game.critical_count == 0 and no_cards(game.field)


@jit
def worsen(game: Park) -> None:
    """URGENT animals turn CRITICAL, and SICK ones URGENT."""
    for steps in range(game.players):
        owner = game.seats[left_of(game, game.first, steps)]
        for slot in range(SLOTS):
            if owner.urgent[slot]:
                _turn_critical(game, owner.hand[slot])
                owner.hand[slot] = NONE
            owner.urgent[slot] = owner.hand[slot] != NONE


@inline
def _turn_critical(game: Park, animal: int) -> None:
    """A CRITICAL animal gets the next experiment as its remedy, if one is left."""
    game.critical[game.critical_count] = animal
    game.critical_remedy[game.critical_count] = NONE
    if game.remedy_count > 0:
        game.remedy_count -= 1
        game.critical_remedy[game.critical_count] = game.remedies[game.remedy_count]
    game.critical_count += 1


@jit
def critical_loss(game: Park) -> int:
    """The reason for a loss, or NONE: two CRITICAL in a biome, one in each, or no remedy."""
    for place in range(game.critical_count):
        for earlier in range(place):
            if game.cards[game.critical[place]].biome == game.cards[game.critical[earlier]].biome:
                return TWO_IN_ONE_BIOME
    if game.critical_count == game.biomes:
        return ONE_IN_EVERY_BIOME
    if game.critical_count > 0 and game.critical_remedy[game.critical_count - 1] == NONE:
        return NO_EXPERIMENT
    return NONE
