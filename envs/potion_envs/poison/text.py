"""A view of Poison in plain text."""

from potion_envs.game import View


def text(view: View) -> str:
    lines = [f"Poison, round {view['round'] + 1} of {view['rounds']}"]
    for place, cauldron in enumerate(view["cauldrons"]):
        cards = ", ".join(cauldron["cards"]) or "empty"
        lines.append(f"Cauldron {place}: total {cauldron['total']} ({cards})")
    for seat, pile in enumerate(view["captured"]):
        captured = ", ".join(f"{count} {suit}" for suit, count in pile.items())
        lines.append(f"Seat {seat}: score {view['scores'][seat]}, captured {captured}")
    if view["hand"]:
        lines.append(f"Hand of seat {view['seat']}: {', '.join(view['hand'])}")
    return "\n".join(lines)
