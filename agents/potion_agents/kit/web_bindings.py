"""What a game supplies to `potions export --web`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple


class WebBindings(NamedTuple):
    # JavaScript that defines `describe` and `report`. Beside it are its .d.ts, and its .html
    # for the example page.
    source: Path
    constants: Callable[[Any], dict[str, Any]]  # from a `Game` to the JSON that `source` reads
    parts: Callable[[int], dict[str, Any]]  # of an action: its verb, colour, card and place
    # The rules that `source` asks about. Each is exported, with the types of its annotations.
    queries: tuple[Callable[..., Any], ...]
