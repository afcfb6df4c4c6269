"""The tables of docs/speed.md: python -m benchmarks [NAME...] [--runs N]

Every benchmark is measured once, in a new process, and then all again: a slow spell of the machine
then spoils only one run of each.
"""

import argparse
import sys
from importlib import import_module

import loky

from benchmarks.tables import Table, print_medians

BENCHMARKS = ("speed", "training_speed", "latency", "service", "web", "start_up")


def measured(name: str) -> dict[str, Table]:
    print(f"Measuring {name}", file=sys.stderr, flush=True)
    with loky.ProcessPoolExecutor(1) as process:
        return process.submit(lambda: import_module(f"benchmarks.{name}").measure()).result()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {min(unknown)}: choose from {', '.join(BENCHMARKS)}")
    runs = [
        {
            title: table
            for name in arguments.names or BENCHMARKS
            for title, table in measured(name).items()
        }
        for _ in range(arguments.runs)
    ]
    for title in runs[0]:
        print_medians(title, [run[title] for run in runs])
