"""Skip-gram, with or without subwords, by typetoken's own kernels."""

from dataclasses import dataclass

import numpy as np

from typetoken.config.algorithms import algorithm_of
from typetoken.core.streams import Stream
from typetoken.core.vectors import Vectors
from typetoken.embeddings.static.fast.loop import Chunk, TrainingLoop
from typetoken.embeddings.static.fast.subwords import Composition, compose, write_subwords
from typetoken.embeddings.static.fast.update import add_up, aligned_rows, update
from typetoken.embeddings.static.fast.windows import Sampling, alias_table, draw_steps
from typetoken.embeddings.static.training import MAX_LINE_WORDS, Training

# The libraries start the contexts at zero, and then learn next to nothing for a while.
OUTPUT_LENGTH = 1.5
_ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class FastSettings:
    """The hyperparameters. Defaults apply where a library has no option for one."""

    rate: float
    negatives: int
    threshold: float  # words with a larger share of the text are thinned out
    last_rate: float = 0
    exponent: float = 0.5  # of the counts by which negatives are drawn
    shrink: bool = True  # each window gets a random width
    shortest: int = 0  # of the n-grams
    longest: int = 0


def sampling_for(training: Training, settings: FastSettings) -> Sampling:
    counts = np.fromiter(training.frequent.values(), np.float64)
    rarity = (settings.threshold or 1) * training.words / counts
    return Sampling(
        keep=(np.sqrt(rarity) + rarity).astype(np.float32),
        aliases=alias_table((counts / counts.max()) ** settings.exponent),
        window=min(training.model.window, MAX_LINE_WORDS),
        shrink=settings.shrink,
        negatives=settings.negatives,
    )


def _random_rows(count: int, size: int, bound: float, random: np.random.Generator) -> np.ndarray:
    rows = aligned_rows(count, size)
    for first in range(0, count, _ROWS_AT_ONCE):
        block = rows[first : first + _ROWS_AT_ONCE, :size]
        block[:] = (2 * random.random(block.shape, np.float32) - 1) * bound
    return rows


def _start_from(start: Vectors, words: list[str], parts: Composition, inputs: np.ndarray) -> None:
    """A word's own row is only a share of its vector, so it starts that much longer."""
    rows = np.flatnonzero([word in start.row for word in words])
    initial = start.of(words[row] for row in rows)
    inputs[rows, : initial.shape[1]] = initial / parts.shares[parts.bounds[rows], None]


def train_fast(training: Training) -> Vectors:
    model, words = training.model, list(training.frequent)
    names = algorithm_of(model.algorithm).fast_options
    settings = FastSettings(**{name: training.options[option] for option, name in names.items()})
    parts, ngrams = compose(words, settings.shortest, settings.longest, model.buckets)
    random = Stream.FIRST_WEIGHTS.generator(training.seed)
    inputs = _random_rows(int(parts.rows.max()) + 1, model.dim, 1 / model.dim, random)
    if training.start:  # random contexts would wear the given vectors down
        _start_from(training.start, words, parts, inputs)
        outputs = aligned_rows(len(words), model.dim)
    else:
        bound = OUTPUT_LENGTH * (3 / model.dim) ** 0.5
        outputs = _random_rows(len(words), model.dim, bound, random)
    sampling = sampling_for(training, settings)

    def rate_at(epoch: int, done: float) -> float:
        return settings.rate + (settings.last_rate - settings.rate) * training.share_at(epoch, done)

    def learn(chunk: Chunk) -> None:
        # Each chunk has a seed of its own, so a saved state need hold no generator's.
        random = Stream.WINDOWS.generator(training.seed, chunk.epoch, chunk.start)
        seed, rate = random.integers(2**64, dtype=np.uint64), rate_at(chunk.epoch, chunk.start)
        for steps, share in draw_steps(chunk.words, chunk.sentences, sampling, seed):
            last_rate = rate_at(chunk.epoch, chunk.start + share * len(chunk.words))
            update(inputs, outputs, parts, steps, settings.negatives, rate, last_rate)
            rate = last_rate

    TrainingLoop(training, {"inputs": inputs, "outputs": outputs}, learn).run()
    if training.subwords and model.unseen:
        write_subwords(training.subwords, words, ngrams, inputs, model.dim)
    outputs.fill(0)  # their room serves for the result
    add_up(inputs, parts, outputs)
    return Vectors(words, outputs[:, : model.dim])
