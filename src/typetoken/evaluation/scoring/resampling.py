"""Bootstrap samples. They depend on the seed and the items, never on the model."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from typetoken.core.streams import Stream
from typetoken.evaluation.tasks.task import Item, Task
from typetoken.evaluation.testsets.items import Items

BOOTSTRAPS = 2000
SAMPLES_AT_ONCE = 20
MAX_REPEATED_SHARE = 0.05  # of a test set's pairs; so few repeats do not narrow an interval
Blocks = Iterable[np.ndarray]  # each with a row of item numbers per sample


def _bootstrap_samples(task: Task, gold: np.ndarray, seed: int) -> Blocks:
    """Resample the items. Classes keep their sizes, so that none is ever missing."""
    random = Stream.BOOTSTRAP.generator(seed)
    strata = task.strata(gold)
    order, sizes = np.argsort(strata, kind="stable"), np.bincount(strata)
    firsts, limits = np.repeat(np.cumsum(sizes) - sizes, sizes), np.repeat(sizes, sizes)
    shape = SAMPLES_AT_ONCE, len(gold)
    for _ in range(BOOTSTRAPS // SAMPLES_AT_ONCE):
        if len(sizes) == 1:  # the same numbers, several times as fast
            yield random.integers(len(gold), size=shape)
        else:
            yield order[firsts + random.integers(limits, size=shape)]


def samples_of_pairs(
    testsets: Sequence[tuple[Task, Sequence[Item]]], seed: int
) -> Iterator[list[np.ndarray]]:
    """Each sample's items in every test set. Pairs are drawn, and items follow their pairs.

    An item of two pairs comes as often as the product of their draws (Owen 2007).
    """
    number: dict[tuple[str, ...], int] = {}
    pairs = [
        np.array([[number.setdefault(p, len(number)) for p in task.pairs(item)] for item in items])
        for task, items in testsets
    ]
    random, count = Stream.BOOTSTRAP.generator(seed), len(number)
    for _ in range(BOOTSTRAPS):
        drawn = np.bincount(random.integers(count, size=count), minlength=count)
        yield [np.repeat(np.arange(len(ids)), drawn[ids].prod(axis=1))[None] for ids in pairs]


def _samples(task: Task, gold: np.ndarray, seed: int, items: Sequence[Item]) -> Blocks:
    pairs = [pair for item in items for pair in task.pairs(item)]
    if len(set(pairs)) >= (1 - MAX_REPEATED_SHARE) * len(pairs):
        return _bootstrap_samples(task, gold, seed)
    return (sample for (sample,) in samples_of_pairs([(task, items)], seed) if sample.size)


def _scores(task: Task, outcomes: np.ndarray, gold: np.ndarray, blocks: Blocks) -> np.ndarray:
    """Score each sample. With a row of `outcomes` per run of cross-validation, take their mean."""
    scorers = [task.sample_scorer(row, gold) for row in np.atleast_2d(outcomes)]
    return np.concatenate([np.mean([score(b) for score in scorers], axis=0) for b in blocks])


def bootstrap_scores(
    task: Task, outcomes: np.ndarray, gold: np.ndarray, seed: int, items: Sequence[Item] = ()
) -> np.ndarray:
    """The score of each bootstrap sample. Without `items`, all outcomes count as independent."""
    return _scores(task, outcomes, gold, _samples(task, gold, seed, items))


def bootstrap_rows(items: Items, outcomes: np.ndarray, seed: int, count: int) -> np.ndarray:
    """(rows, count): the first samples' scores, for each row of outcomes apart."""
    blocks: list[np.ndarray] = []
    for block in _samples(items.kind, items.gold, seed, items.items):
        blocks.append(block)
        if sum(map(len, blocks)) >= count:
            break
    scorers = (items.kind.sample_scorer(row, items.gold) for row in outcomes)
    return np.array([np.concatenate(list(map(score, blocks)))[:count] for score in scorers])


def whole_score(task: Task, outcomes: np.ndarray, gold: np.ndarray) -> float:
    """The score on all items, by the samples' scorer, which spares the import of scipy.stats."""
    return float(_scores(task, outcomes, gold, [np.arange(len(gold))[None]])[0])


def interval(samples: np.ndarray) -> tuple[float, float]:
    """The middle 95 %."""
    finite = samples[np.isfinite(samples)]
    low, high = np.percentile(finite, [2.5, 97.5]) if len(finite) else (np.nan, np.nan)
    return float(low), float(high)


def simultaneous(values: np.ndarray, samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Bounds that hold for all values at once with 95 %, and so also for one picked afterwards.

    `samples` has a row for each value.
    """
    finite = samples[:, np.isfinite(samples).all(axis=0)]
    if finite.shape[1] < 2:
        return values + np.nan, values + np.nan
    spread = finite.std(axis=1, ddof=1)
    errors = np.abs(finite - values[:, None]) / np.where(spread > 1e-12, spread, np.inf)[:, None]
    reach = np.percentile(errors.max(axis=0), 95) * spread
    return values - reach, values + reach
