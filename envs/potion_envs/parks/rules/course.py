"""The course of a game: which phase follows which. Each phase's rules are in its own file."""

from potion_envs.engine.compiled import inline, jit
from potion_envs.engine.table import left_of
from potion_envs.parks.moves import (
    DONE,
    PAY,
    TAKE,
    VISIT,
    is_free_action,
    is_gift,
    is_payment,
)
from potion_envs.parks.potions import NO_COLOUR
from potion_envs.parks.rules.coop import (
    CRITICAL_AT_END,
    all_healed,
    critical_loss,
    finish_swap,
    give,
    list_gifts,
    list_visits,
    worsen,
)
from potion_envs.parks.rules.deck import reshuffle_unseen
from potion_envs.parks.rules.free_actions import (
    allow_colours,
    end_ability,
    list_free_actions,
    play_free_action,
)
from potion_envs.parks.rules.gathering import begin_roll, list_takes, take
from potion_envs.parks.rules.healing import begin_payment, list_completions, list_payments, pay
from potion_envs.parks.rules.refreshing import (
    begin_refresh,
    list_refreshes,
    out_of_cards,
    refresh,
    skip_full_hands,
)
from potion_envs.parks.rules.scoring import crown_winners, post_score
from potion_envs.parks.rules.set_up import lay_out, leave_to_chance, list_passes, pass_card
from potion_envs.parks.rules.solo import judge_solo
from potion_envs.parks.state import (
    COOP,
    DRAFTING,
    GATHERING,
    HEALING,
    NONE,
    PAYING,
    REFRESHING,
    ROLLS_A_DAY,
    SETUP,
    SOLO,
    SWAPPING,
    VISITING,
    Park,
    begin_phase,
    copy_kit,
    end_turn,
    is_simultaneous,
)


@jit
def start(game: Park) -> None:
    """A game begins with the shuffle and the deal."""
    leave_to_chance(game)
    lay_out(game)


@jit
def list_legal(game: Park) -> None:
    """The phase decides the moves. Free actions are open at rolls, picks, visits and healing."""
    game.legal_count = 0
    if game.over:
        return
    if game.phase == SETUP and game.mode != COOP:
        list_passes(game)
    elif game.phase in (SETUP, REFRESHING):
        list_refreshes(game)
    elif game.phase == PAYING:
        list_payments(game)
    elif game.phase == SWAPPING:
        allow_colours(game, TAKE, game.seats[game.target_seat].kit.potions)
    else:
        list_free_actions(game)
        if game.phase == VISITING:
            list_visits(game)
        elif game.phase == HEALING:
            list_completions(game)
            if game.mode == COOP:
                list_gifts(game)
        else:
            list_takes(game)


@jit
def play(game: Park, move: int) -> None:
    """A day is three rolls or drafts, healing and the refresh. Co-op visits before healing."""
    if is_free_action(move):
        play_free_action(game, move)
        if game.phase != GATHERING:
            post_score(game, game.turn)
    elif game.phase in (GATHERING, DRAFTING):
        if take(game, move):
            _end_roll(game)
    elif game.phase == SETUP:
        if refresh(game, move) if game.mode == COOP else pass_card(game, move):
            begin_roll(game)
    elif game.phase == VISITING:
        game.seats[game.turn].visiting = move - VISIT
        if end_turn(game):
            begin_phase(game, HEALING)
    elif game.phase == SWAPPING:
        finish_swap(game, move - TAKE)
    elif game.phase == REFRESHING:
        _after_refreshing(game, refresh(game, move))
    else:
        _heal(game, move)


@inline
def _end_roll(game: Park) -> None:
    """Everyone's takes and points are shown. After the day's third roll, healing begins."""
    for seat in range(game.players):
        post_score(game, seat)
    game.roll += 1
    if game.roll < ROLLS_A_DAY:
        begin_roll(game)
    else:
        begin_phase(game, VISITING if game.mode == COOP else HEALING)


@inline
def _heal(game: Park, move: int) -> None:
    """A healer completes cards or gives, until `done`. Co-op is won with the last animal."""
    if move == DONE:
        if end_turn(game):
            _end_healing(game)
    elif is_gift(move):
        give(game, move)
    else:
        if is_payment(move):
            pay(game, move - PAY)
        else:
            begin_payment(game, move)
        post_score(game, game.turn)
        if game.mode == COOP and all_healed(game):
            finish(game)


@inline
def _end_healing(game: Park) -> None:
    """Abilities lapse and co-op's animals worsen. The last day has no refresh."""
    for seat in range(game.players):
        end_ability(game.seats[seat].kit)
        game.seats[seat].visiting = NONE
        game.seats[seat].gifts = 0
    last_day = game.day + 1 == game.days
    if game.mode == COOP:
        worsen(game)
        game.loss = critical_loss(game)
        if game.loss == NONE and last_day and game.critical_count > 0:
            game.loss = CRITICAL_AT_END
    if last_day or game.loss != NONE:
        finish(game)
    else:
        begin_refresh(game)
        _after_refreshing(game, game.mode == COOP and skip_full_hands(game))


@jit
def _after_refreshing(game: Park, phase_over: bool) -> None:
    """The badge moves left and a day begins; but a player who can get no card ends the game."""
    if phase_over:
        game.first = left_of(game, game.first, 1)
        game.day += 1
        game.roll = 0
        begin_roll(game)
    elif out_of_cards(game):
        finish(game)


@jit
def finish(game: Park) -> None:
    """Solo is judged by its goal, co-op is won unless it was lost, and rivals compare points."""
    game.over = True
    if game.mode == SOLO:
        judge_solo(game)
    elif game.mode == COOP:
        for seat in range(game.players):
            game.won[seat] = game.scores[seat] = game.loss == NONE
    else:
        crown_winners(game)


@jit
def redraw(game: Park, seat: int) -> None:
    """Determinize for a seat. Rivals' secret choices are undone, so they choose again."""
    game.script_length = 0
    reshuffle_unseen(game)
    if not is_simultaneous(game):
        return
    if seat != game.turn:
        game.taken = NO_COLOUR
    for other in range(game.players):
        if other != seat:
            game.seats[other].acted = False
            game.seats[other].passing = NONE
            if game.phase == GATHERING:
                copy_kit(game.seats[other].shown, game.seats[other].kit)
