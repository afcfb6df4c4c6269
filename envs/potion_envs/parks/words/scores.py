"""The goals and results of Parks & Potions in plain words."""

from potion_envs.drawing.display import counted, in_a_row, seat_does
from potion_envs.engine.structs import View
from potion_envs.parks.rules.coop import LOSSES
from potion_envs.parks.rules.scoring import BIOME_BONUS
from potion_envs.parks.words import challenges
from potion_envs.parks.words.things import status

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


def goals(view: View) -> list[str]:
    """How the game is won and lost, in a few short sentences."""
    if coop := view["coop"]:
        return [
            "Each night SICK animals turn URGENT, and URGENT ones CRITICAL.",
            "Lost if two animals of one biome are CRITICAL.",
            "Lost if an animal of every biome is CRITICAL.",
            f"Lost if no experiment is left for a CRITICAL one ({coop['experiments_left']} left).",
            "Lost if any is CRITICAL after the last day.",
        ]
    return [
        f"{'' if view['solo'] else 'Most points wins. '}An animal scores its points.",
        f"+1 for each animal after a biome's first, +{BIOME_BONUS} for one of every biome.",
        "An experiment scores its value times your extracts.",
    ]


def ending(view: View) -> str:
    """Why the game is over, unless its days simply ran out."""
    if view["forfeited"] is not None:
        return ""
    if view["coop"]:
        loss = view["coop"]["loss"]
        if loss:
            return _LOSS_CAUSES[LOSSES.index(loss)]
        waiting = any(view["field"]) or any(any(seat["hand"]) for seat in view["seats"])
        return "No animal was CRITICAL at the end." if waiting else "Every animal was healed."
    return "The cards ran out." if view["phase"] == "refresh" else ""


def scoring(view: View) -> list[str]:
    if view["forfeited"] is not None:
        return [f"{status(view)}."]
    if view["coop"]:
        healed = counted(sum(sum(seat["animals"]) for seat in view["seats"]), "animal")
        return [f"Together the seats healed {healed}.", ending(view), f"{status(view)}."]
    lines = [ending(view), _BONUSES, *(_breakdown(view, n) for n in range(len(view["seats"])))]
    if view["solo"]:
        met = [challenges.TITLES[name] for name in view["solo"]["challenges"]]
        lines += [f"Rank: {view['solo']['rank']}.", f"Challenges met: {in_a_row(met) or 'none'}."]
        return [*filter(None, lines), challenges.result(view)]
    if view["scores"].count(max(view["scores"])) > 1:
        lines.append("A tie goes to the most extracts, and then to the most potions.")
    return [*filter(None, lines), f"{status(view)}."]


def _breakdown(view: View, number: int) -> str:
    seat = view["seats"][number]
    parts = seat["parts"]
    return (
        f"{seat_does(view, number, 'score')} {view['scores'][number]}: "
        f"{parts['animals']} for {counted(sum(seat['animals']), 'animal')}, "
        f"{parts['sets']} for sets, {parts['biomes']} for biomes, "
        f"{parts['experiments']} for experiments "
        f"(value {seat['experiment_value']} times {counted(seat['extracts'], 'extract')})."
    )
