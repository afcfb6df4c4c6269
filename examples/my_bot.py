"""A Poison bot to copy: potions eval poison examples/my_bot.py"""


def choose(view):
    """Take as few cards as possible, and among equal moves play the highest card."""

    def cost(move):  # a move is "red 5 in 0" or "poison in 2"
        card, place = move.split(" in ")
        cauldron = view["cauldrons"][int(place)]
        value = 4 if card == "poison" else int(card[-1])
        return len(cauldron["cards"]) * (cauldron["total"] + value > view["limit"]), -value

    return min(view["legal"], key=cost)
