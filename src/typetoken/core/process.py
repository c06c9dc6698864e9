"""What this process has used: the libraries' releases, and its peak of memory."""

import gc
import resource
import sys
from contextlib import suppress
from importlib import metadata
from pathlib import Path

_DISTRIBUTIONS = (
    "baycomp", "gensim", "matplotlib", "nltk", "numba", "numpy", "pandas", "pyarrow", "scipy",
    "simplemma", "tokenizers", "torch", "transformers", "fasttext-community", "fasttext", "HanTa",
)  # fmt: skip


def collect_garbage_seldom() -> None:
    """By default, imports and large tables set off thousands of sweeps."""
    gc.set_threshold(100_000)


def library_versions() -> dict[str, str]:
    """Of those that have been imported."""
    versions = {}
    for name in _DISTRIBUTIONS:
        if name.removesuffix("-community") in sys.modules:
            with suppress(metadata.PackageNotFoundError):
                versions[name] = metadata.version(name)
    return versions


def peak_megabytes() -> float:
    status = Path("/proc/self/status")
    if status.exists() and (peak_line := status.read_bytes().partition(b"VmHWM:")[2]):
        return int(peak_line.split()[0]) / 1000  # getrusage would start from the parent's peak
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)
