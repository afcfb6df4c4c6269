"""The solo game's ranks and challenges."""

from potion_envs.engine.compiled import inline, jit
from potion_envs.parks.rules.scoring import fewest_animals
from potion_envs.parks.state import NONE, READY, Park

# The lowest score of each.
RANKS = {
    0: "Rookie Ranger in Training",
    22: "Aspiring Wildlife Guardian",
    28: "Seasoned Conservationist",
    33: "Distinguished Habitat Healer",
    41: "Masterful Park Protector",
    46: "Legendary Wildlife Healer",
}
# Three to a level, and last the one for meeting a challenge of each level.
CHALLENGES = (
    "natural-mastery",
    "careful-conservationist",
    "natures-ally",
    "habitat-hero",
    "mad-scientist",
    "back-to-basics",
    "biome-bias",
    "ranger-ready",
    "expert-extraction",
    "advanced-alchemist",
)
EASY_POINTS, NORMAL_POINTS, HARD_POINTS = 30, 32, 35
HABITAT_HERO_ANIMALS = 3
MAD_SCIENTIST_POINTS = 24
BIOME_BIAS_ANIMALS = 7
RANGER_READY_ANIMALS = 12
EXPERT_EXTRACTS = 6
_PER_LEVEL = 3


@jit
def judge_solo(game: Park) -> None:
    """With a challenge, meeting it is the win. Without one, 30 points is."""
    game.challenges_met = _challenges_met(game)
    if game.challenge == NONE:
        game.won[0] = game.scores[0] >= EASY_POINTS
    else:
        game.won[0] = (game.challenges_met >> game.challenge) & 1


@inline
def _challenges_met(game: Park) -> int:
    """A challenge needs its own feat and its level's points. The last needs one of each level."""
    seat, score = game.seats[0], game.scores[0]
    experiments = seat.experiment_value * seat.kit.extracts
    animals, most_in_one_biome = 0, 0
    for biome in range(game.biomes):
        animals += seat.animals[biome]
        most_in_one_biome = max(most_in_one_biome, seat.animals[biome])
    easy = (score >= EASY_POINTS) * _bits(
        seat.kit.ability_state == READY, not game.discarded, not game.replaced
    )
    normal = (score >= NORMAL_POINTS) * _bits(
        fewest_animals(game, seat, NONE) >= HABITAT_HERO_ANIMALS,
        experiments >= MAD_SCIENTIST_POINTS,
        not game.bottled and score - experiments >= NORMAL_POINTS,
    )
    hard = (score >= HARD_POINTS) * _bits(
        most_in_one_biome >= BIOME_BIAS_ANIMALS,
        animals >= RANGER_READY_ANIMALS,
        seat.kit.extracts >= EXPERT_EXTRACTS,
    )
    expert = easy > 0 and normal > 0 and hard > 0
    return easy | normal << _PER_LEVEL | hard << 2 * _PER_LEVEL | expert << 3 * _PER_LEVEL


@inline
def _bits(first: bool, second: bool, third: bool) -> int:
    return first + 2 * second + 4 * third
