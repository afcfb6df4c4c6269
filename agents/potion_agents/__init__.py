"""Whatever picks moves, and how it is measured. Importing this registers the Gymnasium envs."""

import lazy_loader

from potion_agents.one_seat import register as _register
from potion_envs import __version__ as __version__

# The names in __init__.pyi, each imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

_register()
