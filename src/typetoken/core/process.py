"""A process's settings, and what it has used: the libraries' releases and its peak of memory."""

import ctypes
import gc
import os
import platform
import resource
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import metadata
from pathlib import Path

_DISTRIBUTIONS = (
    "baycomp", "gensim", "matplotlib", "nltk", "numba", "numpy", "pandas", "pyarrow", "scipy",
    "simplemma", "tokenizers", "torch", "transformers", "fasttext-community", "fasttext", "HanTa",
)  # fmt: skip
_M_ARENA_MAX = -8  # as in malloc.h


def collect_garbage_seldom() -> None:
    """By default, imports and large tables set off thousands of sweeps."""
    gc.set_threshold(100_000)


def share_one_heap() -> None:
    """For a server, whose threads would each keep the most that they have ever needed."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def return_memory() -> None:
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def on_one_thread() -> dict[str, str]:
    """The environment for a process whose libraries compute on one thread."""
    limits = ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "NUMEXPR_NUM", "VECLIB_MAXIMUM")
    return os.environ | {f"{limit}_THREADS": "1" for limit in limits}


@contextmanager
def stops_handled_by(handler: Callable[[int, object], None] | signal.Handlers) -> Iterator[None]:
    """Gives the signals to stop another handler inside the block. An ignored one stays so."""
    in_main = threading.current_thread() is threading.main_thread()
    with ExitStack() as restore:
        for stop in (signal.SIGINT, signal.SIGTERM) if in_main else ():
            if signal.getsignal(stop) is not signal.SIG_IGN:
                restore.callback(signal.signal, stop, signal.signal(stop, handler))
        yield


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
