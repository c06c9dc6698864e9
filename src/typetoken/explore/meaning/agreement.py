"""How well measured change and found senses agree with people's judgements."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import comb, stdtrit
from scipy.stats.contingency import crosstab

from typetoken.evaluation.scoring.scorer import with_interval
from typetoken.evaluation.scoring.uncertainty import ERROR_RATE, SharedWords
from typetoken.evaluation.tasks.rated import spearman, spearman_influence
from typetoken.evaluation.testsets.items import MIN_ITEMS

DOMINANT = 0.9  # a word has one sense if that many of its usages share it
LEAST_INDEX = -0.5  # that an adjusted Rand index can be


class Estimate(NamedTuple):
    """A value with its 95 % interval over words."""

    words: int
    value: float = np.nan
    low: float = np.nan
    high: float = np.nan


class SenseAgreement(NamedTuple):
    several: Estimate  # the mean adjusted Rand index of the words with several senses
    single: int  # the words with one
    split: int  # those of them that were divided all the same


def change_agreement(scores: Mapping[str, float], rated: Mapping[str, float]) -> Estimate:
    """Spearman's correlation over the words that both have."""
    if len(words := [word for word in scores if word in rated]) < MIN_ITEMS:
        return Estimate(len(words))
    values, gold = (np.array([by_word[word] for word in words]) for by_word in (scores, rated))
    value, influence = float(spearman(values, gold)), spearman_influence(values, gold)
    score = with_interval("spearman", value, influence, SharedWords([[w] for w in words]), -1)
    return Estimate(len(words), value, score.low, score.high)


def mean_index(indexes: Sequence[float]) -> Estimate:
    """The mean of some words' adjusted Rand indexes, with Student's interval."""
    if (count := len(indexes)) < MIN_ITEMS:
        return Estimate(count, float(np.mean(indexes)) if count else np.nan)
    mean = float(np.mean(indexes))
    reach = stdtrit(count - 1, 1 - ERROR_RATE / 2) * np.std(indexes, ddof=1) / np.sqrt(count)
    return Estimate(count, mean, max(mean - reach, LEAST_INDEX), min(mean + reach, 1))


def adjusted_rand(first: Sequence[Any], second: Sequence[Any]) -> float:
    table = crosstab(first, second).count
    both, rows, columns = (comb(counts, 2).sum() for counts in (table, table.sum(1), table.sum(0)))
    expected, most = rows * columns / max(comb(len(first), 2), 1), (rows + columns) / 2
    return float((both - expected) / (most - expected)) if most > expected else 1.0


def sense_agreement(
    words: Collection[str], clustered: Sequence[int], judged: Sequence[str | None]
) -> SenseAgreement:
    """Each argument has an entry for every usage. Those that people gave no sense are left out."""
    pairs, labels = defaultdict(list), defaultdict(set)
    for word, ours, theirs in zip(words, clustered, judged, strict=True):
        labels[word].add(ours)
        if theirs is not None:
            pairs[word].append((ours, theirs))
    indexes, single = [], []
    for word, labelled in pairs.items():
        our_labels, their_labels = zip(*labelled, strict=True)
        if max(map(their_labels.count, set(their_labels))) >= DOMINANT * len(labelled):
            single.append(len(labels[word]) > 1)
        else:
            indexes.append(adjusted_rand(our_labels, their_labels))
    return SenseAgreement(mean_index(indexes), len(single), sum(single))
