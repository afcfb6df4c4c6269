"""The games by env id. A new game, or a new version of one, adds a line here."""

import pkgutil
import reprlib
import warnings
from dataclasses import fields
from difflib import get_close_matches
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from potion_envs.parks.options import ParksOptions
from potion_envs.poison.options import PoisonOptions
from potion_envs.util.checks import InputError, keyed, one_of

if TYPE_CHECKING:
    from potion_envs.game import Game
    from potion_envs.tree import Tree


class Listing(NamedTuple):
    game: str  # where its class is; that is imported, with Numba, only when it is wanted
    options: type  # a dataclass of `option` fields
    set_up_keys: tuple[str, ...] = ()  # what `reset(options=)` may choose
    tree: str = "potion_envs.tree:Tree"  # where its class for game theory is


GAMES = {
    "potions/poison-v0": Listing(
        "potion_envs.poison.game:Poison",
        PoisonOptions,
        ("dealer", "hands"),
        "potion_envs.poison.tree:PoisonTree",
    ),
    "potions/parks-v0": Listing(
        "potion_envs.parks.game:Parks", ParksOptions, ("first", "abilities", "deck", "rolls")
    ),
}


def name_of(env_id: str) -> str:
    """poison, for potions/poison-v0."""
    return env_id.partition("/")[2].rpartition("-")[0]


def module_of(env_id: str) -> str:
    """poison_v0, for potions/poison-v0."""
    return env_id.partition("/")[2].replace("-", "_")


def game_names() -> list[str]:
    return list(dict.fromkeys(map(name_of, GAMES)))


def env_id_of(game: str) -> str:
    """A bare name means the game's first version, so that a new one changes no program."""
    if isinstance(game, str) and game in GAMES:
        return game
    one_of(game, "the game", game_names())
    return next(env_id for env_id in GAMES if name_of(env_id) == game)


def game_class(game: str) -> "type[Game]":
    return _imported(GAMES[env_id_of(game)].game)


def tree_class(game: str) -> "type[Tree]":
    return _imported(GAMES[env_id_of(game)].tree)


_imported = cache(pkgutil.resolve_name)


def option_names(game: str) -> tuple[str, ...]:
    return tuple(each.name for each in fields(GAMES[env_id_of(game)].options))


def make_game(game: str, /, **options: Any) -> "Game":
    """`game` is a name or an env id."""
    env_id = env_id_of(game)
    known = option_names(env_id)
    for option in options:
        if option not in known:
            raise InputError(
                f"{name_of(env_id)} has no option {option!r}; it has {', '.join(known)}"
            )
    return game_class(env_id)(GAMES[env_id].options(**options))


def game_from_json(env_id: Any, options: Any) -> "Game":
    """The game that a view or a stored file names. Such data never makes us open a file."""
    one_of(env_id, "game", tuple(GAMES))
    options = keyed(options, "options", ("players",))
    game_class(env_id).check_stored_options(options)
    return make_game(env_id, **{str(key): value for key, value in options.items()})


def reset_options(env_id: str, options: Any, *own_keys: str) -> dict[str, Any]:
    """The known keys of `reset(options=)`. Unrelated keys only warn, as wrappers may use them."""
    given = {} if options is None else keyed(options, "options", ())
    known = (*own_keys, *GAMES[env_id].set_up_keys)
    for key in given:
        if key in known:
            continue
        if key in option_names(env_id):
            raise InputError(f"reset cannot change {key}: pass it when you make the environment")
        if nearest := get_close_matches(str(key).lower(), known, 1, cutoff=0.75):
            raise InputError(f"reset has no option {key!r}. Did you mean {nearest[0]!r}?")
        ignored = f"reset ignores the option {reprlib.repr(key)}. It knows {', '.join(known)}."
        warnings.warn(ignored, stacklevel=3)
    return {key: given[key] for key in known if key in given}
