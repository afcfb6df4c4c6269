"""Points, and who wins by them."""

from potion_envs.engine.compiled import inline, jit
from potion_envs.parks.cards import MAX_BIOMES, MAX_CARDS
from potion_envs.parks.potions import total
from potion_envs.parks.state import COOP, NONE, CardFacts, Park, Seat

BIOME_BONUS = 2


@inline
def set_bonus(game: Park, seat: Seat) -> int:
    """In each biome, every animal after the first is worth a point."""
    bonus = 0
    for biome in range(min(game.biomes, MAX_BIOMES)):
        bonus += max(0, seat.animals[biome] - 1)
    return bonus


@inline
def fewest_animals(game: Park, seat: Seat, extra_in: int) -> int:
    """The animals in the seat's weakest biome, with one more in a biome or in NONE."""
    fewest = MAX_CARDS
    # A loop of fixed length is unrolled. One of unknown length is vectorised, at great cost.
    for biome in range(MAX_BIOMES):
        if biome < game.biomes:
            fewest = min(fewest, seat.animals[biome] + (extra_in == biome))
    return fewest


@jit
def points(game: Park, seat: Seat) -> int:
    """Animals, biome sets, 2 for each animal of the weakest biome, experiments times extracts."""
    bonuses = set_bonus(game, seat) + BIOME_BONUS * fewest_animals(game, seat, NONE)
    return seat.animal_points + bonuses + seat.experiment_value * seat.kit.extracts


@jit
def gain_from(game: Park, seat: Seat, card: CardFacts) -> int:
    """What completing a card would add to a seat's points now."""
    if card.biome == NONE:
        return card.points * seat.kit.extracts
    new_set = True  # if this biome alone has the fewest animals
    for biome in range(MAX_BIOMES):
        ahead = seat.animals[biome] > seat.animals[card.biome]
        new_set &= ahead | (biome == card.biome) | (biome >= game.biomes)
    bonuses = (seat.animals[card.biome] > 0) + BIOME_BONUS * new_set
    return card.points + bonuses + card.extract * seat.experiment_value


@inline
def post_score(game: Park, seat: int) -> None:
    """Everyone may know a player's points. Co-op has none."""
    if game.mode != COOP:
        game.scores[seat] = points(game, game.seats[seat])


@jit
def crown_winners(game: Park) -> None:
    """The best standing wins, and equals share the win."""
    best = _standing(game, 0)
    for seat in range(1, game.players):
        if _standing(game, seat) > best:
            best = _standing(game, seat)
    for seat in range(game.players):
        game.won[seat] = _standing(game, seat) == best


@inline
def _standing(game: Park, seat: int) -> tuple[int, int, int]:
    """Points decide; then extracts; then potions."""
    kit = game.seats[seat].kit
    return game.scores[seat], kit.extracts, total(kit.potions)
