"""Opens an encoder of any family, and turns windows into their targets' states."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from pkgutil import resolve_name
from typing import Any, Protocol

import numpy as np
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from typetoken.core.cells import state_names
from typetoken.core.errors import InputError
from typetoken.core.progress import Progress, log
from typetoken.embeddings.encoders.align import MAX_PIECES, Aligner, Reading, Span, Window
from typetoken.embeddings.encoders.devices import (
    CPU,
    GPU_FULL,
    choose_device,
    fall_back,
    is_out_of_memory,
    one_thread,
)
from typetoken.embeddings.encoders.families import FAMILIES, Card, gains_from_int8
from typetoken.embeddings.encoders.gpus import GPU_BATCH_BYTES, has_vnni
from typetoken.embeddings.encoders.packed import onednn_supports
from typetoken.embeddings.encoders.probes import PROBES

# On a CPU, a batch's intermediate results should stay in the cache.
BATCH_PIECES = {"cpu": 1024, "mps": 8192, "cuda": 65536}
# All but cuDNN's attention, which compiles a kernel for each of a corpus's hundreds of shapes.
ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
# Of a GPU's last layer against the CPU's in float32. Rounding stays far below, and a fault above.
TOLERANCE = {"float32": 0.01, "float16": 0.1, "bfloat16": 0.3}


@dataclass(frozen=True)
class EncodedBatch:
    """States on their way to the host. The device may go on with the next batch meanwhile."""

    targets: list[Span]
    sentences: int
    _states: torch.Tensor
    _total: torch.Tensor  # of the states: finite only if they all are
    _arrived: Any = None

    def wait(self) -> np.ndarray:
        """The targets' pieces, one row of bytes each."""
        if self._arrived is not None:
            self._arrived.synchronize()
        if not self._total.isfinite():
            raise InputError("The encoder's states overflow. Set 'precision: float32'.")
        return self._states.flatten(1).view(torch.uint8).numpy()


class Network(Protocol):
    def states(
        self, pieces: torch.Tensor, lengths: Sequence[int], rows: torch.Tensor, depth: int
    ) -> Iterator[torch.Tensor]:
        """The given rows of the input embedding and of the first `depth` layers."""


def _open(card: Card, dtype: torch.dtype, device: torch.device) -> tuple[Aligner, Network]:
    try:
        return resolve_name(FAMILIES[card.reader].opener)(card, dtype, device)
    except RuntimeError as error:
        if is_out_of_memory(error):
            raise InputError(GPU_FULL) from None
        raise


