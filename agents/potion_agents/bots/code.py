"""A user's code, named as `my_bot.py:choose` or `package.module:name`, and its errors."""

import atexit
import hashlib
import importlib
import shutil
import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from potion_envs.util.checks import InputError
from potion_envs.util.files import read_limited

MAX_SOURCE_BYTES = 16 * 2**20
_OURS = ("potion_envs", "potion_agents", "potion_training", "potion_cli")
_STANDARD_LIBRARY = Path(traceback.__file__).parent
_imported: set[str] = set()  # by earlier loads, from the users' folders


class Code:
    """Once loaded, it carries its files, so it loads the same later or on another machine."""

    def __init__(self, module: str, attribute: str, what: str = "the bot") -> None:
        self.folder, self.module, self.attribute = Path.cwd(), module, attribute
        self.sources: dict[str, bytes] = {}
        if module.endswith(".py"):
            file = Path(module).expanduser().absolute()
            self.folder, self.module = file.parent, file.name
            self.sources[file.name] = read_limited(file, MAX_SOURCE_BYTES, what)

    def load(self) -> Any:
        """Run it in this process, with its folder first on `sys.path` from now on."""
        folder = self.folder if self._is_unchanged() else self._copy()
        sys.path[:] = dict.fromkeys([str(folder), *sys.path])
        importlib.invalidate_caches()
        while _imported:  # they may have been edited, or be another folder's of the same names
            sys.modules.pop(_imported.pop(), None)
        earlier = set(sys.modules)
        try:
            is_file = self.module in self.sources
            module = self._run_file(folder) if is_file else importlib.import_module(self.module)
        except (Exception, SystemExit) as error:
            raise InputError(f"{self.module} failed to load: {describe_failure(error)}") from error
        for name in set(sys.modules) - earlier:
            file = Path(getattr(sys.modules[name], "__dict__", {}).get("__file__") or __file__)
            if file.is_relative_to(folder) and file.suffix == ".py" and not is_library(file):
                source = read_limited(file, MAX_SOURCE_BYTES, "the module")
                self.sources[file.relative_to(folder).as_posix()] = source
                _imported.add(name)
        return self._attribute_of(module)

    def _is_unchanged(self) -> bool:
        files = ((self.folder / name, source) for name, source in self.sources.items())
        return all(file.is_file() and file.read_bytes() == source for file, source in files)

    def _copy(self) -> Path:
        folder = Path(tempfile.mkdtemp(prefix="potion-bot-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        for name, source in self.sources.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(source)
        return folder

    def _run_file(self, folder: Path) -> ModuleType:
        """The file is a module of its own, whatever its name."""
        source = self.sources[self.module]
        module = ModuleType("_potion_code_" + hashlib.sha256(source).hexdigest()[:16])
        module.__file__ = str(folder / self.module)
        sys.modules[module.__name__] = module
        exec(compile(source, module.__file__, "exec"), vars(module))
        return module

    def _attribute_of(self, module: ModuleType) -> Any:
        try:
            return attrgetter(self.attribute)(module)
        except AttributeError:
            defined = ", ".join(
                name
                for name, value in vars(module).items()
                if name[0] != "_" and getattr(value, "__module__", None) == module.__name__
            )
            raise InputError(
                f"{self.module} has no {self.attribute!r}; it defines {defined or 'nothing'}"
            ) from None


def is_library(file: Path) -> bool:
    is_installed = not {"site-packages", *_OURS}.isdisjoint(file.parts)
    return is_installed or file.is_relative_to(_STANDARD_LIBRARY)


def describe_failure(error: BaseException, with_message: bool = True) -> str:
    """An exception from a user's code, with the last line of theirs that it passed."""
    places = [
        f" ({frame.f_code.co_filename}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_code.co_filename.startswith("<frozen")
        and not is_library(Path(frame.f_code.co_filename))
    ]
    try:
        message = f": {error}" if with_message else ""
    except BaseException:
        message = ", which cannot be printed"
    return f"{type(error).__name__}{message}{''.join(places[-1:])}"


@contextmanager
def errors_named(kind: str) -> Iterator[None]:
    """Say which piece of the user's code raised, and in which line."""
    try:
        yield
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"the {kind} raised {describe_failure(error)}") from error
