"""Reading and writing users' files safely."""

import os
import uuid
from pathlib import Path

StrPath = str | os.PathLike[str]


def read_limited(path: StrPath, limit: int, what: str) -> bytes:
    """Read a plain file of at most `limit` bytes, or raise a ValueError that names it."""
    file = Path(path)
    try:
        if not file.is_file():
            cause = "is not a file" if file.exists() else "does not exist"
            raise ValueError(f"{what} {file} {cause}")
        with file.open("rb") as stream:
            data = stream.read(limit + 1)
    except OSError as error:
        raise ValueError(f"{what} {file} cannot be read: {error.strerror}") from None
    if len(data) > limit:
        raise ValueError(f"{what} {file} is larger than the limit of {limit:,} bytes")
    return data


def is_in_use(folder: Path) -> bool:
    """Whether filling this folder could overwrite something."""
    return folder.exists() and (not folder.is_dir() or any(folder.iterdir()))


def write_atomically(path: StrPath, data: bytes | str) -> None:
    """Write a file so that a crash leaves either the old content or the new."""
    file = Path(path)
    draft = file.with_name(f".{file.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        with draft.open("wb") as stream:
            stream.write(data.encode() if isinstance(data, str) else data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(file)) from None
    finally:
        draft.unlink(missing_ok=True)
