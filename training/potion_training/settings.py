"""The options of a training run: one definition for Python, the scripts and the command."""

from collections.abc import Sequence
from dataclasses import Field, dataclass, fields
from typing import Any, ClassVar, get_args

from potion_envs.util.checks import InputError, any_list, flag, number, one_of, string, whole
from potion_envs.util.options import as_flags, kind_of, option
from potion_training.recipes.defaults import DEFAULTS

__all__ = ["Settings"]

DEEP_SETS, MLP = "deep-sets", "mlp"
# The settings that may name the user's code.
CUSTOM, AGENTS = ("network", "shaping", "loss"), ("against", "judge", "imitate", "start_from")
OPTIMISERS = ("adam", "soap")
MAX_ROLLOUT_SAMPLES = 2**20
MAX_WORKERS = 1024
BONUS_SHARE = 0.5  # of the run, over which the asset bonus falls to nothing
_SHARE = (0, 1)
# The panels of --help, in this order. The champions', which follows, has all that is not here.
_HEADINGS = {
    "Everyday": "minutes steps seed workers against start_from imitate",
    "Opponents and games": "self_play league mixed_tables mix",
    "Imitation": "imitate_share guidance demonstrations demonstrator",
    "Evaluation": "judge evaluations eval_games tensorboard",
    "Network, reward and loss": (
        "network width item_width symmetry reward win_bonus asset_bonus shaping loss"
    ),
    "Machine": "device threads bfloat16",
    "PPO": (
        "batch_games rollout minibatch epochs optimiser learning_rate entropy log_barrier gamma "
        "gae_lambda clip_range value_coefficient skip_certain stagger anneal"
    ),
}


