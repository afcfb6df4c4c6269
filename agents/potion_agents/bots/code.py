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
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from potion_envs.util.files import check_readable, read_limited

MAX_SOURCE_BYTES = 16 * 2**20
_FILE_MODULE = "_potion_bot_"
_NEVER_SHIPPED = ("__main__", "potion_envs", "potion_agents", "potion_training", "potion_cli")


@dataclass(frozen=True)
class BotCode:
    folder: Path
    module: str  # a file in the folder, or a dotted name
    attribute: str
    sources: dict[str, bytes]  # the files that it imported from the folder

    def load(self) -> Any:
        """Run the code again, from a copy if this machine lacks the files or they have changed."""
        if all(_holds(self.folder / name, source) for name, source in self.sources.items()):
            return _run(self)[0]
        folder = Path(tempfile.mkdtemp(prefix="potion-bot-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        for name, source in self.sources.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(source)
        return _run(replace(self, folder=folder))[0]


def load_code(module: str, attribute: str, what: str = "the bot") -> tuple[Any, BotCode]:
    """What the name stands for, and all that another process needs to find it too."""
    if module.endswith(".py"):
        file = Path(module).expanduser().absolute()
        check_readable(file, MAX_SOURCE_BYTES, what)
        return _run(BotCode(file.parent, file.name, attribute, {}))
    return _run(BotCode(Path.cwd(), module, attribute, {}))


def describe_failure(error: BaseException) -> str:
    """An exception from a user's code, with the last line of theirs that it passed."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith("<frozen") and not _is_library(Path(frame.filename))
    ]
    place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"


@contextmanager
def blamed(kind: str) -> Iterator[None]:
    """Say which of the user's parts raised, and in which line."""
    try:
        yield
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        raise ValueError(f"the {kind} raised {describe_failure(error)}") from error


def _is_library(file: Path) -> bool:
    standard = file.is_relative_to(Path(traceback.__file__).parent)
    return standard or not {"site-packages", *_NEVER_SHIPPED}.isdisjoint(file.parts)


def _holds(file: Path, source: bytes) -> bool:
    try:
        return file.read_bytes() == source
    except OSError:
        return False


def _run(code: BotCode) -> tuple[Any, BotCode]:
    sources = {}
    if code.module.endswith(".py"):
        sources[code.module] = read_limited(code.folder / code.module, MAX_SOURCE_BYTES, "the bot")
    with _importing_from(code.folder):
        try:
            if sources:
                module = _run_file(code.folder / code.module, sources[code.module])
            else:
                module = importlib.import_module(code.module)
        except (Exception, SystemExit) as error:
            raise ValueError(f"{code.module} failed to load: {describe_failure(error)}") from error
        for file in _modules_in(code.folder).values():
            if file is not None and file.suffix == ".py":
                name = file.relative_to(code.folder).as_posix()
                sources[name] = read_limited(file, MAX_SOURCE_BYTES, "the module")
    return _attribute(module, code), replace(code, sources=sources)


def _run_file(file: Path, source: bytes) -> ModuleType:
    """Each file is a module of its own, whatever its name."""
    module = ModuleType(_FILE_MODULE + hashlib.sha256(bytes(file)).hexdigest()[:16])
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    exec(compile(source, file, "exec"), vars(module))
    return module


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let code import its neighbours, and keep them apart from another bot's of the same names."""
    before = set(sys.modules)
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        for name in _modules_in(folder).keys() - before:
            del sys.modules[name]
        sys.path.remove(str(folder))
        if str(folder) not in sys.path:
            sys.path.append(str(folder))  # for imports inside the bot's functions


def _modules_in(folder: Path) -> dict[str, Path | None]:
    """The modules that were imported from a folder, and their files."""
    found: dict[str, Path | None] = {}
    for name, module in list(sys.modules.items()):
        top = name.partition(".")[0]
        if top in _NEVER_SHIPPED or not isinstance(module, ModuleType):
            continue
        file = vars(module).get("__file__")
        root = str(folder / top)
        if file is None:  # a package without an __init__.py
            if "__path__" in vars(module) and Path(root).is_dir():
                found[name] = None
        elif file == f"{root}.py" or (file.startswith(root) and Path(file).is_relative_to(root)):
            found[name] = Path(file)
    return found


def _attribute(module: ModuleType, code: BotCode) -> Any:
    try:
        return attrgetter(code.attribute)(module)
    except AttributeError:
        defined = [
            name
            for name, value in vars(module).items()
            if not name.startswith("_") and getattr(value, "__module__", None) == module.__name__
        ]
        raise ValueError(
            f"{code.module} has no {code.attribute!r}; it defines {', '.join(defined) or 'nothing'}"
        ) from None
