"""Any position, written as a view that leaves out all it can, with cards made for the purpose."""

from itertools import count

from potion_envs import parks_v0
from potion_envs.parks.cards import MIN_CARDS
from potion_envs.parks.state import ABILITIES
from tests.card_sets import BIOMES, ICON_DICE, animal, experiment

UNPAYABLE = "black " * 8
_numbers = count()


def card(potions=UNPAYABLE, biome="forest", points=0, extract=False):
    return animal(f"Animal {next(_numbers)}", potions, biome, points, extract)


def trial(potions=UNPAYABLE, points=3):
    return experiment(f"Trial {next(_numbers)}", potions, points)


def _fillers(number, biomes=3):
    return [card(biome=BIOMES[place % biomes]) for place in range(number)]


def seat(potions="", hand=(), extracts=0, **keys):
    """A short hand is filled with cards that nobody can pay. None keeps a slot empty."""
    return {
        "potions": potions.split(),
        "hand": [*hand, *_fillers(3 - len(hand), biomes=1)],
        "extracts": extracts,
        "completed": [card(extract=True) for _ in range(extracts)],
        "ability_used": False,
        "ability_active": False,
        "ability_colour": None,
        "acted": False,
        "urgent": [False] * 3,
        "visiting": 0,
        "gifts": 0,
        **keys,
    }


def position(*seats, mode=None, phase="heal", deck=21, biomes=3, options=(), **keys):
    """An env on the fourth day, with seat 0 first and on turn, unless `keys` say otherwise.

    Co-op also takes `critical`, pairs of an animal and its experiment, and `remedies`.
    """
    mode = mode or ("solo" if len(seats) == 1 else "base")
    critical, remedies = keys.pop("critical", ()), keys.pop("remedies", ())
    on_illegal = keys.pop("on_illegal", "raise")
    view = {"game": "potions/parks-v0", "day": 3, "first": 0, "turn": 0, "phase": phase}
    view |= {"roll": 0 if phase in ("gather", "draft") else 3, "field": _fillers(3, biomes)}
    view |= {"seats": seats, "under_deck": [], "seat": keys.get("turn", 0)}
    view |= {
        "gather": {"taken": None, "dice": keys.pop("dice", "red red blue white").split()},
        "draft": {"taken": None, "pick": 0, "pot": keys.pop("pot", "").split()},
        "refresh": {"may_clear": mode != "coop"},
    }.get(phase, {})
    view["solo"] = None
    if mode == "solo":
        view["solo"] = {"discarded": False, "replaced": False, "bottled": False}
    view |= keys
    _complete_seats(seats, mode, phase)
    cards = [*view["field"], *_fillers(deck, biomes), *remedies]
    cards += [each for pair in critical for each in pair]
    cards += [each for player in seats for each in player["hand"] + player["completed"]]
    cards = [each for each in cards if each]
    # A set has a least size, so cards that are worth nothing pad the completed piles.
    for place in range(MIN_CARDS - len(cards)):
        cards.append(card() if mode == "coop" else trial(points=0))
        seats[place % len(seats)]["completed"].append(cards[-1])
    if mode == "coop":
        view["coop"] = {
            "critical": [{"animal": sick, "experiment": remedy} for sick, remedy in critical],
            "pile_sizes": [len(range(pile, deck, 3)) for pile in range(3)],
            "experiments_used": [],
        }
    cards.sort(key=lambda each: (*BIOMES, None).index(each["biome"]))
    card_set = {"cards": cards, "dice": ICON_DICE}
    view["options"] = {"players": len(seats), "mode": mode, "cards": card_set, **dict(options)}
    return parks_v0.from_view(_by_name(view), seed=0, on_illegal=on_illegal)


def team(*seats, **keys):
    return position(*seats, mode="coop", **{"remedies": [trial() for _ in range(3)], **keys})


def _complete_seats(seats, mode, phase):
    named = {player.get("ability") for player in seats}
    spare = [ability for ability in ABILITIES if ability not in named]
    for player in seats:
        if "ability" not in player:
            player |= {"ability": spare.pop(), "ability_used": True}
        if mode != "coop" or phase != "heal":
            player["visiting"] = None
        if mode != "coop" and phase == "refresh":
            player.setdefault("held_over", [each is not None for each in player["hand"]])


def _by_name(data):
    if isinstance(data, dict) and "dice" in data and "cards" in data:
        return data
    if isinstance(data, dict):
        return data.get("name") or {key: _by_name(value) for key, value in data.items()}
    return [_by_name(item) for item in data] if isinstance(data, list | tuple) else data


def legal(env, verb):
    """What follows the first word in each of the legal moves that begin with it."""
    moves = (name.partition(" ") for name in env.view(env.agent_selection)["legal"])
    return {rest for first, _, rest in moves if first == verb}


def own(env, number=0):
    """A seat's belongings, as it sees them itself."""
    return env.view(number)["seats"][number]


def potions(env, number=0):
    return " ".join(own(env, number)["potions"])


def table(env, *keys):
    view = env.view(None)
    return tuple(view[key] for key in keys) if len(keys) > 1 else view[keys[0]]


def names(cards):
    return [each and each["name"] for each in cards]
