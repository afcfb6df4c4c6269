"""Networks whose weights are tied across colours."""

import json
import re

import pytest

from potion_agents import load_agent
from potion_envs import parks_v0
from potion_envs.parks.cards import COLOURS
from potion_envs.parks.cards.as_json import cards_to_json
from potion_envs.parks.cards.file import load_cards
from potion_training import train

SHORT = {"batch_games": 16, "rollout": 16, "width": 20, "item_width": 32, "eval_games": 2}
SHORT |= {"steps": 1024, "evaluations": 1, "minibatch": 64, "imitate": "heuristic"}
# The primaries and their mixes go round by one, and two specialties change places.
NAMES = {"red": "blue", "blue": "yellow", "yellow": "red", "white": "black", "black": "white"}
NAMES |= {"purple": "green", "green": "orange", "orange": "purple"}


def renamed(thing):
    text = re.sub(r"\w+", lambda word: NAMES.get(word[0], word[0]), json.dumps(thing))
    return json.loads(text, object_hook=in_colour_order)


def in_colour_order(mapping):
    return {
        key: sorted(value, key=lambda word: COLOURS.index(word) if word in COLOURS else 9)
        if key == "potions"
        else value
        for key, value in mapping.items()
    }


def gaps_between_twins(folder, mode):
    """How differently a policy takes real positions and the same ones with other colours."""
    agent, batch = load_agent(folder, "parks"), parks_v0.batch(1, mode=mode, seed=3)
    player, cards = load_agent("heuristic", "parks"), cards_to_json(load_cards("standard"))
    batch.reset()
    gaps = []
    for _ in range(100):
        view = batch.view(0, batch.seats[0])
        view["options"] = view["options"] | {"cards": cards}
        del view["legal"]
        chances, twins = renamed(agent.probabilities(view)), agent.probabilities(renamed(view))
        # A trade names its two potions in colour order, which permutation upsets.
        chances, twins = (
            sorted((sorted(m.split()), p) for m, p in c.items()) for c in (chances, twins)
        )
        gaps += [abs(one[1] - other[1]) for one, other in zip(chances, twins, strict=True)]
        gaps.append(abs(agent.value(view) - agent.value(renamed(view))))
        batch.step(player.act(batch))
    return max(gaps)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mode", "optimiser"), [("base", "soap"), ("draft", "adam"), ("coop", "adam")]
)
def test_a_tied_network_is_blind_to_the_names_of_colours(tmp_path, mode, optimiser):
    folder = train("parks", mode=mode, out=tmp_path, symmetry=1, optimiser=optimiser, **SHORT)
    assert gaps_between_twins(folder, mode) < 1e-4


def test_the_ties_end_with_their_share_of_the_run(tmp_path):
    folder = train("parks", out=tmp_path, symmetry=0.5, **SHORT)
    assert gaps_between_twins(folder, "base") > 1e-3
