"""Everything that a run will do, with each setting filled in and checked before it starts."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from statistics import mode
from typing import Any

from potion_agents.catalogue import strategies_of
from potion_agents.kit.objective import Objective, Training
from potion_envs.catalogue import make_game, option_names
from potion_envs.engine.rewards import REWARDS
from potion_envs.game import Game
from potion_envs.records import Record
from potion_envs.util.checks import InputError, any_list, one_of
from potion_training.network.blueprint import Permutation
from potion_training.network.origin import Origin
from potion_training.ppo.mix import MixEntry, at_each_size, read_entry
from potion_training.ppo.recorded import recorded_games
from potion_training.recipes.catalogue import recipe_for
from potion_training.recipes.champions import CHAMPIONS
from potion_training.recipes.defaults import DEFAULTS, FINE_TUNING, Layer
from potion_training.recipes.recipe import Recipe
from potion_training.run.custom_code import name_of
from potion_training.settings import CUSTOM, DEEP_SETS, RunSettings

SETTINGS = tuple(each.name for each in fields(RunSettings))
UNRECORDED = "unrecorded"  # in place of a checksum, for code in a run from before release 0.4
_BUDGETS = ("minutes", "steps")


@dataclass(frozen=True)
class Plan:
    game: Game
    recipe: Recipe
    settings: RunSettings
    checksums: Mapping[str, str] = field(default_factory=dict)  # of what each setting names
    history: tuple[str, ...] = ()  # what it trained with before it was resumed with changes

    def __post_init__(self) -> None:
        settings = self.settings
        one_of(settings.reward, "reward", REWARDS)
        if settings.symmetry and not (self.recipe.permutations and settings.network == DEEP_SETS):
            raise InputError(
                f"symmetry has nothing to tie in {settings.network} for {self.game.name}"
            )
        has_others = any(entry.game.players > 1 for entry in self.mix)
        if not has_others and (settings.against or settings.league):
            raise InputError("a game for one has no seats for against or league")

    @property
    def permutations(self) -> Sequence[Permutation]:
        return self.recipe.permutations if self.settings.symmetry else ()

    @property
    def games(self) -> list[Game]:
        """The run's own game at each table size that it trains at. They are what it evaluates."""
        return at_each_size(self.game) if self.settings.mixed_tables else [self.game]

    @cached_property
    def mix(self) -> list[MixEntry]:
        entries = [read_entry(text, self.game) for text in self.settings.mix]
        return entries or [MixEntry(self.game)]

    @cached_property
    def every_game(self) -> list[Game]:
        """Those, and each entry of the mix at each table size."""
        mixed = self.settings.mixed_tables
        sizes = [at_each_size(game) if mixed else [game] for game, _ in self.mix]
        return [*self.games, *(game for games in sizes for game in games)]

    @property
    def largest(self) -> Game:
        """A game with as many seats as any in the run."""
        return max(self.every_game, key=lambda game: game.players).drawn(0, [0])[0]

    def recorded_games(self) -> Iterator[tuple[Record, list[bool]]]:
        source, demonstrator = str(self.settings.demonstrations), self.settings.demonstrator
        return recorded_games(source, demonstrator, self.every_game)

    @property
    def origin(self) -> Origin:
        mixed = [entry.game.options for entry in self.mix] if self.settings.mix else []
        distinct = tuple(each for at, each in enumerate(mixed) if each not in mixed[:at])
        bonus, usual = self.settings.win_bonus, strategies_of(self.game.name).reward.usual_objective
        by_mode = {usual(game.options).win_bonus for game in self.every_game}
        if bonus is None and len(by_mode) == 1:
            (bonus,) = by_mode
        objective = Objective(self.settings.reward, bonus)
        return Origin(self.game, self.recipe.value_unit, Training(objective, distinct))


def make_plan(name: str, given: Mapping[str, Any], defaults: Layer | None = None) -> Plan:
    """`given` holds the options and settings that the user chose, and `defaults` a script's."""
    given, defaults = _named(name, given), _named(name, defaults or {})
    game = make_game(name, **{k: v for k, v in (defaults | given).items() if k not in SETTINGS})
    recipe = recipe_for(game)
    wanted, special = defaults | given, DEFAULTS.get(recipe.case or "", {})
    is_ours, cases = wanted.get("network", DEEP_SETS) == DEEP_SETS, []
    if "imitate" in special | wanted:
        cases = ["with a teacher"]
    elif is_ours and not wanted.keys() & {"start_from", "demonstrations", "preset"}:
        cases = ["from scratch", f"{game.variant} from scratch"]
    layers = [DEFAULTS[game.name], *(DEFAULTS.get(f"{game.name} {case}", {}) for case in cases)]
    layers += [special, {} if is_ours else {"symmetry": 0.0}, defaults]
    if "optimiser" in given:
        layers.append(DEFAULTS.get(f"{game.name} with {given['optimiser']}", {}))
    if "start_from" in wanted:
        layers.append(FINE_TUNING)
        if given.keys() & {"imitate", "demonstrations"}:  # whoever names a teacher wants it
            layers.append({"imitate_share": RunSettings.imitate_share})
    if "preset" in wanted:
        one_of(wanted["preset"], "preset", ("champion",))
        layers.append(CHAMPIONS[f"{game.name} {strategies_of(game.name).speciality(game)}"])
    merged: Layer = {}
    for layer in [*layers, given]:
        if any(budget in layer for budget in _BUDGETS):
            merged |= dict.fromkeys(_BUDGETS)
        if layer.get("against") and "judge" not in wanted:  # the opponent with the most games
            merged["judge"] = mode(map(str, any_list(layer["against"], "against")))
        merged |= {key: value for key, value in layer.items() if key in SETTINGS}
    return Plan(game, recipe, RunSettings(**merged))


def _named(game: str, chosen: Mapping[str, Any]) -> Layer:
    """Without what is None, and with names in place of paths and of the user's code."""
    layer: Layer = {}
    for key, value in chosen.items():
        one_of(key, f"an option of training {game}", option_names(game) + SETTINGS)
        if value is None:
            continue
        if key in CUSTOM:
            value = name_of(key, value)
        elif key == "demonstrations" and isinstance(value, str | os.PathLike):
            value = Path(value).expanduser().absolute()
        elif key in ("against", "mix") and isinstance(value, str | os.PathLike):
            value = [value]
        layer[key] = [*map(_as_text, value)] if isinstance(value, list | tuple) else _as_text(value)
    return layer


def _as_text(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value
