"""How a session comes from another game: a saved one goes on, or a new one follows the last."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from potion_agents.levels import LEVELS
from potion_agents.loading import BUILT_IN
from potion_cli.table.session import Session, free_name
from potion_envs.catalogue import env_id_of, game_names, make_game
from potion_envs.records import MAX_BYTES, load_record, person_in
from potion_envs.util.checks import one_of, string, whole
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
        raise ValueError(f"{path} is a game of {record.game.name}, not of {game}")
    if record.forfeit is not None:
        raise ValueError(f"the game in {path} ended with a forfeit, so it cannot go on")
    own_seat = person_in(record)
    if (seat := own_seat if seat is None else seat) is None:
        raise ValueError(f"no person played in {path}: say with --seat where you sit")
    whole(seat, "the seat", 0, record.game.players - 1)
    if not against:
        against = [name for other, name in enumerate(record.players or ()) if other != seat]
        # A file never makes us run code or open another file.
        known = all(re.sub(r":\d+$", "", name) in BUILT_IN for name in against)
        if not known or len(against) < record.game.players - 1:
            raise ValueError(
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


class Sessions:
    """The games of one visit to the table. A new one keeps the cards and house rules."""

    def __init__(self, first: Session) -> None:
        self.played = [first]

    @property
    def current(self) -> Session:
        return self.played[-1]

    def menu(self) -> dict[str, Any]:
        """What `begin` may be asked for, and what is chosen now."""
        games = {}
        for name in game_names():
            game = make_game(name)
            modes = {
                label: list(make_game(name, **options).table_sizes)
                for label, options in game.display.modes.items()
            }
            games[name] = {"title": game.title, "modes": modes}
        game, against = self.current.game, ", ".join(dict.fromkeys(self.current.against))
        fitting = [
            label for label, o in game.display.modes.items() if o.items() <= game.options.items()
        ]
        now = {"game": game.name, "mode": next(iter(fitting), ""), "players": game.players}
        opponents = list(dict.fromkeys(filter(None, [*OPPONENTS, against])))
        return {"games": games, "opponents": opponents, "now": now | {"against": against}}

    def begin(self, asked: Mapping[str, Any]) -> None:
        menu, last = self.menu(), self.current
        name = game_names()[one_of(asked.get("game"), "game", game_names())]
        modes = make_game(name).display.modes
        mode = list(modes.values())[one_of(asked.get("mode"), "mode", list(modes))]
        one_of(against := string(asked.get("against"), "against"), "against", menu["opponents"])
        kept = [s for s in self.played if s.game.name == name]
        options = (kept[-1].game.options if kept else {}) | dict(mode)
        game = make_game(
            name, **options | {"players": whole(asked.get("players"), "players", 1, 99)}
        )
        agents = [against] if against in OPPONENTS else last.against[: max(1, game.players - 1)]
        adviser = kept[-1].adviser if kept else _ADVISER
        seat = last.seat if last.seat < game.players else 0
        last.save()
        file = (first := self.played[0].save_to) and free_name(first)
        self.played.append(Session(game, agents, adviser=adviser, seat=seat, save_to=file))
