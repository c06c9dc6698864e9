"""The sense encoder beside what the best published encoder costs: XLM-R large on whole usages."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks.harness import Timing, race, row
from typetoken.config.encoders import SENSE_ENCODER
from typetoken.explore.meaning.usage_graphs import read_usage_graphs
from typetoken.explore.meaning.usages import Usage, UsageReader

LARGE = "FacebookAI/xlm-roberta-large"
USAGES, FOR_PEER, BATCH = 960, 48, 4  # the peer's time is scaled to all


def _plain(usages: Sequence[Usage]) -> Callable[[], Any]:
    import torch
    import transformers

    torch.set_num_threads(1)
    tokenizer = transformers.AutoTokenizer.from_pretrained(LARGE)
    model = transformers.AutoModel.from_pretrained(LARGE).eval()
    texts = sorted((usage.text for usage in usages), key=len)  # which spares it most padding

    @torch.inference_mode()
    def encode() -> None:
        for first in range(0, len(texts), BATCH):
            batch = texts[first : first + BATCH]
            model(**tokenizer(batch, padding=True, truncation=True, return_tensors="pt"))

    return encode


def _ours(usages: Sequence[Usage]) -> Callable[[], Any]:
    import torch

    from typetoken.embeddings.encoders.encode import OccurrenceEncoder
    from typetoken.embeddings.encoders.fetch import fetched_now

    torch.set_num_threads(1)
    read, encode = (
        UsageReader("german"),
        OccurrenceEncoder(fetched_now(SENSE_ENCODER), ["sum"], "auto"),
    )
    return lambda: len(encode([read(u.word, u.text, u.start, u.end) for u in usages]))


def against_large(graphs: Path) -> Iterator[str]:
    usages = random.Random(1).sample(read_usage_graphs(graphs).usages, USAGES)
    step = USAGES // FOR_PEER  # so that its share has texts of all lengths
    share = sorted(usages, key=lambda usage: len(usage.text))[step // 2 :: step]
    peer, ours = race([_plain, tuple(share)], [_ours, tuple(usages)], clock=time.process_time)
    scaled = Timing([step * seconds for seconds in peer.seconds], None, peer.peak_mb)
    yield row(f"{USAGES:,} usages, against XLM-R large", scaled, ours)
