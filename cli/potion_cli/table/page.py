"""What the table's page and the replay's share: their files, and scenes as data for them."""

from importlib.resources import files
from typing import Any

from potion_envs.drawing.scene import Scene
from potion_envs.drawing.svg import document


def page_file(name: str) -> str:
    return (files("potion_cli.table") / "pages" / name).read_text(encoding="utf-8")


class Drawings:
    """Each distinct panel is sent once, as most are the same from one frame to the next."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[str, float], int] = {}

    @property
    def all(self) -> list[tuple[str, float]]:
        """Each one's SVG, and the size of its smallest text."""
        return list(self._numbers)

    def table(self, scene: Scene) -> dict[str, Any]:
        """The scene, with numbers for its panels."""
        rows = []
        for row in (row for row in scene.rows if not row.vacant):
            keys = [
                (document(panel.width, row.height, None, [panel.drawing]), panel.smallest_text)
                for panel in row.panels
            ]
            panels = [self._numbers.setdefault(key, len(self._numbers)) for key in keys]
            rows.append(row._asdict() | {"panels": panels})
        return scene._asdict() | {"rows": rows}
