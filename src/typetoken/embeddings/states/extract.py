"""The step that encodes a request's sentences and stores their target words' states."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch

from typetoken.core.progress import Progress, log
from typetoken.corpus.documents import in_blocks
from typetoken.embeddings.encoders.align import Span, Window
from typetoken.embeddings.encoders.encode import EncodedBatch, OccurrenceEncoder
from typetoken.embeddings.encoders.families import Card
from typetoken.embeddings.states.store import PartWriter, Store
from typetoken.files.arrow import read_batches, read_facts
from typetoken.files.versioned_json import write_stored

SENTENCES_AT_ONCE = 4000  # sorted by length together
BATCHES_IN_FLIGHT = 2


def extract(request: Path, card: Path, receipt: Path, device: str, threads: int) -> None:
    torch.set_num_threads(threads)
    facts = read_facts(request, "request")
    store, job = Store(**facts["store"]), facts["job"]
    encoder = OccurrenceEncoder(Card.read(card), store.written_planes, store.precision, device, job)
    log.info(f"encoding on {encoder.device} in {store.precision}")
    encoded = encode_request(request, encoder, store)
    log.info(f"encoded {encoded:,} sentences")
    write_stored(receipt, {"sentences": encoded, "device": encoder.device.type})


def encode_request(request: Path, encoder: OccurrenceEncoder, store: Store) -> int:
    progress = Progress("sentences", sum(map(len, read_batches(request, "request"))))
    return encode_sentences(_unstored(request, store, progress), encoder, store, progress)


def encode_sentences(
    given: Iterable[tuple[str, list[Span]]],
    encoder: OccurrenceEncoder,
    store: Store,
    progress: Progress,
) -> int:
    """Three threads overlap: one splits sentences, this one computes, one writes."""
    blocks = in_blocks(given, SENTENCES_AT_ONCE, lambda sentence: 1)
    chunks = map(encoder.aligner.windows, blocks)
    written: deque[Future[None]] = deque()
    sentences = 0
    with (
        PartWriter(store) as writer,
        ThreadPoolExecutor(1) as ahead,
        ThreadPoolExecutor(1) as behind,
    ):

        def write(batch: EncodedBatch) -> None:
            writer.add([(t.id, t.end - t.start) for t in batch.targets], batch.wait())
            progress.advance(batch.sentences)

        def next_chunk() -> list[Window] | None:
            return next(chunks, None)

        upcoming = ahead.submit(next_chunk)
        while (windows := upcoming.result()) is not None:
            upcoming = ahead.submit(next_chunk)
            unknown = [(w.targets[0].id, 0) for w in windows if not w.pieces]
            written.append(behind.submit(writer.add, unknown, np.empty((0, 0), np.uint8)))
            for batch in encoder.encode([window for window in windows if window.pieces]):
                sentences += batch.sentences
                written.append(behind.submit(write, batch))
                while len(written) > BATCHES_IN_FLIGHT:
                    written.popleft().result()
        for pending in written:
            pending.result()
    return sentences


def _unstored(request: Path, store: Store, progress: Progress) -> Iterator[tuple[str, list[Span]]]:
    """The request without what an earlier, interrupted attempt has stored."""
    contents = store.contents()
    for batch in read_batches(request, "request"):
        ids, starts, ends = (batch[name].values.to_numpy() for name in ("ids", "starts", "ends"))
        spans = list(map(Span, ids.tolist(), starts.tolist(), ends.tolist()))
        missing = (contents.find(ids) < 0).tolist()
        bounds = batch["ids"].offsets.to_pylist()
        for text, first, last in zip(batch["text"].to_pylist(), bounds, bounds[1:], strict=False):
            if wanted := [spans[i] for i in range(first, last) if missing[i]]:
                yield text, wanted
            elif progress.total:
                progress.total -= 1
