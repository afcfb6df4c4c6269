"""The moves that would lose a challenge, found by trying them."""

from potion_envs.batch import Batch
from potion_envs.drawing.display import Choice
from potion_envs.engine.structs import View


def throwaways(batch: Batch, row: int) -> list[int]:
    """The moves that lose the challenge, provided that another keeps it."""
    lost = {move: batch.game.display.is_lost(view) for move, view in _tried(batch, row).items()}
    return [] if all(lost.values()) else [batch.moves.index(move) for move in lost if lost[move]]


def warned_choices(batch: Batch, view: View) -> list[Choice]:
    """The choices in a one-game batch, with a question before each that loses the challenge."""
    display, tried = batch.game.display, _tried(batch, 0)
    choices, title = display.choices(view), display.challenge(view)
    for place, choice in enumerate(choices):
        if (after := tried.get(choice.move)) and display.is_lost(after):
            choices[place] = choice.warning(f"loses {title}")
        elif after and after["over"] and not after["winners"]:
            choices[place] = choice.warning(f"ends the game with {title} unmet")
    return choices


def _tried(batch: Batch, row: int) -> dict[str, View]:
    """While a challenge is at stake: what the mover might see after each legal move."""
    view, display = batch.view(row), batch.game.display
    if view["over"] or not display.challenge(view) or display.is_lost(view):
        return {}
    tried = batch.copy([row] * len(view["legal"]))
    tried.redraw(0)  # so that hidden information cannot affect the result
    tried.advance([batch.moves.index(move) for move in view["legal"]])
    return {move: tried.view(place) for place, move in enumerate(view["legal"])}
