"""OpenSpiel's game, state and observer, over our engine."""

import json
from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import cache
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
import pyspiel

from potion_envs.batch import ONLY_ROW
from potion_envs.catalogue import GAMES, env_id_of, game_class, game_names, make_game, tree_class
from potion_envs.engine.rewards import REWARDS
from potion_envs.engine.structs import Array, View
from potion_envs.game import Game
from potion_envs.openspiel.history import CHANCE, TERMINAL, History
from potion_envs.util.checks import InputError, one_of, whole
from potion_envs.util.options import kind_of
from potion_envs.views import read_view, view_of

_Type = pyspiel.GameType
_USUAL_REWARD = "margin"
# OpenSpiel has no None, so these leave an option to the game.
_UNSET = {int: -1, str: "", bool: True}
_JSON = "json:"  # begins a parameter that stands for a dict, such as a whole card set


class State(pyspiel.State):
    def __init__(self, game: "SpielGame", history: History) -> None:
        super().__init__(game)
        self._history = history

    def __str__(self) -> str:
        return f"History: {self.history_str()}\n{self._history.text}"

    def current_player(self) -> int:
        return self._history.player

    def is_terminal(self) -> bool:
        return self._history.player == TERMINAL

    def _legal_actions(self, player: int) -> list[int]:
        return self._history.actions

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return list(self._history.odds)

    def _apply_action(self, action: int) -> None:
        self._history = self._history.after(action)

    def _action_to_string(self, player: int, action: int) -> str:
        tree = self._history.tree
        return tree.outcome_name(action) if player == CHANCE else tree.game.moves[action]

    def returns(self) -> list[float]:
        return self._history.returns(self.get_game().reward)

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "State":
        """A state that the player cannot tell from this one. Its `history()` begins afresh."""
        history = self._history.resampled(self._seat(player), int(sampler() * 2**53))
        return State(self.get_game(), history)

    def view(self, player: int | None = None) -> View:
        """What a player knows, for Potion Zoo's agents; by default, the one on turn."""
        if self._history.states is None:
            raise InputError("a chance node has no view")
        seat = self._seat(self.current_player() if player is None else player)
        return view_of(self._history.tree.game, self._history.states[0], seat)

    def _seat(self, player: int) -> int:
        return whole(player, "the player", 0, self._history.tree.game.players - 1)


class _Observer:
    """A chance node is observed as zeros."""

    def __init__(self, game: "SpielGame", recalls: bool) -> None:
        self._recalls = recalls
        rules, tree = game.tree.game, game.tree
        self.tensor: Array | None = None
        self.dict: dict[str, Array] = {}
        if recalls and not tree.has_recall_tensor:
            return
        size = rules.layout.size
        extra = tree.recall_tensor(rules.begun(0, 0, None)) if recalls else np.empty(0)
        self.tensor = np.zeros(size + extra.size, np.float32)
        self.dict["observation"] = self.tensor[:size]
        if recalls:
            self.dict["recall"] = self.tensor[size:].reshape(extra.shape)

    def set_from(self, state: State, player: int) -> None:
        if self.tensor is None:
            return
        tree, states = state._history.tree, state._history.states
        self.tensor.fill(0)
        if states is not None:
            observations, _, _ = tree.game.observe(states, ONLY_ROW, state._seat(player))
            self.dict["observation"][:] = observations[0]
            if self._recalls:
                self.dict["recall"][:] = tree.recall_tensor(states)

    def string_from(self, state: State, player: int) -> str:
        history, seat = state._history, state._seat(player)
        if self._recalls:
            return history.information_state(seat)
        return "" if history.states is None else json.dumps(history.tree.seen(history.states, seat))


