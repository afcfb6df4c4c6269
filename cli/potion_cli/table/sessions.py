"""Starts a session from a saved game, or from the previous game's options."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from potion_agents.levels import LEVELS
from potion_agents.loading import BUILT_IN
from potion_agents.reports.console import command_line
from potion_cli.table.session import Session, free_name
from potion_envs.catalogue import env_id_of, game_names, make_game
from potion_envs.game import Game
from potion_envs.records import MAX_BYTES, load_record, person_in
from potion_envs.util.checks import InputError, one_of, string, whole
from potion_envs.util.files import read_limited

OPPONENTS = (*LEVELS, "champion", "master")
_ADVISER = "master"


def resumed(
    path: Path,
    game: str | None,
    against: Sequence[str],
    adviser: str,
    seat: int | None,
    save_to: Path | None,
) -> Session:
    """It is saved in place only if it is the person's own game, at the same seat."""
    stored, record = read_limited(path, MAX_BYTES, "the record"), load_record(path)
    if game is not None and env_id_of(game) != record.game.env_id:
        raise InputError(f"{path} is a game of {record.game.name}, not of {game}")
    if record.forfeit is not None:
        raise InputError(f"the game in {path} ended with a forfeit, so it cannot go on")
    own_seat = person_in(record)
    if (seat := own_seat if seat is None else seat) is None:
        raise InputError(f"no person played in {path}: say with --seat where you sit")
    whole(seat, "the seat", 0, record.game.players - 1)
    if not against:
        against = [name for other, name in enumerate(record.players or ()) if other != seat]
        # A file never makes us run code or open another file.
        if not _are_built_in(against) or len(against) < record.game.players - 1:
            raise InputError(
                f"not all others in {path} are built-in agents: name them with --against"
            )
    in_place = (save_to is None and seat == own_seat) or (
        save_to is not None and save_to.exists() and save_to.samefile(path)
    )
    return Session(
        record.game,
        against,
        adviser=adviser,
        seat=seat,
        save_to=path if in_place else save_to,
        earlier=record,
        stored=stored if in_place else None,
    )


def where_saved(session: Session, web: bool = False) -> str:
    """The game's file, if any, and the command that resumes it, with any flags that it needs."""
    if session.save_to is None or session.unsaved:
        return ""
    against = [] if _are_built_in(session.against) else session.against
    flags = [word for name in against for word in ("--against", name)]
    flags += ["--hint", session.adviser] * (session.adviser != _ADVISER) + ["--web"] * web
    command = command_line("potions", "play", "--resume", session.save_to, *flags)
    place = session.moved or f"The game is saved in {session.save_to}"
    return place if session.view["over"] else f"{place}\nTo go on: {command}"


def _are_built_in(agents: Sequence[str]) -> bool:
    return all(re.sub(r":\d+$", "", name) in BUILT_IN for name in agents)


class Sessions:
    """The games of one visit to the table. A new one keeps the cards and house rules."""

    def __init__(self, first: Session) -> None:
        self.played = [first]

    @property
    def current(self) -> Session:
        return self.played[-1]

    def menu(self) -> dict[str, Any]:
        """What `begin` may be asked for, and what is chosen now."""
        games = {name: self._entry(name) for name in game_names()}
        game, against = self.current.game, ", ".join(dict.fromkeys(self.current.against))
        mode = next(label for label, o in self._modes(game.name).items() if _fits(game, o))
        now = {"game": game.name, "mode": mode, "players": game.players}
        opponents = list(dict.fromkeys(filter(None, [*OPPONENTS, against])))
        return {"games": games, "opponents": opponents, "now": now | {"against": against}}

    def begin(self, asked: Mapping[str, Any]) -> None:
        menu, last = self.menu(), self.current
        name = game_names()[one_of(asked.get("game"), "game", game_names())]
        modes = self._modes(name)
        mode = list(modes.values())[one_of(asked.get("mode"), "mode", list(modes))]
        one_of(against := string(asked.get("against"), "against"), "against", menu["opponents"])
        kept = self._played(name)
        options = (kept[-1].game.options if kept else {}) | dict(mode)
        options["players"] = whole(asked.get("players"), "players", 1, 99)
        game = make_game(name, **options)
        agents = [against] if against in OPPONENTS else last.against[: max(1, game.players - 1)]
        adviser = kept[-1].adviser if kept else _ADVISER
        seat = last.seat if last.seat < game.players else 0
        last.save()
        file = (first := self.played[0].save_to) and free_name(first)
        self.played.append(Session(game, agents, adviser=adviser, seat=seat, save_to=file))

    def _played(self, name: str) -> list[Session]:
        return [session for session in self.played if session.game.name == name]

    def _modes(self, name: str) -> dict[str, Mapping[str, Any]]:
        """The standard modes, and any other that has been played."""
        modes = dict(make_game(name).display.modes)
        for game in (session.game for session in self._played(name)):
            if not any(_fits(game, options) for options in modes.values()):
                modes[game.variant.capitalize()] = {game.variant_option: game.variant}
        return modes

    def _entry(self, name: str) -> dict[str, Any]:
        """Each mode's numbers of players, and the options that a new game keeps."""
        usual, modes = make_game(name), self._modes(name)
        printed = {label: make_game(name, **each).table_sizes for label, each in modes.items()}
        # Two can play any game for several, if only by a house rule.
        sizes = {label: list(range(min(2, n.start), n.stop)) for label, n in printed.items()}
        chosen = set().union(["players"], *modes.values())
        last = played[-1].game.options if (played := self._played(name)) else {}
        keeps = {k: v for k, v in last.items() if k not in chosen and v != usual.options.get(k)}
        return {"title": usual.title, "modes": sizes, "keeps": keeps}


def _fits(game: Game, options: Mapping[str, Any]) -> bool:
    return options.items() <= game.options.items()