@dataclass(frozen=True)
class RunSettings:
    """All that a run does. `recipes/defaults.py` changes some of these defaults for each game."""

    minutes: float | None = option("Train for this long.", 2.0, limits=(0.001, 10**6))
    steps: int | None = option("Train for this many decisions instead.", limits=(1, 10**13))
    seed: int = option("Seed of the deals, weights and sampling.", 0, limits=(0, 2**64 - 1))
    preset: str | None = option("Start from a named set of options: champion.")
    against: Sequence[str] = option("Fill the other seats with this agent; may be repeated.", ())
    self_play: float = option(
        "With --against, the share of games that stay self-play.", 0.0, limits=_SHARE
    )
    league: float = option(
        "The share of games against the run's own earlier snapshots.", 0.0, limits=_SHARE
    )
    mixed_tables: bool = option("Train at every table size.", False)
    start_from: str | None = option(
        "Fine-tune this policy, run or champion, with gentler defaults.", flag="--from"
    )
    imitate: str | None = option("Begin by imitating this agent.")
    imitate_share: float = option("The share of the run spent imitating.", 0.2, limits=_SHARE)
    guidance: float = option(
        "The imitation loss's weight in PPO, at the start.", 0.0, limits=(0, 10)
    )
    symmetry: float = option(
        "The share of the run in which weights are tied across colours.", 0.0, limits=_SHARE
    )
    judge: str = option(
        "The agent that periodic evaluation plays, if not that of --against.", "greedy"
    )
    evaluations: int = option("Periodic evaluations in the run.", 12, limits=(1, 100))
    eval_games: int = option("Games in each of them.", 600, limits=(2, 10**6))
    batch_games: int = option("Games that each worker plays at once.", 512, limits=(1, 2**16))
    rollout: int = option("Decisions from each game between updates.", 64, limits=(8, 2**12))
    minibatch: int = option("Each worker's samples in a gradient step.", 1024, limits=(2, 2**20))
    epochs: int = option("Passes over each rollout.", 1, limits=(1, 100))
    optimiser: str = option("adam or soap.", "adam")
    learning_rate: float = option("The optimiser's rate at the start.", 2e-3, limits=(1e-9, 1))
    entropy: float = option("The entropy bonus at the start.", 0.02, limits=(0, 10))
    gamma: float = option("The discount for each of a seat's decisions.", 1.0, limits=_SHARE)
    gae_lambda: float = option("GAE's lambda.", 0.85, limits=_SHARE)
    clip_range: float = option("PPO's clip range.", 0.2, limits=(0.001, 10))
    win_bonus: float | None = option(
        "Points of reward added for a win; by default, 10 in a game of co-op.", limits=(0, 1000)
    )
    width: int = option("Units in each layer of the trunk, or of mlp.", 128, limits=(8, 1024))
    item_width: int = option("Units in each layer that items share.", 64, limits=(8, 512))
    device: str = option("The torch device, such as cpu or cuda.", "cpu")
    threads: int = option("Threads for torch in each worker.", 1, limits=(1, 256))
    bfloat16: bool = option("Multiply in bfloat16, if the device can.", False)
    tensorboard: bool = option("Also write TensorBoard logs.", False)
    workers: int = option(
        "Processes that train together; 0 is one for each core.", 1, limits=(0, MAX_WORKERS)
    )
    reward: str = option("The game's reward: score, margin or win.", "score")
    network: str = option(f"{DEEP_SETS}, {MLP} or your own FILE.py:Class.", DEEP_SETS)
    shaping: str | None = option("Your own FILE.py:function for each seat's reward.")
    loss: str | None = option("Your own FILE.py:function in place of PPO's loss.")
    mix: Sequence[str] = option(
        "Train on a share of games with these options changed, as 'players=3'; may be repeated.", ()
    )
    skip_certain: float = option(
        "The share of near-certain decisions that updates leave out.", 0.0, limits=(0, 0.99)
    )
    mixed_seats: bool = option(
        "Other agents and snapshots fill only some of the other seats, not all.", False
    )
    guidance_share: float | None = option(
        "Guidance falls to nothing over this share of the run after imitation.",
        limits=(0.001, 1),
    )
    anneal: bool = option("Lower the rate, entropy, barrier and guidance as the run goes.", True)
    value_coefficient: float = option("The value loss's weight.", 0.5, limits=(0, 1000))
    demonstrations: str | None = option(
        "Begin by cloning recorded games: a tournament's folder, Parquet files or saved games."
    )
    demonstrator: str | None = option("Whose recorded moves to clone; by default, everyone's.")
    fine: float = option("Points taken in co-op for giving a gift back.", 0.0, limits=(0, 1000))
    asset_bonus: float = option(
        "Points at first for an extract, a point of experiments, or ten potions in co-op.",
        0.0,
        limits=(0, 1000),
    )
    stagger: int = option(
        "The first games begin with up to so many random moves.", 0, limits=(0, 999)
    )
    log_barrier: float = option(
        "The bonus, at the start, for the legal moves' mean log-probability.", 0.0, limits=(0, 10)
    )

    def __post_init__(self) -> None:
        for each in fields(self):
            value = getattr(self, each.name)
            if value is not None or type(None) not in get_args(each.type):
                object.__setattr__(self, each.name, _checked(each, value))
        one_of(self.optimiser, "optimiser", OPTIMISERS)
        if (self.minutes is None) == (self.steps is None):
            raise InputError("give minutes or steps, not both")
        if self.batch_games * self.rollout > MAX_ROLLOUT_SAMPLES:
            raise InputError(f"batch_games times rollout must be at most {MAX_ROLLOUT_SAMPLES:,}")
        if len(self.mix) > self.batch_games:
            raise InputError("mix has more entries than batch_games has games")
        if self.guidance and not self.imitate:
            raise InputError("guidance needs an agent to imitate")
        if self.demonstrator is not None and self.demonstrations is None:
            raise InputError("a demonstrator needs demonstrations to be found in")
        if self.demonstrations is not None and not self.imitate_share:
            raise InputError("demonstrations need an imitate_share above 0")
        if self.self_play + self.league > 1:
            raise InputError("self_play and league are shares of the games: together at most 1")

    @property
    def imitation_share(self) -> float:
        return self.imitate_share if self.imitate or self.demonstrations else 0.0

    @property
    def teacher(self) -> str | None:
        return self.demonstrations or (
            self.imitate if self.imitate_share or self.guidance else None
        )


def _checked(setting: Field[Any], value: Any) -> Any:
    """The value, as JSON can store it."""
    name, kind = setting.name, kind_of(setting)
    if kind in (int, float):
        return (whole if kind is int else number)(value, name, *setting.metadata["limits"])
    if kind in (str, bool):
        return (string if kind is str else flag)(value, name)
    return tuple(string(item, f"each of {name}") for item in any_list(value, name))


def _help(setting: Field[Any]) -> str:
    """With each game's default."""
    games = {case: layer for case, layer in DEFAULTS.items() if " " not in case}
    usual = {game: layer.get(setting.name, setting.default) for game, layer in games.items()}
    special = {
        case: layer[setting.name]
        for case, layer in DEFAULTS.items()
        if case not in games and setting.name in layer
    }
    shown = [f"{case} {value}" for case, value in usual.items()]
    if len(set(usual.values())) == 1:
        shown = [f"{value}" for value in set(usual.values()) if value not in (None, ())]
    shown += [f"{case} {value}" for case, value in special.items()]
    return setting.metadata["meaning"] + (f" Default: {', '.join(shown)}." if shown else "")


@dataclass(frozen=True)
class Settings(as_flags({each: _help(each) for each in fields(RunSettings)})):  # type: ignore[misc]
    """For the champions' recipes

    The settings that the user chose, as a command's flags. None leaves one to the game's recipe.
    """

    headings: ClassVar = {name: title for title in _HEADINGS for name in _HEADINGS[title].split()}
