"""Parks & Potions as it is shown to people."""

from collections.abc import Hashable

from potion_envs.drawing.display import Display
from potion_envs.engine.structs import View
from potion_envs.parks.picture.scene import picture
from potion_envs.parks.text import text
from potion_envs.parks.words.colours import PALETTE
from potion_envs.parks.words.moves import choices, deed, news
from potion_envs.parks.words.scores import scoring
from potion_envs.parks.words.things import prompt


def secret_stage(view: View) -> Hashable | None:
    """Everyone passes a card at once, and takes from a roll of the dice at once."""
    together = view["phase"] == "gather" or (view["phase"] == "setup" and not view["coop"])
    return (view["phase"], view["day"], view["roll"]) if together and not view["over"] else None


DISPLAY = Display(PALETTE, text, picture, prompt, choices, deed, news, scoring, secret_stage)
