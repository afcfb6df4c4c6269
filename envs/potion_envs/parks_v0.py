"""Parks & Potions. Options: `players=3`, `mode="base"`, `cards="standard"`, `challenge=None`."""

from potion_envs.version import Version

__all__ = ["batch", "env", "from_view", "parallel_env"]

_version = Version("parks", __name__)
env = _version.env
parallel_env = _version.parallel_env
batch = _version.batch
from_view = _version.from_view
