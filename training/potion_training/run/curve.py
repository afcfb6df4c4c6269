"""The picture of a run's learning."""

import gc
import textwrap

from matplotlib.figure import Figure

from potion_agents.reports.plots import png
from potion_training.run.checkpoint import Checkpoint
from potion_training.run.plan import Plan


def learning_curve(plan: Plan, state: Checkpoint) -> bytes:
    """A PNG of the periodic evaluations, beside what the judge itself gets."""
    measure = plan.recipe.measure
    rows = [row for row in state.metrics if f"eval_{measure}" in row]
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    millions, results = [r["steps"] / 1e6 for r in rows], [r[f"eval_{measure}"] for r in rows]
    axes.plot(millions, results, marker="o", label="PPO")
    if state.reference is not None:
        judge = textwrap.fill(plan.settings.judge, 50, max_lines=2).replace("$", r"\$")
        axes.axhline(state.reference, color="gray", linestyle="--", label=judge)
    axes.set(
        title=f"{plan.game.title}, {plan.game.variant}",
        xlabel="decisions trained on (millions)",
        ylabel=f"{measure.replace('_', ' ')} on held-out deals",
    )
    axes.grid(alpha=0.3)
    if healed := [(r["steps"] / 1e6, r["eval_healed"]) for r in rows if "eval_healed" in r]:
        axes.twinx().plot(*zip(*healed, strict=True), "C1.:")
        figure.axes[1].set_ylabel("animals healed (dotted)", color="C1")
    axes.legend()
    picture = png(figure)
    del figure, axes
    gc.collect()  # a figure is a cycle that holds megabytes, and Python would let many pile up
    return picture
