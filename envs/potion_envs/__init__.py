"""The games of Potion Zoo. Importing this registers them with `pettingzoo.make`."""

import lazy_loader
import pettingzoo

from potion_envs.catalogue import GAMES, module_of

__version__ = "0.4.0"
# The names in __init__.pyi, each imported on first use, so that `--help` doesn't load Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

for _env_id in GAMES:
    pettingzoo.register("aec", _env_id, f"{__name__}.{module_of(_env_id)}:env")
    pettingzoo.register("parallel", _env_id, f"{__name__}.{module_of(_env_id)}:parallel_env")
