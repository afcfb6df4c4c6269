"""The tables of docs/speed.md: python -m benchmarks [PART...] [--runs N]

Every part is measured once, in a new process, and then all again: a slow spell of the machine
then spoils only one run of each.
"""

import argparse
import sys
from importlib import import_module

import loky

from benchmarks.tables import Table, print_medians

PARTS = ("speed", "training_speed", "latency", "service", "web", "start_up")


def measured(part: str) -> dict[str, Table]:
    print(f"Measuring {part}", file=sys.stderr, flush=True)
    with loky.ProcessPoolExecutor(1) as process:
        return process.submit(lambda: import_module(f"benchmarks.{part}").measure()).result()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}: choose from {', '.join(PARTS)}")
    runs = [
        {
            title: table
            for part in arguments.parts or PARTS
            for title, table in measured(part).items()
        }
        for _ in range(arguments.runs)
    ]
    for title in runs[0]:
        print_medians(title, [run[title] for run in runs])
