"""The device that an encoder runs on. A GPU counts only once it has computed something."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from typetoken.core.errors import InputError, first_line
from typetoken.core.progress import log
from typetoken.embeddings.encoders.gpus import claim_gpu, nvidia_gpus

GPU_FULL = "The GPU has too little free memory. Free it, or set 'device: cpu'."
NO_INT8 = "int8 is for encoders built like BERT, and {model} is not. Set 'precision: float32'."
CPU = torch.device("cpu")


def is_out_of_memory(error: BaseException) -> bool:
    """Goes also by the message, since only torch's CUDA allocator has a class for it."""
    words = ("out of memory", "CUBLAS_STATUS_ALLOC_FAILED")
    return isinstance(error, torch.OutOfMemoryError) or any(word in str(error) for word in words)


@contextmanager
def one_thread() -> Iterator[int]:
    """Keeps each of torch's operations on one thread. Gives the number that it had."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield threads
    finally:
        torch.set_num_threads(threads)


def choose_device(device: str, precision: str = "float32", job: int | None = None) -> torch.device:
    """The device for the config's `device`. With its number, a job claims a free GPU."""
    if device == "cpu" or precision == "int8":
        return CPU
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    kind = next((kind for kind in available if available[kind] and device in (kind, "auto")), None)
    if kind:
        try:
            return _probe_device(kind, getattr(torch, precision), job)
        except Exception as error:  # torch's classes for this differ between its releases
            cause = first_line(error)
            fault = f"torch {torch.__version__} cannot drive the GPU in {precision} ({cause})"
            remedy = "Free its memory" if is_out_of_memory(error) else "Install a build for it"
    elif device == "auto" and not nvidia_gpus():
        return CPU
    else:
        fault = f"torch {torch.__version__} finds no GPU that it can drive"
        remedy = "Install a build for the GPU and its driver, and on a cluster ask for a GPU"
    return fall_back(device, fault, remedy)


def fall_back(device: str, fault: str, remedy: str) -> torch.device:
    """To the CPU, unless the config's `device` insists on a GPU."""
    if device != "auto":
        raise InputError(
            f"'device: {device}' is set, but {fault}. {remedy}, or set 'device: auto'."
        )
    log.warning(f"warning: {fault}, so the CPU encodes. {remedy}, or set 'device: cpu'.")
    return CPU


def _probe_device(kind: str, dtype: torch.dtype, job: int | None) -> torch.device:
    """Multiplies two matrices, since a build without kernels for a GPU calls it available."""
    device = torch.device(kind)
    with warnings.catch_warnings(action="ignore"):  # torch's own warning fills a screen
        if kind == "cuda":
            if job is not None:
                torch.cuda.set_device(claim_gpu(torch.cuda.device_count(), job))
            device = torch.device(kind, torch.cuda.current_device())
        square = torch.ones(8, 8, dtype=dtype, device=device)
        (square @ square).sum().item()
    return device
