"""What a game supplies to `potions export --web`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple


class WebBindings(NamedTuple):
    source: Path  # JavaScript that defines `describe`; the view's types are in the .d.ts beside it
    constants: Callable[[Any], dict[str, Any]]  # from a `Game` to the JSON that `describe` reads
    # The rules that `describe` asks about. Each is exported, with the types of its annotations.
    queries: tuple[Callable[..., Any], ...] = ()
