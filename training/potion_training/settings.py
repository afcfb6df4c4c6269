"""The options of a training run: one definition for Python, the scripts and the command."""

from dataclasses import dataclass, fields
from typing import Any, get_args

from potion_envs.util.checks import any_list, flag, number, string, whole
from potion_envs.util.options import option

__all__ = ["Settings"]

_SHARE = (0, 1)


@dataclass(frozen=True)
class Settings:
    """Training

    What is left as None comes from the recipe for the game's edition or mode.
    """

    minutes: float | None = option("Train for this long.", limits=(0.001, 10**6))
    steps: int | None = option("Train for this many decisions instead.", limits=(1, 10**13))
    seed: int | None = option("Seed of the deals, weights and sampling.", limits=(0, 2**64 - 1))
    preset: str | None = option("Start from a named set of options: champion.")
    against: list[str] | None = option("Fill the other seats with this agent; may be repeated.")
    self_play: float | None = option(
        "With --against, the share of games that stay self-play.", limits=_SHARE
    )
    league: float | None = option(
        "The share of games against the run's own earlier snapshots.", limits=_SHARE
    )
    mixed_tables: bool | None = option("Train at every table size.")
    start_from: str | None = option("Fine-tune this policy, run or champion.", flag="--from")
    imitate: str | None = option("Begin by imitating this agent.")
    imitate_share: float | None = option("The share of the run spent imitating.", limits=_SHARE)
    guidance: float | None = option(
        "How hard PPO goes on pulling towards the imitated agent, at the start.", limits=(0, 10)
    )
    symmetry: float | None = option(
        "The share of the run in which weights are tied across colours.", limits=_SHARE
    )
    judge: str | None = option("The agent that periodic evaluation measures against.")
    evaluations: int | None = option("Periodic evaluations in the run.", limits=(1, 100))
    eval_games: int | None = option("Games in each of them.", limits=(2, 10**6))
    batch_games: int | None = option("Games played at once.", limits=(1, 2**16))
    rollout: int | None = option("Decisions from each game between updates.", limits=(8, 2**12))
    minibatch: int | None = option("Samples in a gradient step.", limits=(2, 2**20))
    epochs: int | None = option("Passes over each rollout.", limits=(1, 100))
    optimiser: str | None = option("adam or soap.")
    learning_rate: float | None = option("The optimiser's rate at the start.", limits=(1e-9, 1))
    entropy: float | None = option("The entropy bonus at the start.", limits=(0, 10))
    gamma: float | None = option("The discount for each of a seat's decisions.", limits=_SHARE)
    gae_lambda: float | None = option("GAE's lambda.", limits=_SHARE)
    clip_range: float | None = option("PPO's clip range.", limits=(0.001, 10))
    win_bonus: float | None = option("Points of reward added for a win.", limits=(0, 1000))
    width: int | None = option("Units in each layer of the trunk.", limits=(8, 1024))
    item_width: int | None = option("Units in each layer that items share.", limits=(8, 512))
    device: str | None = option("The torch device, such as cpu or cuda.")
    threads: int | None = option("Threads for torch.", limits=(1, 256))
    bfloat16: bool | None = option("Multiply in bfloat16, if the device can.")
    tensorboard: bool | None = option("Also write TensorBoard logs.")

    def __post_init__(self) -> None:
        for each in fields(self):
            value, kind = getattr(self, each.name), get_args(each.type)[0]
            if value is not None:
                _check(each.name, value, kind, each.metadata["limits"])
        if self.minutes is not None and self.steps is not None:
            raise ValueError("give minutes or steps, not both")


def _check(name: str, value: object, kind: type, limits: Any) -> None:
    if limits is not None:
        (whole if kind is int else number)(value, name, *limits)
    elif kind in (str, bool):
        (string if kind is str else flag)(value, name)
    else:
        for item in any_list(value, name):
            string(item, f"each of {name}")
