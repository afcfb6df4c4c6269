"""Gathering potions: everyone at once from the dice, or in turn from a drafting pot."""

from potion_envs.engine.chance import below, derive
from potion_envs.engine.compiled import inline, jit, wide
from potion_envs.engine.table import allow, left_of
from potion_envs.parks.cards import DICE, FACES
from potion_envs.parks.moves import DONE, TAKE
from potion_envs.parks.potions import COLOUR_COUNT, NO_COLOUR, count, covered_by, one
from potion_envs.parks.rules.free_actions import allow_colours, end_ability, room, supply
from potion_envs.parks.state import (
    CONJURER,
    DRAFT,
    DRAFTING,
    GATHERING,
    ROLLS_A_DAY,
    TAKES_A_ROLL,
    TOKENS_A_COLOUR,
    Park,
    begin_phase,
    copy_kit,
    end_turn,
    is_active,
)


@jit
def begin_roll(game: Park) -> None:
    """Four dice are rolled for everyone to share; in drafting, the pot is filled instead."""
    number = game.day * ROLLS_A_DAY + game.roll
    if game.mode == DRAFT:
        begin_phase(game, DRAFTING)
        _fill_pot(game, number)
        return
    begin_phase(game, GATHERING)
    for seat in range(game.players):
        copy_kit(game.seats[seat].kit, game.seats[seat].shown)
    for die in range(DICE):
        if number < game.script_length:
            game.dice[die] = game.script[number, die]
        else:
            game.dice[die] = game.faces[die, below(derive(derive(game.key, number), die), FACES)]


@inline
def _fill_pot(game: Park, number: int) -> None:
    """The pot gets two potions for each player, drawn from the bag."""
    key, attempt = derive(game.key, number), 0
    for place in range(TAKES_A_ROLL * game.players):
        if number < game.script_length:
            colour = wide(game.script[number, place])
            if count(supply(game), colour) == 0:
                game.script_failed = True
                return
        else:
            # Draw from all the tokens until one is in the bag: then the pot depends little on play.
            while True:
                token = below(derive(key, attempt), COLOUR_COUNT * TOKENS_A_COLOUR)
                colour, attempt = token // TOKENS_A_COLOUR, attempt + 1
                if token % TOKENS_A_COLOUR < count(supply(game), colour):
                    break
        game.pot += one(colour)


@jit
def on_dice(game: Park, taken: int) -> int:
    """A die gives a player one potion at most: the colours on those that `taken` leaves free."""
    colours = 0
    for die in range(DICE):
        free = taken == NO_COLOUR
        for other in range(DICE):
            free |= other != die and count(covered_by(wide(game.dice[other])), max(taken, 0)) > 0
        if free:
            colours |= covered_by(wide(game.dice[die]))
    return colours


@inline
def on_offer(game: Park, seat: int, taken: int) -> int:
    """A player takes from the dice or the pot; a conjurer, any colour in the supply."""
    if is_active(game.seats[seat], CONJURER):
        return supply(game)
    return game.pot if game.mode == DRAFT else on_dice(game, taken)


@inline
def list_takes(game: Park) -> None:
    """Taking a potion needs a free slot, and a player may always stop."""
    if room(game.seats[game.turn]) > 0:
        allow_colours(game, TAKE, on_offer(game, game.turn, game.taken))
    allow(game, DONE)


@jit
def take(game: Park, move: int) -> bool:
    """A turn is up to two potions from a roll, or one pick. Say whether the roll is over."""
    seat = game.seats[game.turn]
    conjuring = is_active(seat, CONJURER)
    if move != DONE:
        seat.kit.potions += one(move - TAKE)
        if game.mode == DRAFT and not conjuring:
            game.pot -= one(move - TAKE)
        elif game.taken == NO_COLOUR:
            game.taken = move - TAKE
            return False
    game.taken = NO_COLOUR
    if conjuring:
        end_ability(seat.kit)
    if game.mode != DRAFT:
        return end_turn(game)
    seat.acted = conjuring
    return _end_pick(game)


@inline
def picker(game: Park, pick: int) -> int:
    """Picks go round from the first player, and then back."""
    return left_of(game, game.first, min(pick, TAKES_A_ROLL * game.players - 1 - pick))


@inline
def _end_pick(game: Park) -> bool:
    """Whoever conjured has no second pick, and what is left in the pot goes back in the bag."""
    for pick in range(game.pick + 1, TAKES_A_ROLL * game.players):
        if not game.seats[picker(game, pick)].acted:
            game.pick, game.turn = pick, picker(game, pick)
            return False
    game.pick = game.pot = 0
    return True
