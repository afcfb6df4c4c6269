"""Policy-space response oracles, whole in one file, on Potion Zoo's trainer and arena.

python training/psro.py --game poison --edition mini --out runs/psro

A population begins with `random`. Each iteration trains a best response to the present mixture of
it, adds that, plays the payoff table, and solves the table for the next mixture. Nothing imports
this file, so change it freely.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import typer
from scipy.optimize import linprog

import potion_training
from potion_agents import mixture, tournament
from potion_training.console import friendly
from potion_training.flags import GameFlags, given, option, with_flags

MODEL = "final.safetensors"
WEIGHTS = "weights.json"  # in each response's run folder: the mixture that followed it


@dataclass(frozen=True)
class Args:
    """PSRO"""

    game: str = option("poison or parks, with rivals.", "poison")
    seed: int = option("Seed of the deals and of the training.", 0)
    iterations: int = option("Best responses to train.", 6)
    steps: int = option("Decisions that each is trained for.", 2**18)
    batch_games: int = option("Games that the trainer plays at once.", 256)
    games: int = option("About this many games for each entry of the payoff table.", 2000)
    out: Path = option("A new folder, for a run for each response.", Path("runs/psro"))


def population(folder: Path, responses: int) -> list[str]:
    """A response plays by its probabilities, so that a few of them can mix many moves."""
    return ["random", *(f"{folder / f'response-{n + 1}' / MODEL}@1" for n in range(responses))]


def payoff_table(members: list[str], args: Args, options: dict[str, Any]) -> np.ndarray:
    """The margin of each row's member among copies of each column's."""
    table, games = np.zeros((len(members), len(members))), args.games * len(members) ** 2
    results = tournament(
        args.game, members, cross_play=True, games=games, seed=args.seed, **options
    )
    for line in results.cross_play:
        table[members.index(line.agent), members.index(line.partner)] = line.margin
    return table


def solve(table: np.ndarray) -> np.ndarray:
    """The mixture of columns that holds the best row's margin lowest: for two, an equilibrium."""
    size = len(table)
    solution = linprog(  # the unknowns are the weights, and then that margin
        c=[0] * size + [1],
        A_ub=np.column_stack([table, -np.ones(size)]),
        b_ub=np.zeros(size),
        A_eq=[[1] * size + [0]],
        b_eq=[1],
        bounds=[(0, 1)] * size + [(None, None)],
    )
    return solution.x[:size].round(4).clip(0)


def iterate(args: Args, **options: Any) -> Iterator[dict[str, float]]:
    """Each iteration's weights, by member. Keywords are the game's options."""
    weights = {"random": 1.0}
    for responses in range(1, args.iterations + 1):
        run = potion_training.train(
            args.game,
            against=[mixture(weights)],
            reward="margin",
            steps=args.steps,
            batch_games=args.batch_games,
            judge="random",  # the payoff table does the measuring
            evaluations=1,
            eval_games=2,
            seed=args.seed + responses,
            out=args.out / f"response-{responses}",
            **options,
        )
        members = population(args.out, responses)
        shares = solve(payoff_table(members, args, options)).tolist()
        (run / WEIGHTS).write_text(json.dumps(shares))
        yield (weights := dict(zip(members, shares, strict=True)))


def saved(run: Path | str) -> Any:
    """The mixture that followed a response, from that response's folder."""
    shares = json.loads(Path(run, WEIGHTS).read_text())
    return mixture(dict(zip(population(Path(run).parent, len(shares) - 1), shares, strict=True)))


@with_flags
def main(args: Args, options: GameFlags) -> None:
    """Grow a population, and print each mixture under the name that the arena knows it by."""
    with friendly():
        for weights in iterate(args, **given(options)):
            members = ",".join(f"{name}={weight}" for name, weight in weights.items() if weight)
            print(f"mix:{members}", flush=True)


if __name__ == "__main__":
    typer.run(main)
