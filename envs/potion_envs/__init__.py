"""The games of Potion Zoo. Importing this registers them with `pettingzoo.make`."""

from typing import TYPE_CHECKING

import pettingzoo

from potion_envs.catalogue import GAMES, module_of
from potion_envs.util.lazy import export_lazily

if TYPE_CHECKING:
    from potion_envs import parks_v0, poison_v0

__all__ = ["parks_v0", "poison_v0"]
__version__ = "0.4.0"
export_lazily(__name__, {name: f"{__name__}.{name}" for name in __all__})

for _env_id in GAMES:
    pettingzoo.register("aec", _env_id, f"{__name__}.{module_of(_env_id)}:env")
    pettingzoo.register("parallel", _env_id, f"{__name__}.{module_of(_env_id)}:parallel_env")