class OccurrenceEncoder:
    def __init__(
        self,
        card: Card,
        planes: Sequence[str],
        precision: str = "float32",
        device: str = "cpu",
        job: int | None = None,
    ) -> None:
        """`precision` and `device` are as in the config. With its number, a job claims a GPU."""
        self.device = choose_device(device, "float32" if precision == "auto" else precision, job)
        if precision == "auto":
            is_faster = self.device == CPU and has_vnni() and gains_from_int8(card)
            precision = "int8" if is_faster else "float32"
        products = getattr(torch, precision)
        self._dtype = products if products.is_floating_point else torch.float32  # of the states
        self.aligner, self._network = _open(card, products, self.device)
        if self.device != CPU and (error := self._error_against_cpu(card)) > TOLERANCE[precision]:
            fault = f"the GPU's states in {precision} differ from the CPU's by {error:.1%}"
            self.device = fall_back(device, fault, "Install another release of torch")
            self.aligner, self._network = _open(card, products, self.device)
        if self.device == CPU and self._dtype.itemsize == 2 and not onednn_supports(self._dtype):
            log.warning(
                f"warning: on this processor {precision} may be many times slower than float32. "
                "Set 'precision: float32'."
            )
        self._is_int8 = precision == "int8"
        self._planes, self._states = list(planes), state_names(card.depth)
        self._shape = (len(planes), card.width)
        self._depth = card.depth if "sum" in planes else self._states.index(planes[-1])
        self.batch_pieces = BATCH_PIECES[self.device.type]
        self.batch_rows = GPU_BATCH_BYTES // (len(planes) * card.width * self._dtype.itemsize)

    @torch.inference_mode()
    def _error_against_cpu(self, card: Card) -> float:
        """A wrong kernel need not fail, so real sentences are held against the CPU's result."""
        sentences = self.aligner.whole([PROBES[0], PROBES[0], PROBES[3]])
        pieces, lengths = torch.tensor([*chain(*sentences)]), list(map(len, sentences))

        def last_layer(network: Network, device: torch.device) -> torch.Tensor:
            rows = torch.arange(len(pieces), device=device)
            with sdpa_kernel(ATTENTION):
                return list(network.states(pieces.to(device), lengths, rows, card.depth))[-1].cpu()

        expected = last_layer(_open(card, torch.float32, CPU)[1], CPU)
        error = (last_layer(self._network, self.device) - expected).norm() / expected.norm()
        return float(error.nan_to_num(torch.inf))

    def states(self, readings: Sequence[Reading]) -> list[np.ndarray]:
        """Each target's states as (pieces, planes, width); none if a piece is unknown."""
        spans = [(text, [Span(index, *span)]) for index, (text, *span) in enumerate(readings)]
        windows = [window for window in self.aligner.windows(spans) if window.pieces]
        states = [np.empty((0, *self._shape), np.float32)] * len(readings)
        progress = Progress("sentences", len(windows))
        for batch in self.encode(windows):
            rows = torch.from_numpy(batch.wait()).view(self._dtype).float().numpy()
            ends = np.cumsum([target.end - target.start for target in batch.targets])
            for target, target_rows in zip(batch.targets, np.split(rows, ends[:-1]), strict=True):
                states[target.id] = target_rows.reshape(-1, *self._shape)
            progress.advance(batch.sentences)
        return states

    def __call__(self, readings: Sequence[Reading]) -> np.ndarray:
        """(occurrences, planes, width): the means over the pieces, and 0 if one is unknown."""
        means = [pieces.sum(axis=0) / max(len(pieces), 1) for pieces in self.states(readings)]
        return np.array(means, np.float32).reshape(-1, *self._shape)

    def encode(self, windows: Sequence[Window]) -> Iterator[EncodedBatch]:
        waiting = sorted(windows, key=lambda window: len(window.pieces))
        return self._side_by_side(waiting) if self._is_int8 else self._in_turn(waiting)

    def _side_by_side(self, waiting: list[Window]) -> Iterator[EncodedBatch]:
        """Each batch on one thread: in int8 a quarter of the work lies between the products."""
        batches = []
        while waiting:
            batches.append(waiting[-self._batch_size(waiting) :])
            del waiting[-len(batches[-1]) :]
        with one_thread() as threads, ThreadPoolExecutor(threads) as pool:
            yield from pool.map(self._encode_batch, batches)

    def _in_turn(self, waiting: list[Window]) -> Iterator[EncodedBatch]:
        while waiting:
            # The longest come first, so a lack of memory shows at once.
            count = self._batch_size(waiting)
            try:
                with sdpa_kernel(ATTENTION):
                    encoded = self._encode_batch(waiting[-count:])
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                if self.batch_pieces < MAX_PIECES:
                    raise InputError(GPU_FULL) from None
                self.batch_pieces //= 2
                log.info(f"out of memory; going on with batches of {self.batch_pieces:,} pieces")
                continue
            del waiting[-count:]
            yield encoded

    def _batch_size(self, waiting: Sequence[Window]) -> int:
        """How many of the last windows make a batch, by their pieces and by the states kept."""
        last = waiting[-max(1, self.batch_pieces // len(waiting[-1].pieces)) :]
        rows = np.cumsum([sum(t.end - t.start for t in w.targets) for w in reversed(last)])
        return max(1, int(np.count_nonzero(rows <= self.batch_rows)))

    def _to_device(self, numbers: list[int]) -> torch.Tensor:
        pinned = self.device.type == "cuda"  # other memory may be freed before it is copied
        return torch.tensor(numbers, pin_memory=pinned).to(self.device, non_blocking=pinned)

    @torch.inference_mode()
    def _encode_batch(self, windows: Sequence[Window]) -> EncodedBatch:
        pieces: list[int] = []
        rows: list[int] = []
        for window in windows:
            for target in window.targets:
                rows.extend(range(len(pieces) + target.start, len(pieces) + target.end))
            pieces += window.pieces
        lengths = [len(window.pieces) for window in windows]
        kept = torch.zeros(len(rows), *self._shape, device=self.device)
        states = self._network.states(
            self._to_device(pieces), lengths, self._to_device(rows), self._depth
        )
        for name, state in zip(self._states, states, strict=False):
            if name in self._planes:
                kept[:, self._planes.index(name)] = state
            if "sum" in self._planes:
                kept[:, -1] += state
        kept = kept.to(self._dtype)
        targets = [target for window in windows for target in window.targets]
        results = kept, kept.sum(dtype=torch.float32)
        if self.device.type != "cuda":
            return EncodedBatch(targets, len(windows), results[0].cpu(), results[1].cpu())
        host, total = (
            torch.empty(t.shape, dtype=t.dtype, pin_memory=True).copy_(t, non_blocking=True)
            for t in results
        )
        arrived = torch.cuda.current_stream(self.device).record_event()
        return EncodedBatch(targets, len(windows), host, total, arrived)
