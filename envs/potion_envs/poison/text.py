"""A view of Poison in plain text."""

from potion_envs.drawing.display import Names, counted, seat_label
from potion_envs.engine.structs import View
from potion_envs.poison.words import hand_title, is_immune, signed, status


def text(view: View, names: Names = None) -> str:
    lines = [f"Poison, round {view['round'] + 1} of {view['rounds']}. {status(view)}.", ""]
    for place, cauldron in enumerate(view["cauldrons"]):
        colour = signed(cauldron["colour"] or "no colour")
        cards = ", ".join(map(signed, cauldron["cards"])) or "empty"
        level = f"{cauldron['total']:2} of {view['limit']}"
        lines.append(f"Cauldron {place}  {colour:9}  {level}  {cards}")
    lines.append("")
    for seat in range(len(view["scores"])):
        lines += _seat(view, seat, names)
    if view["hand"]:
        lines += ["", f"{hand_title(view)}: {', '.join(map(signed, view['hand']))}"]
    return "\n".join(lines)


def _seat(view: View, seat: int, names: Names) -> list[str]:
    piles = view["captured"]
    captured = [
        f"{count} {signed(suit)}" + " (most)" * is_immune(piles, seat, suit)
        for suit, count in piles[seat].items()
        if count
    ]
    facts = f"score {view['scores'][seat]}, {counted(view['hand_sizes'][seat], 'card')} in hand"
    facts += ", dealer" * (seat == view["dealer"])
    return [
        f"{'>' if seat == view['turn'] else ' '} {seat_label(view, seat, names)}: {facts}",
        f"    Captured: {', '.join(captured) or 'nothing'}",
    ]
