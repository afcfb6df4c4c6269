"""What a training script needs for its flags. Copies of the scripts import these from here."""

from potion_envs.flags import GameFlags, given, with_flags
from potion_envs.util.options import option

__all__ = ["GameFlags", "given", "option", "with_flags"]
