"""Draws the steps for a chunk of text: which words to keep, their windows, and the negatives."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from typetoken.core.kernels import kernel

MAX_CONTEXTS = 10  # in a step; a wider window takes several, or their sum would overshoot
MAX_WEIGHT = 3  # how many of the libraries' negatives a shared one stands for
MAX_TARGETS = 2**22  # drawn at once by a thread; a chunk has fewer under ordinary settings


class Sampling(NamedTuple):
    """How words, windows and negatives are drawn. These come from an alias table (Walker 1977)."""

    keep: np.ndarray  # the chance of each word's occurrences
    aliases: np.ndarray  # for each word: the chance that it stands for itself, and who else does
    window: int
    shrink: bool
    negatives: int  # for each context


class Steps(NamedTuple):
    """Step s has the `targets` from `bounds[s]` up to `bounds[s + 1]`: contexts, then negatives."""

    centres: np.ndarray
    contexts: np.ndarray  # how many
    bounds: np.ndarray
    targets: np.ndarray


@kernel
def _build_alias_table(left: np.ndarray) -> np.ndarray:
    table = np.empty((len(left), 2), np.uint32)
    for word in range(len(left)):
        table[word, 0], table[word, 1] = 0, word
    underfull = [word for word in range(len(left)) if left[word] < 1]
    overfull = [word for word in range(len(left)) if left[word] >= 1]
    while len(underfull) and len(overfull):
        word, donor = underfull.pop(), overfull[-1]
        table[word, 0], table[word, 1] = int(left[word] * 2**32), donor
        left[donor] -= 1 - left[word]
        if left[donor] < 1:
            underfull.append(overfull.pop())
    return table


def alias_table(weights: np.ndarray) -> np.ndarray:
    """For each word, the chance out of 2³² that it is drawn as itself, and its alias."""
    return _build_alias_table(weights / weights.mean())


@kernel
def _random(seed: np.uint64, draw: int) -> tuple[np.int64, np.int64]:
    """Two numbers below 2³², by SplitMix64."""
    bits = seed + np.uint64(draw) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    return np.int64(bits >> np.uint64(32)), np.int64(bits & np.uint64(0xFFFFFFFF))


@kernel
def _draw_windows(
    words: np.ndarray, sentences: np.ndarray, sampling: Sampling, seed: np.uint64
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The words that are kept, and where among them each one's window starts and ends."""
    kept, widths = np.empty_like(words), np.empty_like(words)
    starts, ends, count = np.empty_like(words), np.empty_like(words), 0
    widest = sampling.window
    for sentence in range(len(sentences) - 1):
        first = count
        for position in range(sentences[sentence], sentences[sentence + 1]):
            chance, width = _random(seed, position)
            if words[position] >= 0 and chance < sampling.keep[words[position]] * 2.0**32:
                kept[count] = words[position]
                widths[count] = 1 + (width * widest >> 32) if sampling.shrink else widest
                count += 1
        for centre in range(first, count):
            starts[centre] = max(centre - widths[centre], first)
            ends[centre] = min(centre + widths[centre] + 1, count)
    return kept[:count], starts[:count], ends[:count]


@kernel
def _draw_targets(
    kept: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    sampling: Sampling,
    seed: np.uint64,
    first_draw: int,
    steps: Steps,
    first_centre: int,
    end_centre: int,
) -> Steps:
    """Fills `steps` for a range of the kept words, and returns the part that is filled."""
    centres, contexts, bounds, targets = steps
    aliases, step, filled = sampling.aliases, 0, 0
    for centre in range(first_centre, end_centre):
        context, left = starts[centre], ends[centre] - starts[centre] - 1
        while left > 0:
            taken = min(left, MAX_CONTEXTS)
            for _ in range(taken):
                context += context == centre
                targets[filled] = kept[context]
                context, filled = context + 1, filled + 1
            for _ in range(-(-taken * sampling.negatives // MAX_WEIGHT)):
                word, chance = _random(seed, first_draw + filled)
                word = word * len(aliases) >> 32
                targets[filled] = word if chance < aliases[word, 0] else aliases[word, 1]
                filled += 1
            centres[step], contexts[step], bounds[step + 1] = kept[centre], taken, filled
            step, left = step + 1, left - taken
    return Steps(centres[:step], contexts[:step], bounds[: step + 1], targets[:filled])


def draw_steps(
    words: np.ndarray, sentences: np.ndarray, sampling: Sampling, seed: np.uint64
) -> Iterator[tuple[Steps, float]]:
    """Yields the steps in batches of bounded size, each with the share that is done after it.

    `words` has -1 for those without a vector, and `sentences` are bounds in it.
    """
    kept, starts, ends = _draw_windows(words, sentences, sampling, seed)
    pairs, per_pair = ends - starts - 1, 1 + math.ceil(sampling.negatives / MAX_WEIGHT)
    batch_of = np.cumsum(pairs) * per_pair // MAX_TARGETS
    firsts, draws = np.flatnonzero(np.diff(batch_of, prepend=-1)), len(words)
    for first, end in itertools.pairwise([*firsts.tolist(), len(kept)]):
        count = int(pairs[first:end].sum())
        most_steps = end - first + count // MAX_CONTEXTS
        centres, contexts = np.empty((2, most_steps), np.int32)
        bounds, targets = np.zeros(most_steps + 1, np.int64), np.empty(count * per_pair, np.int32)
        empty = Steps(centres, contexts, bounds, targets)
        steps = _draw_targets(kept, starts, ends, sampling, seed, draws, empty, first, end)
        draws += len(steps.targets)
        yield steps, end / len(kept)
