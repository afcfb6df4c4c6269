from . import parks_v0 as parks_v0
from . import poison_v0 as poison_v0

__version__: str
