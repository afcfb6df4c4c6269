"""Our safetensors files: arrays, and a JSON header with a format, a version and a checksum."""

import hashlib
import json
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError, safe_open

from potion_agents.neural.architecture import Arrays
from potion_envs.util.checks import InputError
from potion_envs.util.files import StrPath, check_readable, write_atomically
from potion_envs.util.formats import check_version

_KEY = "potion_zoo"


def write_arrays(
    path: StrPath, kind: str, version: int, arrays: Arrays, facts: dict[str, Any]
) -> None:
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    header = {"format": kind, "version": version, **facts}
    header["sha256"] = _checksum(arrays, header)
    # One key, as safetensors writes several in a different order each time.
    write_atomically(path, safetensors.numpy.save(arrays, {_KEY: json.dumps(header)}))


def read_arrays(
    path: StrPath, kind: str, version: int, limit: int
) -> tuple[Arrays, dict[str, Any]]:
    check_readable(path, limit, f"the {kind}")
    try:
        with safe_open(path, "numpy") as file:
            header = json.loads(file.metadata()[_KEY])
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        found, found_version, checksum = header["format"], header["version"], header.pop("sha256")
    except (SafetensorError, ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path} is damaged, or is not a Potion Zoo {kind}") from None
    if found != kind:
        raise InputError(f"{path} is a {found}, not a {kind}")
    check_version(found_version, version, path)
    if checksum != _checksum(arrays, header):
        raise InputError(f"{path} is damaged: its checksum is wrong")
    return arrays, header


def _checksum(arrays: Arrays, header: dict[str, Any]) -> str:
    digest = hashlib.sha256(json.dumps(header, sort_keys=True).encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()
