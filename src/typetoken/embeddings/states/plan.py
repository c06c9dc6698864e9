"""The step that finds the sampled occurrences without stored states, and requests them."""

import math
import uuid
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from typetoken.core.progress import log
from typetoken.corpus.sampling.occurrences import Sample
from typetoken.corpus.shards import for_encoder, read_sentences
from typetoken.embeddings.encoders.align import Span, crop_long_sentence, within_reach
from typetoken.embeddings.encoders.families import Card
from typetoken.embeddings.states.choice import Choice, store_for
from typetoken.files import records
from typetoken.files.arrow import table_writer
from typetoken.files.atomic import atomic
from typetoken.files.versioned_json import write_stored

MIN_SENTENCES_PER_JOB = 5000  # fewer are not worth loading the model
REQUEST = pa.schema(
    [
        ("text", pa.string()),
        ("ids", pa.list_(pa.uint64())),
        ("starts", pa.list_(pa.int32())),
        ("ends", pa.list_(pa.int32())),
    ]
)


def plan_extraction(
    sample: Path,
    sentences: list[Path],
    card: Path,
    plan: Path,
    precision: str,
    keep: list[str],
    forward_versions: dict[str, str],
    jobs: int,
    choice: Choice,
) -> list[Path]:
    """Writes a request for each job. `precision` and `forward_versions` only enter the recipe."""
    store = store_for(Card.read(card), keep, choice)
    sampled = Sample.read(sample)
    missing = np.flatnonzero(store.contents().find(sampled.ids) < 0)
    count = len(np.unique(sampled.hashes[missing]))  # with terms, some are read more than once
    log.info(f"{len(missing):,} of {len(sampled.hashes):,} occurrences are not stored yet")
    jobs = min(jobs, math.ceil(count / MIN_SENTENCES_PER_JOB))
    # New names each time: Snakemake must not take an old receipt for this request's.
    paths = [plan.parent / f"request-{uuid.uuid4().hex[:12]}.arrow" for _ in range(jobs)]
    with ExitStack() as stack:
        writers = []
        for job, path in enumerate(paths):
            draft = stack.enter_context(atomic(path))
            facts: dict[str, Any] = {"store": store.model_dump(), "job": job}
            writers.append(stack.enter_context(table_writer(draft, "request", REQUEST, **facts)))
        sent = 0
        for batch in requested_sentences(sampled, missing, sentences):
            batch = _cut(batch, store.reach) if store.reach else batch
            for job, writer in enumerate(writers):
                writer.write_batch(batch.take(np.arange((job - sent) % jobs, len(batch), jobs)))
            sent += len(batch)
    for path in paths:
        records.register(path)
    requests = {path.stem: len(range(job, sent, jobs)) for job, path in enumerate(paths)}
    write_stored(plan, {"store": store.model_dump(), "requests": requests})
    return paths


def requested_sentences(
    sample: Sample, chosen: np.ndarray, shards: Sequence[Path]
) -> Iterator[pa.RecordBatch]:
    """The sentences of the chosen occurrences, each once and with all its targets."""
    if not len(chosen):
        return
    order = chosen[np.argsort(sample.hashes[chosen])]
    ordered = sample.hashes[order]
    firsts = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1]]))
    hashes, bounds = ordered[firsts], np.append(firsts, len(order)).astype(np.int32)
    columns = (sample.ids, sample.starts, sample.starts + sample.lengths)
    targets = [pa.ListArray.from_arrays(bounds, column[order]) for column in columns]
    words = pa.DictionaryArray.from_arrays(
        sample.owners[order], pa.array(sample.words, pa.string())
    )
    terms = pa.ListArray.from_arrays(bounds, words)
    waiting = np.ones(len(hashes), bool)
    for shard in shards:
        for batch in read_sentences(shard, ["text", "hash", "starts", "lengths", "edits"]):
            batch_hashes, rows = np.unique(batch["hash"].to_numpy(), return_index=True)
            positions = np.minimum(np.searchsorted(hashes, batch_hashes), len(hashes) - 1)
            hit = (hashes[positions] == batch_hashes) & waiting[positions]
            if hit.any():
                waiting[positions[hit]] = False
                taken = [column.take(positions[hit]) for column in targets]
                if "edits" in batch.schema.names:
                    yield _with_terms(batch.take(rows[hit]), *taken[:2], terms.take(positions[hit]))
                else:
                    yield pa.record_batch([batch["text"].take(rows[hit]), *taken], schema=REQUEST)


def _with_terms(sentences: pa.RecordBatch, *targets: pa.ListArray) -> pa.RecordBatch:
    """A request in which each target is spelt as its term, in a copy of the sentence."""
    requested: defaultdict[str, list[Span]] = defaultdict(list)
    for row, *fields in zip(sentences.to_pylist(), *(t.to_pylist() for t in targets), strict=True):
        for occurrence, start, term in zip(*fields, strict=True):
            sentence, first, end = for_encoder(row, start, term)
            for text, spans in crop_long_sentence(sentence, [Span(occurrence, first, end)]):
                requested[text] += spans
    return _request(requested)


def _cut(request: pa.RecordBatch, reach: int) -> pa.RecordBatch:
    """A request in which each target has only the words round it."""
    requested: defaultdict[str, list[Span]] = defaultdict(list)
    for row in request.to_pylist():
        for occurrence, *span in zip(row["ids"], row["starts"], row["ends"], strict=True):
            text, start, end = within_reach(row["text"], span[0], span[1], reach)
            requested[text].append(Span(occurrence, start, end))
    return _request(requested)


def _request(requested: Mapping[str, list[Span]]) -> pa.RecordBatch:
    columns = [[[target[n] for target in spans] for spans in requested.values()] for n in range(3)]
    return pa.record_batch([list(requested), *columns], schema=REQUEST)
