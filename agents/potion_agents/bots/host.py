"""A bot in a process of its own, which is started again whenever it has hung or died."""

import marshal
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, Self

from potion_agents.bots import child
from potion_agents.bots.process import Ended, Process, Task
from potion_agents.bots.program import Program
from potion_agents.bots.strategy import Answer, Call, Limits, Traits, too_slow
from potion_envs.util.checks import InputError

ENDED = "ended its process"
_GRACE_SECONDS = 1  # a bot that is only a little late keeps its process
_numbers = count()


class Host:
    """It has the methods of a `Strategy`. A pickled one starts a process where it is unpickled."""

    def __init__(
        self, name: str, code: Any, seed: int, traits: Any = None, folder: Path | None = None
    ) -> None:
        self._name, self.code, self._seed, self._folder = name, code, seed, folder or Path.cwd()
        self.traits: Traits = traits
        self.finished: list[int] = []  # the seats that the process may forget
        self._process: Process | None = None
        self._close: Callable[[], Any] = bool
        self._lock, self.seconds = threading.RLock(), 0.0

    def __reduce__(self) -> Any:
        return Host, (self._name, self.code, self._seed, self.traits, self._folder)

    def __deepcopy__(self, _: Any) -> Self:
        return self

    def start(self, seconds: float | None) -> Process:
        """The process, with the bot loaded."""
        if self._process and self._process.is_usable:
            return self._process
        process = Process(self._folder)
        try:
            process.run(bool)  # Python's own start is not on the bot's time
            load = partial(child.load, self._name, self.code, self._seed)
            self.traits, sources = process.run(load, seconds)
        except Ended as end:
            if not end.was_late:
                raise ChildProcessError(f"{self._name} failed to load: it {ENDED}") from None
            cause = f"it passed the time limit of {seconds:g} s (--load-timeout)"
            raise InputError(f"{self._name} failed to load: {cause}") from None
        except Exception:
            process.kill()
            raise
        if sources is not None:
            self.code.sources = sources
        self.close()  # or the last one's pipes would stay open
        self._process, self._is_new = process, True
        self._close = weakref.finalize(self, process.close)
        return process

    def close(self) -> None:
        self._close()

    def run(self, task: Task) -> Any:
        with self._lock:
            return self.start(None).run(task)

    def new_seat(self) -> "Seat":
        return Seat()

    def answers(self, given: Iterable[Call], limits: Limits) -> Iterator[Answer]:
        calls = [child.with_arguments(call, marshal.dumps) for call in given]
        found: dict[int, Answer] = {}
        for place in range(len(calls)):
            if place not in found:
                waiting = [at for at in range(place, len(calls)) if at not in found]
                with self._lock:
                    asked = self._ask([calls[at] for at in waiting], limits)
                found |= {waiting[at]: answer for at, answer in asked.items()}
            yield found[place]

    def _ask(self, calls: list[Call], limits: Limits) -> dict[int, Answer]:
        """The answers up to the process's end, if it ends, which is then the next call's fault."""
        process, own = self.start(limits.load_timeout), limits
        is_loading = self._is_new and isinstance(self.code, Program)
        if is_loading or (self._is_new and "games" in self.traits.wants and limits.move_timeout):
            # A program has yet to start, and a bot that searches may have to compile the game.
            calls, own = calls[:1], limits._replace(move_timeout=limits.load_timeout)
        self._is_new, finished, self.finished = False, self.finished, []
        sent = [(*call[:4], call[4] and call[4].handed_to(self)) for call in calls]
        messages: list[Any] = []
        try:
            patience = own.move_timeout and own.move_timeout + _GRACE_SECONDS
            task = partial(child.answer, sent, own, finished)
            self.seconds += process.run(task, patience, messages)
        except Ended as end:
            stall = too_slow(own) if end.was_late else Answer(None, ENDED, "ended")
            if is_loading and end.was_late:
                fault = f"gave no first answer in {own.move_timeout:g} s (--load-timeout)"
                stall = stall._replace(fault=f"{fault}; does it flush its output?")
            unanswered = set(range(len(calls))) - {place for place, *_ in messages}
            messages += [(place, stall, []) for place in sorted(unanswered)[:1]]
        for place, _, memories in messages:
            for memory, changed in zip(child.memories_of(calls[place]), memories, strict=False):
                memory.clear()
                memory.update(changed)
        return {place: Answer(*answer) for place, answer, _ in messages}


class Seat:
    """Stands for an instance of the bot's class. A copy of this gets a copy of the instance."""

    def __init__(self, pickled: bytes | None = None) -> None:
        self._number, self._pickled = next(_numbers), pickled
        self._host: Host | None = None

    def handed_to(self, host: Host) -> tuple[int, bytes | None]:
        self._host, pickled, self._pickled = host, self._pickled, None
        return self._number, pickled

    def __reduce__(self) -> Any:
        fetch = partial(child.pickled_seat, self._number)
        return Seat, (self._host.run(fetch) if self._host else self._pickled,)

    def __del__(self) -> None:
        if self._host:
            self._host.finished.append(self._number)
