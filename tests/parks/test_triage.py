"""What a co-op observation says of the patients, in positions worked out by hand."""

import pytest

from potion_envs.parks.observation import fields as at
from potion_envs.parks.observation.needs import SHORT
from tests.parks.positions import card, seat, team, trial
from tests.playing import play


def observed(env, number=0):
    return env.layout.unpack(env.observe(f"player_{number}")["observation"])


@pytest.fixture
def env():
    """Seat 2 has gone to the desert, and seat 0 is to choose. The forest's SICK are hopeless."""
    own = [card("red", "desert", extract=True), card("red blue blue", "desert")]
    env = team(
        seat("red", own, urgent=[False, True, False]),
        seat("green", [card("green green", "wetland")], urgent=[True, False, False], extracts=1),
        seat("blue blue"),
        phase="visit",
        first=2,
        turn=2,
        critical=[(card(biome="wetland"), trial("red white"))],
    )
    play(env, "visit biome 1")
    return env


def test_a_ward_sums_up_its_biome(env):
    seen = observed(env)
    forest, desert, wetland, *unused = seen["wards"].tolist()
    assert forest == [0, 3, 0, 0, 0, 6 / 2**8, 0, 0, 0, 0]
    assert desert == [0.5, 0.5, 0, 1, 3 / 8, 1, 0.25, 0.25, 0.25, 0.5]
    assert wetland == [0.5, 0, 1, 0, 2 / 8, 0, 0.25, 0.25, 1, 0]
    assert unused == [[0] * at.WARD] * 2
    assert seen["field_wards"].tolist() == [ward[:3] for ward in (forest, desert, wetland)]


def test_pressing_patients_are_listed_before_a_sick_one_that_is_a_little_nearer(env):
    seen = observed(env)
    assert seen["patients"].tolist() == [
        [0.5, 0, 1, 0, 1, 1, 0, 0, 0.5, 0.25, 0, 0, 0, 0, 0],
        [0.5, 0.5, 0, 1, 1, 0, 0, 0, 0.5, 0.25, 0, 1, 0, 0, 0],
        [0.5, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0],
        [0.5, 0.5, 0, 1, 0, 0, 1, 0, 1, 0.5, 0, 1, 0, 0, 0],
    ]
    assert (4 * seen["patient_needs"][:, SHORT]).tolist() == [1, 2, 2, 0]


def test_a_visit_leaves_only_that_biomes_patients_and_the_critical_ones(env):
    play(env, "visit biome 2")
    seen = observed(env)
    assert seen["patients"][:, at.IS_CRITICAL].tolist() == [1, 0, 0, 0]
    assert seen["patients"][1, at.TO_VISIT + 2] == 1
    assert not seen["patients"][2:].any()


def test_a_team_mates_row_says_what_it_lacks_for_its_nearest_patient(env):
    play(env, "visit biome 1")
    seen = observed(env)
    assert seen["mates"].tolist() == [
        [0, 1, 0.25, 0, 0, 0, 0, 0.5, 0, 0, 0, 0],
        [1, 1, 0.25, 0.5, 0, 0, 0, 0, 0, 0, 0, 0],
        *[[0] * at.MATE] * 2,
    ]
    assert seen["mate_nearness"][:2, :2].tolist() == [[1, 0.5], [1, 1 / 2**7]]


def test_a_team_mate_who_has_had_its_turn_is_not_counted_on():
    env = team(seat("red", [card("red")]), seat())
    assert observed(env, 1)["mate_nearness"][1, 0] == 1
    play(env, "done")
    assert observed(env, 1)["mate_nearness"][1, 0] == 0


def test_potions_already_named_count_towards_the_patient_being_paid():
    env = team(seat("red blue yellow", [card("red any")]), seat())
    play(env, "complete card 0", "pay red")
    seen = observed(env)
    assert seen["patients"][:, at.IS_BEING_PAID].tolist() == [1, 0, 0, 0]
    assert seen["patient_needs"][0, SHORT] == 0
