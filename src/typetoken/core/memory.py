"""How much memory this process has needed."""

import resource
import sys
from pathlib import Path


def peak_megabytes() -> float:
    status = Path("/proc/self/status")
    if status.exists() and (peak_line := status.read_bytes().partition(b"VmHWM:")[2]):
        return int(peak_line.split()[0]) / 1000  # getrusage would start from the parent's peak
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)
