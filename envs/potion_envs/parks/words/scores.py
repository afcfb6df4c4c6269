"""The goals and results of Parks & Potions in plain words."""

from potion_envs.drawing.display import counted, in_a_row
from potion_envs.engine.structs import View
from potion_envs.parks.rules import solo
from potion_envs.parks.rules.coop import LOSSES
from potion_envs.parks.rules.scoring import BIOME_BONUS
from potion_envs.parks.words.things import status

_EASY, _NORMAL, _HARD = (
    f"score {points}" for points in (solo.EASY_POINTS, solo.NORMAL_POINTS, solo.HARD_POINTS)
)
_CHALLENGE_GOALS = (
    f"{_EASY} without using your ability",
    f"{_EASY} without discarding a potion",
    f"{_EASY} without replacing a card or clearing the field",
    f"{_NORMAL} and heal {solo.HABITAT_HERO_ANIMALS} animals of every biome",
    f"{_NORMAL}, with {solo.MAD_SCIENTIST_POINTS} points from experiments",
    f"{_NORMAL} without bottling, and not counting experiments",
    f"{_HARD} and heal {solo.BIOME_BIAS_ANIMALS} animals of one biome",
    f"{_HARD} and heal {solo.RANGER_READY_ANIMALS} animals",
    f"{_HARD} and end with {solo.EXPERT_EXTRACTS} extracts",
    "meet an easy, a normal and a hard challenge",
)
_BONUSES = (
    "Sets give 1 point for each animal after the first of its biome. "
    f"Biomes give {BIOME_BONUS} points for each group of one animal from every biome."
)
_LOSS_CAUSES = (
    "Two animals of one biome were CRITICAL together.",
    "An animal of every biome was CRITICAL at once.",
    "No experiment was left for a new CRITICAL animal.",
    "An animal was CRITICAL after the last day.",
)


def goal(view: View) -> str:
    challenge = view["options"]["challenge"]
    if challenge:
        return f"To win {challenge}: {_CHALLENGE_GOALS[solo.CHALLENGES.index(challenge)]}."
    if view["coop"]:
        return (
            "Each night SICK animals turn URGENT, and URGENT ones CRITICAL. The team loses with "
            "two CRITICAL of one biome, one of every biome, or any after the last day."
        )
    return (
        f"{f'To win, {_EASY}.' if view['solo'] else 'Most points wins.'} Points come from animals, "
        f"+1 for each after a biome's first, +{BIOME_BONUS} for one of every biome, "
        "and experiments' values times extracts."
    )


def ending(view: View) -> str:
    """Why the game is over, unless its days simply ran out."""
    if view["forfeited"] is not None:
        return ""
    if view["coop"]:
        loss = view["coop"]["loss"]
        return _LOSS_CAUSES[LOSSES.index(loss)] if loss else "No animal was CRITICAL at the end."
    return "The cards ran out." if view["phase"] == "refresh" else ""


def scoring(view: View) -> list[str]:
    if view["forfeited"] is not None:
        return [f"{status(view)}."]
    if view["coop"]:
        healed = counted(sum(sum(seat["animals"]) for seat in view["seats"]), "animal")
        return [f"Together the seats healed {healed}.", ending(view), f"{status(view)}."]
    lines = [ending(view), _BONUSES, *(_breakdown(view, n) for n in range(len(view["seats"])))]
    if view["solo"]:
        lines.append(f"Challenges met: {in_a_row(view['solo']['challenges']) or 'none'}.")
        lines.append(goal(view) if view["options"]["challenge"] else f"To win, {_EASY}.")
    elif view["scores"].count(max(view["scores"])) > 1:
        lines.append("A tie goes to the most extracts, and then to the most potions.")
    return [*filter(None, lines), f"{status(view)}."]


def _breakdown(view: View, number: int) -> str:
    seat = view["seats"][number]
    parts = seat["parts"]
    return (
        f"Seat {number} scores {view['scores'][number]}: "
        f"{parts['animals']} for {counted(sum(seat['animals']), 'animal')}, "
        f"{parts['sets']} for sets, {parts['biomes']} for biomes, "
        f"{parts['experiments']} for experiments "
        f"(value {seat['experiment_value']} times {counted(seat['extracts'], 'extract')})."
    )
