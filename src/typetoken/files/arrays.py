"""Large arrays, stored as they lie in memory: a line of JSON, their bytes, and a checksum."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from typetoken.core.errors import DamagedFileError
from typetoken.files.versioned_json import check_version

FORMAT_VERSION = 1


def _magic_line(kind: str) -> bytes:
    return f"typetoken {kind}\n".encode()


def _bytes_of(array: np.ndarray) -> memoryview:
    return array.reshape(-1).view(np.uint8).data


def is_array_file(path: Path, kind: str) -> bool:
    with path.open("rb") as file:
        return file.read(len(_magic_line(kind))) == _magic_line(kind)


def write_arrays(path: Path, kind: str, arrays: Mapping[str, np.ndarray]) -> None:
    layout = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
    header = json.dumps({"version": FORMAT_VERSION, "arrays": layout})
    with path.open("wb") as file:
        file.write(_magic_line(kind) + f"{header}\n".encode())
        checksum = 0
        for content in map(_bytes_of, arrays.values()):
            file.write(content)
            checksum = zlib.crc32(content, checksum)
        file.write(checksum.to_bytes(4))


def read_arrays(
    path: Path, kind: str, into: Mapping[str, np.ndarray] | None = None
) -> Mapping[str, np.ndarray]:
    """Reads and verifies the arrays. With `into`, those are filled in place."""
    if not is_array_file(path, kind):
        raise DamagedFileError(path, f"it holds no {kind}")
    with path.open("rb") as file:
        file.readline()
        try:
            header = json.loads(file.readline())
            version = header["version"]
        except (ValueError, KeyError):
            raise DamagedFileError(path, "its first lines are broken") from None
        check_version(path, version, FORMAT_VERSION)
        layout = header["arrays"]
        arrays = into or {name: np.empty(shape, dtype) for name, (dtype, shape) in layout.items()}
        if layout != {name: [a.dtype.str, list(a.shape)] for name, a in arrays.items()}:
            raise DamagedFileError(path, "its arrays have other sizes than expected")
        checksum = 0
        for content in (_bytes_of(arrays[name]) for name in layout):
            file.readinto(content)
            checksum = zlib.crc32(content, checksum)
        if file.read(5) != checksum.to_bytes(4):
            raise DamagedFileError(path, "it fails its checksum")
    return arrays
