"""Reading and writing users' files safely."""

import os
import re
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from potion_envs.util.checks import InputError

StrPath = str | os.PathLike[str]


def check_readable(path: StrPath, limit: int, what: str) -> None:
    """Raise a ValueError that names the file, unless it is a plain one of at most `limit` bytes."""
    with _opened(Path(path), limit, what):
        pass


def read_limited(path: StrPath, limit: int, what: str) -> bytes:
    """The content of a file that `check_readable` would pass."""
    with _opened(Path(path), limit, what) as stream:
        return stream.read(limit)


@contextmanager
def _opened(file: Path, limit: int, what: str) -> Iterator[BinaryIO]:
    try:
        if not file.is_file():
            cause = "is not a file" if file.exists() else "does not exist"
            raise InputError(f"{what} {file} {cause}")
        with file.open("rb") as stream:
            if os.fstat(stream.fileno()).st_size > limit:
                raise InputError(f"{what} {file} is larger than the limit of {limit:,} bytes")
            yield stream
    except OSError as error:
        raise InputError(f"{what} {file} cannot be read: {error.strerror}") from None


def is_draft(file: Path) -> bool:
    """Whether this is what `write_atomically` leaves when it is killed."""
    return re.fullmatch(r"\..+\.[0-9a-f]{8}\.tmp", file.name) is not None


def prepare_folder(path: StrPath) -> Path:
    """A new or empty folder that can be written. Ask before a long run, not only after it."""
    folder = Path(path)
    if folder.exists() and not (folder.is_dir() and all(map(is_draft, folder.iterdir()))):
        raise InputError(f"{folder} is in use: choose a new or empty folder")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(folder)) from None
    return folder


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
