"""A user's code, named as `my_bot.py:choose` or `package.module:name`, here and in workers."""

import atexit
import hashlib
import importlib
import shutil
import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from potion_agents.bots.neighbours import Neighbours, is_library
from potion_envs.util.checks import InputError
from potion_envs.util.files import check_readable, read_limited

MAX_SOURCE_BYTES = 16 * 2**20
_FILE_MODULE = "_potion_bot_"


@dataclass(frozen=True)
class BotCode:
    folder: Path
    module: str  # a file in the folder, or a dotted name
    attribute: str
    sources: dict[str, bytes]  # the files that it imported from the folder

    def __reduce__(self) -> Any:
        return BotCode, (self.folder, self.module, self.attribute, self.sources)

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(self.folder)

    def load(self) -> tuple[Any, "BotCode"]:
        """Run the code again, from a copy if this machine lacks the files or they have changed."""
        folder = self.folder
        if not all(_holds(folder / name, source) for name, source in self.sources.items()):
            folder = Path(tempfile.mkdtemp(prefix="potion-bot-"))
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
            for name, source in self.sources.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(source)
        return _run(folder, self.module, self.attribute)


def load_code(module: str, attribute: str, what: str = "the bot") -> tuple[Any, BotCode]:
    """What the name stands for, and all that another process needs to find it too."""
    if module.endswith(".py"):
        file = Path(module).expanduser().absolute()
        check_readable(file, MAX_SOURCE_BYTES, what)
        return _run(file.parent, file.name, attribute)
    return _run(Path.cwd(), module, attribute)


def describe_failure(error: BaseException) -> str:
    """An exception from a user's code, with the last line of theirs that it passed."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith("<frozen") and not is_library(Path(frame.filename))
    ]
    place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"


@contextmanager
def errors_named(kind: str) -> Iterator[None]:
    """Say which piece of the user's code raised, and in which line."""
    try:
        yield
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"the {kind} raised {describe_failure(error)}") from error


def _holds(file: Path, source: bytes) -> bool:
    try:
        return file.read_bytes() == source
    except OSError:
        return False


def _run(folder: Path, name: str, attribute: str) -> tuple[Any, BotCode]:
    code = BotCode(folder, name, attribute, {})
    if name.endswith(".py"):
        code.sources[name] = read_limited(folder / name, MAX_SOURCE_BYTES, "the bot")
    if str(folder) not in sys.path:
        sys.path.append(str(folder))  # for imports inside code that is no bot, such as a network
    importlib.invalidate_caches()
    with code.neighbours.importable():
        try:
            if code.sources:
                module = _run_file(folder / name, code.sources[name])
            else:
                module = importlib.import_module(name)
        except (Exception, SystemExit) as error:
            raise InputError(f"{name} failed to load: {describe_failure(error)}") from error
        for file in code.neighbours.files():
            if file.suffix == ".py":
                source = read_limited(file, MAX_SOURCE_BYTES, "the module")
                code.sources[file.relative_to(folder).as_posix()] = source
    return _attribute(module, code), code


def _run_file(file: Path, source: bytes) -> ModuleType:
    """Each file is a module of its own, whatever its name."""
    module = ModuleType(_FILE_MODULE + hashlib.sha256(bytes(file)).hexdigest()[:16])
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    exec(compile(source, file, "exec"), vars(module))
    return module


def _attribute(module: ModuleType, code: BotCode) -> Any:
    try:
        return attrgetter(code.attribute)(module)
    except AttributeError:
        defined = [
            name
            for name, value in vars(module).items()
            if not name.startswith("_") and getattr(value, "__module__", None) == module.__name__
        ]
        raise InputError(
            f"{code.module} has no {code.attribute!r}; it defines {', '.join(defined) or 'nothing'}"
        ) from None
