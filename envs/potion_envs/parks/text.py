"""A view of Parks & Potions in plain text."""

from potion_envs.game import View


def text(view: View) -> str:
    lines = [f"Parks & Potions, day {view['day'] + 1} of {view['days']}: {view['phase']}"]
    for number, seat in enumerate(view["seats"]):
        cards = ", ".join(card["name"] for card in seat["hand"] if card)
        lines.append(f"Seat {number}: {' '.join(seat['potions'])}; {cards}")
    return "\n".join(lines)
