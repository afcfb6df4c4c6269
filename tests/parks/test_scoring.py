"""Points, tie-breaks, and the solo ranks and challenges."""

import pytest

from potion_envs.parks.rules.solo import CHALLENGES
from tests.card_sets import BIOMES
from tests.parks.positions import card, position, seat, table, trial
from tests.playing import play


def healed(by_biome, points=0, extracts=0, experiments=(), **keys):
    """A seat with so many animals of each biome, which are worth `points` in all."""
    cards = []
    for biome, number in zip(BIOMES, by_biome, strict=False):
        for _ in range(number):
            worth = min(20, points - sum(each["points"] for each in cards))
            cards.append(card(biome=biome, points=worth, extract=True))
    cards += [trial(points=value) for value in experiments]
    return seat(extracts=extracts, completed=cards, **keys)


def final_info(*seats, **keys):
    env = position(*seats, day=4, **keys)
    play(env, *["done"] * len(seats))
    return env.infos["player_0"]


@pytest.mark.parametrize(
    ("by_biome", "sets", "biomes"),
    [((1, 0, 0), 0, 0), ((4, 1, 0), 3, 0), ((1, 1, 1), 0, 2), ((3, 2, 4), 6, 4)],
)
def test_animals_sets_and_biomes(by_biome, sets, biomes):
    info = final_info(healed(by_biome, points=7), seat())
    assert info["parts"] == {"animals": 7, "sets": sets, "biomes": biomes, "experiments": 0}
    assert info["score"] == 7 + sets + biomes


def test_the_biome_bonus_needs_every_biome_of_the_set():
    assert final_info(healed((1, 1, 1, 1)), biomes=5)["parts"]["biomes"] == 0
    assert final_info(healed((1, 1, 1, 1, 1)), biomes=5)["parts"]["biomes"] == 2


def test_faq_every_extract_counts_for_every_experiment():
    info = final_info(healed((4,), extracts=4, experiments=(1, 2, 3)), seat())
    assert info["parts"]["experiments"] == 24


def test_bottling_costs_the_experiments_value_at_once():
    env = position(healed((2,), extracts=2, experiments=(2, 3)), seat())
    play(env, "bottle red")
    assert (env.rewards["player_0"], table(env, "scores")) == (-5, [6, 0])


@pytest.mark.parametrize(
    ("one", "other", "winners"),
    [
        ({"points": 1}, {"extracts": 1, "potions": "red"}, [0]),
        ({"potions": "red red"}, {"extracts": 1}, [1]),
        ({"extracts": 1, "potions": "red red"}, {"extracts": 1, "potions": "black"}, [0]),
        ({"potions": "red"}, {"potions": "black"}, [0, 1]),
    ],
    ids=["points", "extracts", "potions", "shared"],
)
def test_who_wins(one, other, winners):
    assert final_info(healed((1,), **one), healed((1,), **other))["winners"] == winners


def scoring(score, by_biome=(3,), extracts=0, experiments=(), **keys):
    """A solo seat whose animals' points make up this score."""
    counts = (*by_biome, 0, 0)[:3]
    rest = sum(max(0, n - 1) for n in counts) + 2 * min(counts) + sum(experiments) * extracts
    return healed(by_biome, score - rest, extracts, experiments, **keys)


@pytest.mark.parametrize(
    ("lowest", "highest", "rank"),
    [
        (2, 21, "Rookie Ranger in Training"),
        (22, 27, "Aspiring Wildlife Guardian"),
        (28, 32, "Seasoned Conservationist"),
        (33, 40, "Distinguished Habitat Healer"),
        (41, 45, "Masterful Park Protector"),
        (46, 60, "Legendary Wildlife Healer"),
    ],
)
def test_ranks(lowest, highest, rank):
    for score in (lowest, highest):
        info = final_info(scoring(score))
        assert (info["score"], info["rank"]) == (score, rank)


def test_without_a_challenge_thirty_points_win():
    assert [final_info(scoring(score))["winners"] for score in (29, 30)] == [[], [0]]


def meets(challenge, player):
    info = final_info(player, options={"challenge": challenge})
    assert (info["winners"] == [0]) == (challenge in info["challenges"])
    return challenge in info["challenges"]


UNUSED = {"ability": "conjurer"}
ALCHEMIST = {"by_biome": (7, 0, 0), "extracts": 4, "experiments": (3, 3)}
# Each challenge's points, what just meets it, and what just misses it.
EDGES = {
    "natural-mastery": (30, UNUSED, [UNUSED | {"ability_used": True}]),
    "careful-conservationist": (30, {}, []),
    "natures-ally": (30, {}, []),
    "habitat-hero": (32, {"by_biome": (3, 3, 3)}, [{"by_biome": (5, 2, 5)}]),
    "mad-scientist": (
        32,
        {"extracts": 3, "experiments": (3, 3, 2)},
        [{"extracts": 1, "experiments": (20, 3)}],
    ),
    "back-to-basics": (32, {}, [{"extracts": 1, "experiments": (1,)}]),
    "biome-bias": (35, {"by_biome": (0, 7)}, [{"by_biome": (6, 6)}]),
    "ranger-ready": (35, {"by_biome": (6, 6)}, [{"by_biome": (6, 5), "experiments": (1,)}]),
    "expert-extraction": (
        35,
        {"by_biome": (6,), "extracts": 6},
        [{"by_biome": (6,), "extracts": 5}],
    ),
    "advanced-alchemist": (
        35,
        ALCHEMIST,
        [ALCHEMIST | {"extracts": 3}, ALCHEMIST | {"by_biome": (6,)}],
    ),
}


@pytest.mark.parametrize("challenge", CHALLENGES)
def test_a_challenge_needs_its_feat_and_its_points(challenge):
    points, enough, misses = EDGES[challenge]
    assert meets(challenge, scoring(points, **enough))
    assert not meets(challenge, scoring(points - 1, **enough))
    assert not any(meets(challenge, scoring(points, **miss)) for miss in misses)


def challenges_after(healing, refreshing):
    env = position(scoring(40, potions="red blue", **ALCHEMIST | {"experiments": ()}))
    play(env, *healing, "done", *refreshing, *["done"] * 5)
    return set(env.infos["player_0"]["challenges"])


@pytest.mark.parametrize(
    ("healing", "refreshing", "lost"),
    [
        (["mix purple"], [], set()),
        (["discard red"], [], {"careful-conservationist"}),
        ([], ["replace card 0"], {"natures-ally"}),
        ([], ["clear field"], {"natures-ally"}),
        (["bottle red"], [], {"back-to-basics", "advanced-alchemist"}),
        (
            ["discard red"],
            ["clear field"],
            {"careful-conservationist", "natures-ally", "advanced-alchemist"},
        ),
    ],
)
def test_which_moves_spoil_a_challenge(healing, refreshing, lost):
    assert challenges_after([], []) - challenges_after(healing, refreshing) == lost
