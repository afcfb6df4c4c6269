"""The modules beside a user's code, kept apart from another bot's of the same names."""

import pkgutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from types import ModuleType

_OURS = ("__main__", "potion_envs", "potion_agents", "potion_training", "potion_cli")
_STANDARD_LIBRARY = Path(threading.__file__).parent
_folders: set[Path] = set()
_one_at_a_time = threading.RLock()  # as threads share `sys.modules`


class Neighbours:
    """What one piece of code has imported from its folder. Others never see these modules."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._names = {module.name for module in pkgutil.iter_modules([str(folder)])}
        self._modules: dict[str, ModuleType] = {}
        _folders.add(folder)

    @contextmanager
    def importable(self) -> Iterator[None]:
        """Run the code inside this: when it loads, and for each call."""
        with _one_at_a_time if len(_folders) > 1 else nullcontext():
            hidden = {name: sys.modules.pop(name) for name in self._namesakes()}
            sys.modules.update(self._modules)
            count = len(sys.modules)
            sys.path.insert(0, str(self._folder))
            try:
                yield
            finally:
                sys.path.remove(str(self._folder))
                new = list(sys.modules)[count:] if len(sys.modules) > count else []
                self._modules |= {name: sys.modules[name] for name in filter(self._holds, new)}
                for name in self._modules:
                    sys.modules.pop(name, None)
                sys.modules.update(hidden)

    def files(self) -> list[Path]:
        """Of the folder's modules that are in use. Ask inside `importable`."""
        return [_place_of(name) for name in filter(self._holds, list(sys.modules))]

    def _holds(self, name: str) -> bool:
        place, root = _place_of(name), self._folder / name.partition(".")[0]
        return root.name not in _OURS and (str(place) == f"{root}.py" or place.is_relative_to(root))

    def _namesakes(self) -> list[str]:
        """The user's other modules, which an import would find in place of the folder's."""
        taken = sys.modules.keys() & self._names
        tops = {name for name in taken if not (is_library(_place_of(name)) or self._holds(name))}
        return [name for name in [*sys.modules] if name.partition(".")[0] in tops] if tops else []


def is_library(file: Path) -> bool:
    is_installed = not {"site-packages", *_OURS}.isdisjoint(file.parts)
    return is_installed or file.is_relative_to(_STANDARD_LIBRARY)


def _place_of(name: str) -> Path:
    """A module's file, or the folder of a package without an __init__.py."""
    facts = getattr(sys.modules.get(name), "__dict__", {})
    return Path(facts.get("__file__") or next(iter(facts.get("__path__", ())), _STANDARD_LIBRARY))
