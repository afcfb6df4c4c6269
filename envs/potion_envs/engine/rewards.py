"""The three rewards, and what a forfeit pays."""

from potion_envs.engine.compiled import inline
from potion_envs.engine.structs import Array
from potion_envs.engine.table import MAX_SEATS, BaseState

REWARDS = ("score", "margin", "win")
SCORE, MARGIN, WIN = range(3)


@inline
def win_share(game: BaseState, seat: int) -> float:
    """Rivals share one win; a team's win is each member's."""
    if not game.won[seat]:
        return 0.0
    winners = 0
    for other in range(game.players):
        winners += game.won[other]
    return 1.0 / winners if game.has_opponents else 1.0


@inline
def _return_at(game: BaseState, scores: Array, seat: int, reward: int) -> float:
    """A seat's total reward so far, at these scores."""
    if reward == WIN:
        return 0.0
    if reward == SCORE or not game.has_opponents:
        return float(scores[seat])
    others = -scores[seat]
    for other in range(game.players):
        others += scores[other]
    return scores[seat] - others / (game.players - 1)


@inline
def _scores_changed(game: BaseState) -> bool:
    changed = False
    for seat in range(MAX_SEATS):
        changed |= game.scores[seat] != game.rewarded[seat]
    return changed


@inline
def pay(game: BaseState, reward: int, forfeit_return: float, paid: Array) -> bool:
    """Write what the last move earned each seat over the zeros in `paid`, if anything changed."""
    if not game.over and not _scores_changed(game):
        return False
    for seat in range(game.players):
        if seat == game.forfeited:
            total = forfeit_return
        elif reward == WIN:
            total = win_share(game, seat)
        else:
            total = _return_at(game, game.scores, seat, reward)
        paid[seat] = total - _return_at(game, game.rewarded, seat, reward)
    for seat in range(game.players):
        game.rewarded[seat] = game.scores[seat]
    return True


@inline
def forfeit(game: BaseState) -> None:
    """End the game as a loss for the seat on turn, and for its team if it has one."""
    game.over = True
    game.forfeited = game.turn
    for seat in range(game.players):
        game.won[seat] = game.has_opponents and seat != game.turn
