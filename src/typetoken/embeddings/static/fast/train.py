"""Skip-gram, with or without subwords, by typetoken's own kernels."""

import numpy as np

from typetoken.core.streams import Stream
from typetoken.core.vectors import Vectors
from typetoken.embeddings.static.fast.lanes import aligned_rows
from typetoken.embeddings.static.fast.passes import Passes
from typetoken.embeddings.static.fast.pieces import Piece
from typetoken.embeddings.static.fast.settings import Settings
from typetoken.embeddings.static.fast.subwords import Parts, compose
from typetoken.embeddings.static.fast.unseen import write_subwords
from typetoken.embeddings.static.fast.update import add_up, update
from typetoken.embeddings.static.fast.windows import Odds, alias_table, draw_steps
from typetoken.embeddings.static.text import MAX_LINE_WORDS
from typetoken.embeddings.static.training import Training

# The libraries start the contexts at zero, and then learn next to nothing for a while.
OUTPUT_LENGTH = 1.5
_ROWS_AT_ONCE = 4096


def odds_of(training: Training, settings: Settings) -> Odds:
    counts = np.fromiter(training.frequent.values(), np.float64)
    rarity = (settings.threshold or 1) * training.words / counts
    return Odds(
        keep=(np.sqrt(rarity) + rarity).astype(np.float32),
        aliases=alias_table((counts / counts.max()) ** settings.exponent),
        window=min(training.model.window, MAX_LINE_WORDS),
        shrink=settings.shrink,
        negatives=settings.negatives,
    )


def _random_rows(count: int, size: int, reach: float, random: np.random.Generator) -> np.ndarray:
    rows = aligned_rows(count, size)
    for first in range(0, count, _ROWS_AT_ONCE):
        block = rows[first : first + _ROWS_AT_ONCE, :size]
        block[:] = (2 * random.random(block.shape, np.float32) - 1) * reach
    return rows


def _start_from(start: Vectors, words: list[str], parts: Parts, inputs: np.ndarray) -> None:
    """A word's own row is only a share of its vector, so it starts that much longer."""
    rows = np.flatnonzero([word in start.row for word in words])
    given = start.of(words[row] for row in rows)
    inputs[rows, : given.shape[1]] = given / parts.shares[parts.bounds[rows], None]


def train_fast(training: Training) -> Vectors:
    model, settings, words = training.model, Settings.of(training.model), list(training.frequent)
    parts, ngrams = compose(words, settings.shortest, settings.longest, model.buckets)
    random = Stream.FIRST_WEIGHTS.generator(training.seed)
    inputs = _random_rows(int(parts.rows.max()) + 1, model.dim, 1 / model.dim, random)
    if training.start:  # random contexts would wear the given vectors down
        _start_from(training.start, words, parts, inputs)
        outputs = aligned_rows(len(words), model.dim)
    else:
        reach = OUTPUT_LENGTH * (3 / model.dim) ** 0.5
        outputs = _random_rows(len(words), model.dim, reach, random)
    odds = odds_of(training, settings)

    def rate_at(epoch: int, done: float) -> float:
        return settings.rate + (settings.last_rate - settings.rate) * training.share_at(epoch, done)

    def learn(piece: Piece) -> None:
        # Each piece has a seed of its own, so a saved state need hold no generator's.
        random = Stream.WINDOWS.generator(training.seed, piece.epoch, piece.start)
        seed, rate = random.integers(2**64, dtype=np.uint64), rate_at(piece.epoch, piece.start)
        for steps, share in draw_steps(piece.words, piece.sentences, odds, seed):
            last_rate = rate_at(piece.epoch, piece.start + share * len(piece.words))
            update(inputs, outputs, parts, steps, settings.negatives, rate, last_rate)
            rate = last_rate

    Passes(training, {"inputs": inputs, "outputs": outputs}, learn).run()
    if training.subwords and model.unseen:
        write_subwords(training.subwords, words, ngrams, inputs, model.dim)
    outputs.fill(0)  # their room serves for the result
    add_up(inputs, parts, outputs)
    return Vectors(words, outputs[:, : model.dim])
