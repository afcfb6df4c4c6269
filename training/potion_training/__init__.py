"""PPO for the games of Potion Zoo. It needs the `train` extra."""

import lazy_loader

from potion_envs.util.extras import require

# The names in __init__.pyi, each imported on first use.
_find, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name in __all__:
        require("train", "torch", "sb3_contrib", "matplotlib", "psutil")
    return _find(name)
