"""Hashes that are the same on every machine and in every run."""

import hashlib
import json
from pathlib import Path


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fingerprint(*values: object) -> str:
    """Twelve hex digits of the SHA-256 of JSON values."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:12]


def seeded_rank(seed: int, *values: object) -> int:
    """A random but stable number: sorting by it samples alike when other entries come and go."""
    return int(fingerprint(seed, *values), 16)


def key_factor(seed: int) -> int:
    """The factor that turns sentences' hashes into sampling keys. It is odd, so invertible."""
    return int(fingerprint(seed) + fingerprint(seed, 0), 16) % 2**64 | 1
