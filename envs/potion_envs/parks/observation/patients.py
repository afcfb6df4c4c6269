"""Co-op's animals in play. They are numbered by owner and slot, and the CRITICAL ones follow."""

from potion_envs.engine.compiled import jit, wide
from potion_envs.parks.state import NONE, SLOTS, Park


@jit
def patient_count(game: Park) -> int:
    """Empty slots are counted too."""
    return SLOTS * game.players + game.critical_count


@jit
def is_critical(game: Park, patient: int) -> bool:
    return patient >= SLOTS * game.players


@jit
def animal_of(game: Park, patient: int) -> int:
    if is_critical(game, patient):
        return wide(game.critical[patient - SLOTS * game.players])
    return wide(game.seats[patient // SLOTS].hand[patient % SLOTS])


@jit
def card_to_pay(game: Park, patient: int) -> int:
    if is_critical(game, patient):
        return wide(game.critical_remedy[patient - SLOTS * game.players])
    return animal_of(game, patient)


@jit
def is_pressing(game: Park, patient: int) -> bool:
    """URGENT or CRITICAL."""
    return is_critical(game, patient) or game.seats[patient // SLOTS].urgent[patient % SLOTS] != 0


@jit
def within_reach(game: Park, patient: int, biome: int) -> bool:
    card = card_to_pay(game, patient)
    return card != NONE and (is_critical(game, patient) or game.cards[card].biome == biome)
