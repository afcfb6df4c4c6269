"""The games of an unfinished run, a line for each chunk, so that it can be resumed."""

import json
import reprlib
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from potion_agents.arena.contest import Cause, Contest, Moves, Played
from potion_agents.reports.tables import Faults
from potion_envs.util.checks import InputError, keyed
from potion_envs.util.files import check_readable, write_atomically
from potion_envs.util.formats import check_version

JOURNAL_FILE = "progress.jsonl"
FORMAT, FORMAT_VERSION = "progress", 1
MAX_BYTES = 2**33


class _Chunk(msgspec.Struct, omit_defaults=True):
    contest: str
    start: int  # its first deal
    scores: list[int]
    wins: list[float]
    moves: Sequence[Moves]
    faults: Mapping[int, Faults]
    causes: Sequence[Cause]
    healed: list[int] | None = None


class Journal:
    """Without a folder it keeps nothing. `run` is all that a resumed run must have the same."""

    def __init__(self, folder: Path | None = None, **run: Any) -> None:
        self._file = folder and folder / JOURNAL_FILE
        self._head = json.loads(json.dumps({"format": FORMAT, "version": FORMAT_VERSION, **run}))
        self._chunks: list[_Chunk] = []
        self._lock = threading.Lock()
        self.set_aside: dict[str, str] = {}  # each one's cause
        if self._file and self._file.exists():
            check_readable(self._file, MAX_BYTES, "the run's progress")
            try:
                self._read(self._file)
            except (ValueError, RecursionError) as error:
                raise InputError(f"the run in {folder} cannot be resumed: {error}") from None

    def chunks_of(self, contest: Contest) -> dict[int, Played]:
        """By their first deals."""
        found = {}
        for each in self._chunks:
            if each.contest == contest.label:
                deals = len(each.scores) // (contest.schedule.games_per_deal * contest.game.players)
                chairs = contest.schedule.chairs(range(each.start, each.start + max(1, deals)))
                scores = np.array(each.scores, np.int32).reshape(chairs.shape)
                wins = np.array(each.wins, np.float32).reshape(chairs.shape)
                healed = np.reshape(each.healed, chairs.shape) if each.healed else None
                rest = each.moves, each.faults, each.causes
                found[each.start] = Played(chairs, scores, wins, *rest, healed=healed)
        return found

    def add_chunk(self, contest: Contest, start: int, played: Played) -> None:
        if self._file:
            scores, wins = played.scores.ravel().tolist(), played.wins.ravel().tolist()
            healed = None if played.healed is None else played.healed.ravel().tolist()
            rest = played.moves, played.faults, played.causes, healed
            self._add(_Chunk(contest.label, start, scores, wins, *rest))

    def add_set_aside(self, name: str, cause: str) -> None:
        self._add({"set_aside": {name: cause}})

    def close(self) -> None:
        """Chunks that were still under way are not kept."""
        with self._lock:
            self._file = None

    def _add(self, entry: Any) -> None:
        with self._lock:
            if self._file:
                if not self._file.exists():
                    write_atomically(self._file, json.dumps(self._head))
                # Each line begins with its break, so one that a kill cut short spoils no other.
                with self._file.open("a") as stream:
                    stream.write("\n" + json.dumps(msgspec.to_builtins(entry)))

    def _read(self, file: Path) -> None:
        with file.open("rb") as lines:
            head = keyed(json.loads(next(lines, b"")), JOURNAL_FILE, ("version",))
            check_version(head["version"], FORMAT_VERSION, JOURNAL_FILE)
            _check_same(head, self._head)
            for line in lines:
                try:
                    entry = keyed(json.loads(line), f"a line of {JOURNAL_FILE}", ())
                except json.JSONDecodeError:
                    continue  # its games are played again
                if "set_aside" in entry:
                    self.set_aside |= msgspec.convert(entry["set_aside"], dict[str, str])
                else:
                    self._chunks.append(msgspec.convert(entry, _Chunk, str_keys=True))


def _check_same(then: Mapping[str, Any], now: Mapping[str, Any], within: str = "") -> None:
    for key in {**then, **now}:
        old, new = then.get(key), now.get(key)
        if isinstance(old, dict) and isinstance(new, dict) and list(old) == list(new):
            _check_same(old, new, f"{within}{key} ")
        elif json.dumps(old) != json.dumps(new):
            shown = [reprlib.repr(list(n) if isinstance(n, dict) else n) for n in (old, new)]
            raise InputError(f"it began with {within}{key} {shown[0]}, not {shown[1]}")
