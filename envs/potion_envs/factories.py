"""The functions that a module such as `poison_v0` exports."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any, NamedTuple

from potion_envs.aec import Env
from potion_envs.batch import MAX_GAMES, Batch
from potion_envs.catalogue import GAMES, game_class, make_game
from potion_envs.parallel import Parallel
from potion_envs.util.checks import InputError, seed_key, whole
from potion_envs.views import Position, read_view

_MEANINGS = {
    "size": "the number of games.",
    "seed": "fixes all chance; by default, a new one is drawn.",
    "reward": "score (the change in a seat's score), margin (in its lead over the others' mean) "
    "or win (its share of the win, at the end).",
    "on_illegal": "raise a ValueError, or forfeit the game.",
    "render_mode": "ansi, human or rgb_array.",
    "max_cycles": "truncates a game after so many Parallel steps, or AEC moves for each seat.",
    "threads": "how many step the games.",
}


class Factories(NamedTuple):
    env: Callable[..., Env]
    parallel_env: Callable[..., Parallel]
    batch: Callable[..., Batch]
    from_view: Callable[..., Env]
    batch_from_view: Callable[..., Batch]


def factories(env_id: str, module: str) -> Factories:
    """The functions of a module, whose signatures and help name the game's own options."""

    def env(
        *,
        reward: str = "score",
        on_illegal: str = "raise",
        render_mode: str | None = None,
        max_cycles: int | None = None,
        **options: Any,
    ) -> Env:
        """A PettingZoo AEC environment."""
        return Env(make_game(env_id, **options), reward, on_illegal, render_mode, max_cycles)

    def parallel_env(*, max_cycles: int | None = None, **options: Any) -> Parallel:
        """The same as `env`, for tools that need the Parallel API."""
        return Parallel(env(**options), max_cycles)

    def batch(
        size: int,
        seed: int | None = None,
        *,
        reward: str = "score",
        on_illegal: str = "raise",
        threads: int = 1,
        **options: Any,
    ) -> Batch:
        """Many games stepped at once."""
        places = range(whole(size, "the batch size", 1, MAX_GAMES))
        games = make_game(env_id, **options).drawn(seed_key(seed) % 2**64, places)
        return Batch(games, size, seed=seed, reward=reward, on_illegal=on_illegal, threads=threads)

    def from_view(
        view: Mapping[str, Any],
        seed: int | None = None,
        *,
        reward: str = "score",
        on_illegal: str = "raise",
        render_mode: str | None = None,
        max_cycles: int | None = None,
    ) -> Env:
        """A mid-game environment that is consistent with a view. Hidden parts are sampled."""
        position = _read(view, env_id)
        made = Env(position.game, reward, on_illegal, render_mode, max_cycles)
        made.load(position.sample(seed))
        return made

    def batch_from_view(
        view: Mapping[str, Any],
        size: int,
        seed: int | None = None,
        *,
        reward: str = "score",
        on_illegal: str = "raise",
        threads: int = 1,
    ) -> Batch:
        """Many games sampled to be consistent with a view. Finished games don't restart."""
        position, seed = _read(view, env_id), seed_key(seed) % 2**64
        choices: dict[str, Any] = {"reward": reward, "on_illegal": on_illegal, "threads": threads}
        made = Batch(position.game, size, seed=seed, restart=False, **choices)
        made.load(position.sample(seed, made.size))
        return made

    made = Factories(env, parallel_env, batch, from_view, batch_from_view)
    signatures = {function: inspect.signature(function) for function in made}
    signatures[parallel_env] = signatures[env].replace(return_annotation=Parallel)
    for function, signature in signatures.items():
        function.__module__, function.__qualname__ = module, function.__name__  # for pickle
        _document(function, signature, env_id)
    return made


def _read(view: Mapping[str, Any], env_id: str) -> Position:
    position = read_view(view)
    if position.game.env_id != env_id:
        raise InputError(f"the view's game is {position.game.env_id}, not {env_id}")
    return position


def _document(function: Any, signature: inspect.Signature, env_id: str) -> None:
    """Spell `**options` out, and say what each parameter means."""
    game, options = game_class(env_id), fields(GAMES[env_id].options)
    own = [each for each in signature.parameters.values() if each.name != "options"]
    if "options" in signature.parameters:
        keyword = inspect.Parameter.KEYWORD_ONLY
        added = [inspect.Parameter(each.name, keyword, default=each.default) for each in options]
        own = sorted([*added, *own], key=lambda each: each.kind)
    plain = [each.replace(annotation=each.empty) for each in own]
    function.__signature__ = signature.replace(parameters=plain)
    meanings = _MEANINGS | {each.name: each.metadata["meaning"] for each in options}
    lines = [f"- {each.name}: {meanings[each.name]}" for each in own if each.name in meanings]
    function.__doc__ += (
        f"\n\nIn {game.title}, an observation is {game.layout.size:,} float32 numbers, named by "
        f"`layout`.\nAn action is one of {len(game.moves)}, named by `moves`; `action_mask` "
        "marks the legal ones.\n\n" + "\n".join(lines)
    )
