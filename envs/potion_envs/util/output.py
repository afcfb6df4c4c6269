"""Text for a console that may lack some characters, as redirected output on Windows does."""

from collections.abc import Iterable
from typing import TextIO


def encodable(text: str, stream: TextIO | None, ornaments: Iterable[str] = ()) -> str:
    """Escape characters that the stream cannot encode, or drop them if they are decorative."""
    encoding = getattr(stream, "encoding", None) or "utf-8"
    for ornament in ornaments:
        if not ornament.encode(encoding, "ignore"):
            text = text.replace(ornament, "")
    return text.encode(encoding, "backslashreplace").decode(encoding)
