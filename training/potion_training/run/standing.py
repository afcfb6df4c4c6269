"""Where a run's agent stands among the levels, and what to do next."""

import sys
from pathlib import Path

from potion_agents.arena.evaluation import evaluate
from potion_agents.levels import LEVELS
from potion_agents.loading import AgentSpec
from potion_agents.reports.console import say
from potion_training.run.checkpoint import load_checkpoint
from potion_training.run.folder import CHECKPOINT_FILE
from potion_training.run.plan import Plan
from potion_training.run.resuming import resume_command


def print_standing(folder: Path, plan: Plan, games: int) -> None:
    settings, spent = plan.settings, load_checkpoint(folder / CHECKPOINT_FILE).steps
    taught = f" Its teacher was {settings.teacher}." if settings.teacher else ""
    say(f"Its play is {standing(folder, plan, games)}.{taught}")
    more = {"minutes": 4 * settings.minutes} if settings.minutes else {"steps": 4 * spent}
    say(f"To make it stronger: {resume_command(folder, settings, more, sys.argv[0])}")


def standing(agent: AgentSpec, plan: Plan, games: int) -> str:
    """By its margin among copies of each level or, with no rivals, by the run's measure."""
    game, passed = plan.game, None
    measure = "margin" if game.has_opponents else plan.recipe.measure
    options = {"games": games, **game.options}
    alone = None if game.has_opponents else evaluate(agent, game.env_id, agent, **options)
    for level in (*LEVELS, "champion"):
        low, high = getattr(
            alone or evaluate(agent, game.env_id, level, **options), f"{measure}_ci"
        )
        par = getattr(evaluate(level, game.env_id, level, **options), measure) if alone else 0
        if high < par:
            return f"between `{passed}` and `{level}`" if passed else f"below `{level}`"
        if low <= par:
            return f"on a par with `{level}`"
        passed = level
    return f"above `{passed}`"
