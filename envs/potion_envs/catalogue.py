"""The games by name. A new game adds one line here."""

import inspect
from collections.abc import Mapping
from functools import cache
from typing import Any

from potion_envs.checks import keyed, one_of
from potion_envs.game import Game
from potion_envs.parks.game import Parks
from potion_envs.poison.game import Poison

GAMES: dict[str, type[Game]] = {game.name: game for game in (Poison, Parks)}


def game_class(name: str) -> type[Game]:
    one_of(name, "the game", tuple(GAMES))
    return GAMES[name]


@cache
def option_names(name: str) -> tuple[str, ...]:
    return tuple(inspect.signature(game_class(name)).parameters)


def make_game(name: str, /, **options: Any) -> Game:
    known = option_names(name)
    for option in options:
        if option not in known:
            raise ValueError(f"{name} has no option {option!r}; it has {', '.join(known)}")
    return GAMES[name](**options)


def game_from_json(env_id: Any, options: Any) -> Game:
    """The game that a view or a stored file names. Such data never makes us open a file."""
    games = list(GAMES.values())
    game = games[one_of(env_id, "game", [game.env_id for game in games])]
    options = keyed(options, "options", ("players",))
    game.check_stored_options(options)
    return make_game(game.name, **{str(key): value for key, value in options.items()})


def game_of_view(view: Mapping[str, Any]) -> Game:
    keyed(view, "the view", ("game", "options"))
    return game_from_json(view["game"], view["options"])
