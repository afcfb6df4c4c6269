"""Copy reference results from docs/benchmark.md into the package: python -m benchmarks.shipped"""

import json
import re
from pathlib import Path

from potion_agents.studies.benchmark.comparison import REFERENCE
from potion_agents.studies.benchmark.suite import TASKS

PAGE = Path(__file__).parents[1] / "docs" / "benchmark.md"
BUILT_IN = ("greedy", "heuristic", "champion", "master")  # more would crowd the plot


def from_the_page() -> dict[str, dict[str, list[float]]]:
    """By task and agent, the score and how far its interval reaches."""
    found: dict[str, dict[str, list[float]]] = {task: {} for task in ("suite", *TASKS)}
    results = PAGE.read_text(encoding="utf-8").partition("## Reference results")[2]
    for row in re.findall(r"^\| (`.*) \|$", results, re.MULTILINE):
        name, *cells = row.replace("`", "").split(" | ")
        if cells[0] in TASKS:
            found[cells[0]][f"{name}, a short run"] = list(map(float, cells[1].split(" ± ")))
        elif name.removesuffix(", partial") in BUILT_IN:
            for task, cell in zip(found, cells[:-1], strict=True):
                found[task][name] = list(map(float, cell.split(" ± ")))
    return found


if __name__ == "__main__":
    lines = (f"  {json.dumps(task)}: {json.dumps(own)}" for task, own in from_the_page().items())
    REFERENCE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
