"""The solo challenges in plain words: what each needs, and how far along a game is."""

from collections.abc import Sequence
from typing import NamedTuple

from potion_envs.drawing.display import in_a_row
from potion_envs.engine.structs import View
from potion_envs.parks.rules import solo
from potion_envs.parks.state import SLOTS

# As the rulebook has them.
TITLES = {name: name.replace("-", " ").title() for name in solo.CHALLENGES} | {
    "natures-ally": "Nature's Ally",
    "back-to-basics": "Back to Basics",
}
_LEVELS = {"easy": solo.EASY_POINTS, "normal": solo.NORMAL_POINTS, "hard": solo.HARD_POINTS}
_PER_LEVEL = 3
_LAST = solo.CHALLENGES[-1]
_RENEWAL = "card replaced or field cleared"


class Condition(NamedTuple):
    words: str
    met: bool  # if the game ended now
    lost: bool = False  # whatever happens from now on
    ways: Sequence[str] = ()  # to meet it, if there are several


def conditions(view: View) -> list[Condition]:
    """The conditions of the game's challenge, or of an ordinary solo win."""
    challenge = view["options"]["challenge"]
    if challenge is None:
        return [_count(view["scores"][0], solo.EASY_POINTS, "points")]
    if challenge == _LAST:
        return [_one_of_level(view, level) for level in range(len(_LEVELS))]
    return _of_challenge(view, solo.CHALLENGES.index(challenge))


def is_lost(view: View) -> bool:
    return bool(view["solo"]) and not view["over"] and any(each.lost for each in conditions(view))


def standing(view: View) -> str:
    """Whether the challenge can still be met, to stand before its conditions."""
    title = TITLES.get(view["options"]["challenge"], "The solo game")
    if view["over"]:
        return f"{title} is {'won' if view['winners'] else 'not won'}"
    return f"{title} is lost" if is_lost(view) else f"{title} needs"


def progress(view: View, brief: bool = False) -> str:
    if brief or view["options"]["challenge"] != _LAST:
        return f"{standing(view)}: {', '.join(each.words for each in conditions(view))}."
    lines = ["\n        · ".join([each.words, *each.ways]) for each in conditions(view)]
    return "\n    ".join([f"{standing(view)}:", *lines])


def result(view: View) -> str:
    """A finished game's result, with the conditions that failed."""
    failed = [each.words for each in conditions(view) if not each.met]
    return f"{standing(view)}: {in_a_row(failed)}." if failed else f"{standing(view)}."


def _of_challenge(view: View, number: int) -> list[Condition]:
    name, seat = solo.CHALLENGES[number], view["seats"][0]
    score, needed = view["scores"][0], list(_LEVELS.values())[number // _PER_LEVEL]
    if name == "back-to-basics":
        points = _count(score - seat["parts"]["experiments"], needed, "points without experiments")
    else:
        points = _count(score, needed, "points")
    return [_main_conditions(view)[number], points]


def _one_of_level(view: View, level: int) -> Condition:
    """The condition of meeting any of the level's challenges that are still possible."""
    numbers = range(level * _PER_LEVEL, (level + 1) * _PER_LEVEL)
    each = {solo.CHALLENGES[number]: _of_challenge(view, number) for number in numbers}
    alive = {name: parts for name, parts in each.items() if not any(c.lost for c in parts)}
    label = list(_LEVELS)[level]
    if not alive:
        return Condition(f"no {label} challenge left", met=False, lost=True)
    if met := [name for name, parts in alive.items() if all(c.met for c in parts)]:
        return Condition(f"one {label} challenge ({TITLES[met[0]]} met)", met=True)
    points = _count(view["scores"][0], _LEVELS[label], "points")
    ways = [f"{TITLES[n]}: {in_a_row([c.words for c in alive[n] if c != points])}" for n in alive]
    return Condition(f"one {label} challenge ({points.words})", met=False, ways=ways)


def _main_conditions(view: View) -> list[Condition]:
    """In the order of the challenges."""
    seat, done, to_come = view["seats"][0], view["solo"], _most_cards_to_come(view)
    animals, each = seat["animals"], solo.HABITAT_HERO_ANIMALS
    in_every_biome = sum(min(count, each) for count in animals), each * len(animals)
    return [
        _ban(seat["ability_used"], "ability unused", "ability used"),
        _ban(done["discarded"], "no potion discarded", "a potion discarded"),
        _ban(done["replaced"], f"no {_RENEWAL}", f"a {_RENEWAL}"),
        _count(*in_every_biome, f"animals at {each} a biome", to_come),
        _count(seat["parts"]["experiments"], solo.MAD_SCIENTIST_POINTS, "experiment points"),
        _ban(done["bottled"], "no extract bottled", "an extract bottled"),
        _count(max(animals), solo.BIOME_BIAS_ANIMALS, "in one biome", to_come),
        _count(sum(animals), solo.RANGER_READY_ANIMALS, "animals", to_come),
        _count(seat["extracts"], solo.EXPERT_EXTRACTS, "extracts", to_come),
    ]


def _most_cards_to_come(view: View) -> int:
    if view["over"]:
        return 0
    held = sum(card is not None for card in view["seats"][0]["hand"])
    return held * (view["phase"] != "refresh") + SLOTS * (view["days"] - view["day"] - 1)


def _ban(broken: bool, kept_words: str, broken_words: str) -> Condition:
    return Condition(broken_words if broken else kept_words, not broken, broken)


def _count(count: int, needed: int, things: str, most_to_come: int | None = None) -> Condition:
    lost = most_to_come is not None and count + most_to_come < needed
    return Condition(f"{count} of {needed} {things}", count >= needed, lost)
