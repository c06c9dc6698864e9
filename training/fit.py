"""One pass over the examples, and how well the result tells senses apart in others."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

import torch
from scipy.stats import mannwhitneyu
from torch.nn import functional

from training.bundles import OTHER, SAME
from training.frozen import Example
from training.network import TopLayers
from typetoken.core.progress import Progress
from typetoken.corpus.documents import in_blocks

BATCH = 48  # usages
RATE, HEAD_RATE, WARM_UP = 1.2e-3, 2e-4, 10


def _batches(examples: Sequence[Example]) -> list[list[Example]]:
    return list(in_blocks(examples, BATCH, lambda example: len(example.usages)))


def _pairs(examples: Sequence[Example]) -> Iterator[tuple[int, int, float, float]]:
    """Two usages by their places among all, their cosine, and their weight.

    An example weighs as much as it has usages, and each kind of pair in it equally.
    """
    first = 0
    for usages, pairs in examples:
        kinds = Counter(cosine for *_, cosine in pairs)
        for a, b, cosine in pairs:
            yield first + a, first + b, cosine, len(usages) / len(kinds) / kinds[cosine]
        first += len(usages)


def _vectors(network: TopLayers, batch: Sequence[Example]) -> torch.Tensor:
    return network([usage for example in batch for usage in example.usages])


def fit(network: TopLayers, examples: Sequence[Example], seed: int) -> None:
    batches = _batches(random.Random(seed).sample(examples, len(examples)))
    low_rank = network.layers.parameters()
    optimiser = torch.optim.AdamW(low_rank, RATE, (0.9, 0.98), weight_decay=0, fused=True)
    optimiser.add_param_group({"params": network.head, "lr": HEAD_RATE})
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / WARM_UP, 1 - step / len(batches))
    )
    progress = Progress("batches", len(batches))
    for batch in batches:
        a, b, wanted, weights = map(torch.tensor, zip(*_pairs(batch), strict=True))
        vectors = _vectors(network, batch)
        errors = functional.cosine_similarity(vectors[a], vectors[b]) - wanted
        optimiser.zero_grad()
        (weights @ errors**2 / weights.sum()).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()
        progress.advance(1)


@torch.no_grad()
def separation(network: TopLayers, examples: Sequence[Example]) -> float:
    """How often a pair of one sense is closer than a pair of two (AUC). Chance gives 0.5."""
    vectors = torch.cat([_vectors(network, batch) for batch in _batches(examples)])
    vectors -= vectors.mean(dim=0)  # as a comparison centres them
    a, b, wanted, _ = map(torch.tensor, zip(*_pairs(examples), strict=True))
    cosines = functional.cosine_similarity(vectors[a], vectors[b])
    same, other = cosines[wanted == SAME], cosines[wanted == OTHER]
    return mannwhitneyu(same, other).statistic / len(same) / len(other)
