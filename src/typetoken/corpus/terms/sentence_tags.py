"""Picks a token's part of speech by the two words or signs on each side of it.

It is a hidden Markov model of tag trigrams. Its costs are whole numbers, so that every machine
picks alike, and the table of terms stores them, so that a search needs no tagger.
"""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

EDGE = 0  # the tag between two sentences
SLOTS = 4  # the tags that a form may have
NEVER = 255
_PER_NAT = 10
_AT_ONCE = 20_000  # tokens


def as_costs(log_probabilities: np.ndarray) -> np.ndarray:
    return np.minimum(np.rint(-_PER_NAT * log_probabilities), NEVER).astype(np.uint8)


def stored_model(transitions: np.ndarray, signs: Sequence[int]) -> dict[str, Any]:
    """`signs` are the tags of punctuation, that at a sentence's end first."""
    return {
        "costs": base64.b64encode(as_costs(transitions).tobytes()).decode(),
        "signs": list(signs),
    }


class SentenceTagger:
    def __init__(self, model: dict[str, Any], slots: np.ndarray, lengths: np.ndarray) -> None:
        """For each of a shard's words, `slots` has its tags, and their costs inside a sentence
        and at its start.
        """
        costs = np.frombuffer(base64.b64decode(model["costs"]), np.uint8)
        self._size = round(len(costs) ** (1 / 3))
        self._transitions, self._lengths = costs.astype(np.int16), lengths
        # After the words come the same as openers, and then a sign, a full stop and the edge.
        others = [np.resize(tags, SLOTS) for tags in (model["signs"], model["signs"][0], EDGE)]
        self._tags = np.vstack([slots[:, 0], slots[:, 0], *others]).astype(np.int32).T.copy()
        free = np.zeros((len(others), SLOTS))
        self._costs = np.vstack([slots[:, 1], slots[:, 2], free]).astype(np.int16).T.copy()
        self._costs[self._costs == NEVER] = 4 * NEVER

    def __call__(self, batch: pa.RecordBatch, tokens: np.ndarray) -> np.ndarray:
        """The slot that each of some tokens takes."""
        sequence, positions = self._with_signs(batch)
        parts = np.split(positions[tokens], range(_AT_ONCE, len(tokens), _AT_ONCE))
        return np.concatenate([self._best(sequence, part) for part in parts])

    def _with_signs(self, batch: pa.RecordBatch) -> tuple[np.ndarray, np.ndarray]:
        """The words with punctuation between them, and each token's position among these.

        Shards hold no punctuation, but it shows as a gap that is wider than a space.
        """
        words, bounds = batch["words"].values.to_numpy(), batch["words"].offsets.to_numpy()
        starts, count = batch["starts"].values.to_numpy(), len(self._lengths)
        sign, stop, edge = 2 * count + np.arange(3)
        opens = np.zeros(len(words), bool)
        opens[bounds[:-1][np.diff(bounds) > 0]] = True
        gaps = starts - np.roll(starts + self._lengths[words], 1)
        positions = np.cumsum(np.where(opens, 3, 1 + (gaps > 1))) - 1
        sequence = np.full(positions[-1] + 3, sign)
        sequence[positions] = words + count * opens
        firsts = np.append(positions[opens], len(sequence))
        sequence[firsts - 2], sequence[firsts - 1] = stop, edge
        return sequence, positions

    def _best(self, sequence: np.ndarray, positions: np.ndarray) -> np.ndarray:
        """By Viterbi's algorithm. Arrays have an axis for each word's slots, and then tokens."""
        window = [sequence[positions + offset] for offset in range(-2, 3)]
        tags, costs = ([of[:, words] for words in window] for of in (self._tags, self._costs))

        def steps(first: int) -> np.ndarray:
            pairs = tags[first][:, None] * self._size + tags[first + 1]
            return self._transitions.take(pairs[:, :, None] * self._size + tags[first + 2])

        before = (steps(0) + costs[0][:, None, None]).min(0) + costs[1][:, None]
        after = (steps(2) + costs[4]).min(2) + costs[3]
        totals = ((steps(1) + before[:, :, None]).min(0) + after).min(1) + costs[2]
        return totals.argmin(0)
