"""Parks & Potions as it is shown to people."""

from collections import Counter
from collections.abc import Hashable, Iterator

from potion_envs.drawing.display import Display
from potion_envs.engine.structs import View
from potion_envs.parks.picture.scene import scene
from potion_envs.parks.text import text
from potion_envs.parks.words.challenges import TITLES, is_lost
from potion_envs.parks.words.colours import PALETTE
from potion_envs.parks.words.moves import choices, narration, news
from potion_envs.parks.words.scores import scoring
from potion_envs.parks.words.things import MODE_TITLES, chapter, prompt

_MODES = {
    title.capitalize(): {"mode": mode, "challenge": None} for mode, title in MODE_TITLES.items()
} | {f"Solo: {title}": {"mode": "solo", "challenge": name} for name, title in TITLES.items()}


def secret_stage(view: View) -> Hashable | None:
    """Everyone passes a card at once, and takes from a roll of the dice at once."""
    together = view["phase"] == "gather" or (view["phase"] == "setup" and not view["coop"])
    return (view["phase"], view["day"], view["roll"]) if together and not view["over"] else None


def changes(before: View, after: View) -> list[str]:
    spots = [f"field:{slot}" for slot in _differing(before["field"], after["field"])]
    for number, (old, new) in enumerate(zip(before["seats"], after["seats"], strict=True)):
        gained = Counter(new["potions"]) - Counter(old["potions"])
        spots += [f"potion:{number}:{colour}" for colour in gained]
        spots += [f"card:{number}:{slot}" for slot in _differing(old["hand"], new["hand"])]
        spots += [f"extract:{number}"] * (new["extracts"] != old["extracts"])
        spots += [f"ability:{number}"] * (new["ability_used"] != old["ability_used"])
    return [f"seat:{before['turn']}", *spots]


def _differing(old: list[View | None], new: list[View | None]) -> Iterator[int]:
    return (slot for slot, card in enumerate(new) if card != old[slot])


DISPLAY = Display(
    PALETTE,
    text,
    scene,
    prompt,
    choices,
    narration,
    news,
    changes,
    chapter,
    scoring,
    _MODES,
    secret_stage,
    is_for_points=lambda view: not (view["coop"] or view["options"]["challenge"]),
    challenge=lambda view: TITLES.get(view["options"]["challenge"]),
    is_lost=is_lost,
)
