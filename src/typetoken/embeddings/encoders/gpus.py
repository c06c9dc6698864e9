"""This machine's GPUs and processor, found without torch, and a claim on a GPU."""

import fcntl
import os
import platform
import subprocess
from contextlib import suppress
from pathlib import Path

from typetoken.files.atomic import claim, is_empty
from typetoken.files.workspace import Workspace

# The most states of one batch. CUDA keeps a few such buffers pinned in the host's memory.
GPU_BATCH_BYTES = 1 << 28


def nvidia_gpus() -> int:
    """Counts the GPUs that the driver lists and that this process may use."""
    try:
        listed = subprocess.run(["nvidia-smi", "-L"], capture_output=True, timeout=30).stdout
    except (OSError, subprocess.TimeoutExpired):
        return 0
    count = sum(line.startswith(b"GPU ") for line in listed.splitlines())
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is None:
        return count
    names = visible.split(",")
    valid = (name.startswith(("GPU", "MIG")) or name.strip().isdigit() for name in names)
    return min(count, sum(valid))


def is_apple_silicon() -> bool:
    return (platform.system(), platform.machine()) == ("Darwin", "arm64")


def has_vnni() -> bool:
    """Whether the processor has the instructions that make int8 fast."""
    info = Path("/proc/cpuinfo")
    return info.exists() and "avx512_vnni" in info.read_text()


def claim_gpu(count: int, job: int) -> int:
    """Locks a free GPU until this process ends. If none is free, jobs share them in turn."""
    for number in range(count) if count > 1 else ():
        path = Path(Workspace.GPU_LOCK.format(gpu=f"{platform.node()}-{number}"))
        claim(path, is_empty)
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return number
        os.close(descriptor)
    return job % count