class SpielGame(pyspiel.Game):
    def __init__(self, rules: Game, reward: str, parameters: Mapping[str, Any]) -> None:
        self.reward = REWARDS[one_of(reward, "reward", REWARDS)]
        self.tree = tree_class(rules.env_id)(rules)
        self._root = History.root(self.tree)
        rules.blank()  # a range of games is refused here, and not in mid-search
        utility, total, low, high = _utilities(rules, reward)
        info = pyspiel.GameInfo(
            num_distinct_actions=len(rules.moves),
            max_chance_outcomes=self.tree.chance_outcomes,
            num_players=rules.players,
            min_utility=low,
            max_utility=high,
            utility_sum=total,
            max_game_length=self.tree.most_moves,
        )
        written = {key: _parameter(key, value) for key, value in parameters.items()}
        super().__init__(_type_of(rules.name, utility), info, written)

    def __reduce__(self) -> tuple[Any, ...]:
        """OpenSpiel's own pickling loses a game's Python attributes."""
        return SpielGame, (self.tree.game, self.reward, self.get_parameters())

    def new_initial_state(self) -> State:
        return State(self, self._root)

    def max_chance_nodes_in_history(self) -> int:
        return self.tree.most_chance_nodes

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> _Observer | None:
        """An observer of all that one player knows. Other kinds get None, as OpenSpiel expects."""
        if params:
            raise InputError(f"observations take no parameters, not {params}")
        wanted = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        own = wanted.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        return _Observer(self, wanted.perfect_recall) if own and wanted.public_info else None


def _utilities(rules: Game, reward: str) -> tuple[Any, float | None, float, float]:
    """The kind of utility, its sum if constant, and its bounds."""
    low, high = (0, 1) if reward == "win" else rules.score_range
    if not rules.has_opponents:
        return _Type.Utility.IDENTICAL, None, low, high
    if reward == "margin":
        return _Type.Utility.ZERO_SUM, 0, low - high, high - low
    if reward == "win":
        return _Type.Utility.CONSTANT_SUM, 1, low, high
    return _Type.Utility.GENERAL_SUM, None, low, high


def _defaults(name: str) -> dict[str, Any]:
    options = fields(GAMES[env_id_of(name)].options)
    return {each.name: _UNSET[kind_of(each)] for each in options} | {"reward": _USUAL_REWARD}


@cache
def _type_of(name: str, utility: Any = _Type.Utility.ZERO_SUM) -> Any:
    players = game_class(name).option_schemas["players"]
    return _Type(
        short_name=f"potions_{name}",
        long_name=f"Potion Zoo's {game_class(name).title}",
        dynamics=_Type.Dynamics.SEQUENTIAL,
        chance_mode=_Type.ChanceMode.EXPLICIT_STOCHASTIC,
        information=_Type.Information.IMPERFECT_INFORMATION,
        utility=utility,
        reward_model=_Type.RewardModel.TERMINAL,
        max_num_players=players["maximum"],
        min_num_players=players["minimum"],
        provides_information_state_string=True,
        provides_information_state_tensor=tree_class(name).has_recall_tensor,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_defaults(name),
    )


def register_games() -> None:
    for name in game_names():
        pyspiel.register_game(_type_of(name), _loader(name))


def _loader(name: str) -> type[SpielGame]:
    """Not a function: OpenSpiel frees this after Python exits, and a function would crash."""

    class Loaded(SpielGame):
        def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
            defaults = _defaults(name)
            given = {k: v for k, v in (parameters or {}).items() if v != defaults.get(k)}
            options = {key: _option(value) for key, value in given.items()}
            reward = options.pop("reward", _USUAL_REWARD)
            super().__init__(make_game(name, **options), reward, given)

    return Loaded


def _parameter(name: str, option: Any) -> Any:
    """A game's name with its parameters must load again, and commas separate those."""
    if isinstance(option, dict):
        return _JSON + quote(json.dumps(option))
    return option.replace(",", ";") if name == "deck" else option


def _option(parameter: Any) -> Any:
    is_dict = isinstance(parameter, str) and parameter.startswith(_JSON)
    return json.loads(unquote(parameter.removeprefix(_JSON))) if is_dict else parameter


def state_from_view(
    view: Mapping[str, Any], seed: int | None = None, *, reward: str = _USUAL_REWARD
) -> State:
    """An OpenSpiel state that is consistent with a view. Hidden parts are sampled from `seed`."""
    position = read_view(view)
    named = {key: value for key, value in position.game.options.items() if value is not None}
    game = SpielGame(position.game, reward, named | {"reward": reward})
    return State(game, History(game.tree, position.sample(seed)))
