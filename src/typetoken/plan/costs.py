"""Memory, time and disk to expect, from the rates in docs/performance.md."""

from dataclasses import dataclass
from pathlib import Path

from typetoken.config.schema import StaticModel
from typetoken.embeddings.encoders.card import Card
from typetoken.embeddings.encoders.families import FAMILIES
from typetoken.embeddings.encoders.gpus import GPU_BATCH_BYTES
from typetoken.embeddings.static.algorithms import algorithm_of, epochs_of

BYTES_PER_WORD = 7.5
PIECES_PER_SENTENCE = 35
PIECES_PER_WORD = 1.5
PIECES_PER_CORE_SECOND = 600  # a base-sized encoder in float32
PIECES_PER_GPU_SECOND = 20_000  # assumed: half of what 7 TFLOP/s allow
BASE_MEGABYTES = 440  # of a base-sized encoder's weights
JOB_SECONDS = 1  # to start one
HEADROOM = 3  # clusters are slower than the machine measured, and a timeout costs the whole job
SHARED_WORK = 0.85  # n threads work like n to this power


@dataclass(frozen=True)
class Cost:
    megabytes: float
    core_seconds: float  # what is likely
    threaded: bool = False
    reserve: float = 0  # further seconds to ask a cluster for, where jobs vary widely

    def seconds(self, threads: int) -> float:
        return self.core_seconds / (threads**SHARED_WORK if self.threaded else 1)

    def memory_request(self, attempt: int) -> int:
        return round(self.megabytes * (1 + 0.5 * (attempt - 1)))

    def minutes_request(self, threads: int, attempt: int) -> int:
        return round((10 + HEADROOM * (self.seconds(threads) + self.reserve) / 60) * attempt)


SMALL = Cost(1500, 2, reserve=60)
ANALYSIS = Cost(4000, 6, reserve=600)


def types_in(words: float) -> float:
    """Heaps' law, fitted to German Wikipedia."""
    return float(min(words, 8 * words**0.7))


def vocabulary(words: float, min_count: int) -> float:
    return types_in(words) / min_count


def tokenising(text_bytes: float) -> Cost:
    words = text_bytes / BYTES_PER_WORD
    return Cost(700 + types_in(words) / 5000, 5 + words / 500_000)


def counting(text_bytes: float) -> Cost:
    words = text_bytes / BYTES_PER_WORD
    return Cost(500 + types_in(words) / 4000, JOB_SECONDS + words / 5_000_000)


def scanning(text_bytes: float, occurrences: float = 0) -> Cost:
    """`occurrences` are those of a sample that the job holds."""
    seconds = JOB_SECONDS + text_bytes / 30_000_000 + occurrences / 500_000
    return Cost(1500 + occurrences / 5000, seconds)


def resumes(model: StaticModel) -> bool:
    return model.engine == "fast"


def training(model: StaticModel, text_bytes: float) -> Cost:
    words = text_bytes / BYTES_PER_WORD
    known = vocabulary(words, model.min_count)
    algorithm = algorithm_of(model.algorithm)
    if not algorithm.iterative:
        pairs = words * model.window
        seconds = JOB_SECONDS + words / 1e6 + min(pairs, 1e9) * model.dim / 2e8
        return Cost(1000 + min(pairs / 25_000, 60_000), seconds)
    if resumes(model):
        ngrams = min(model.buckets, 40 * known**0.83) * algorithm.subwords
        rows, rate = 2 * known + ngrams, algorithm.fast_seconds_per_word
    else:
        rows, rate = 3 * known + model.buckets * algorithm.subwords, algorithm.seconds_per_word
    # Finding a word's rows costs as much as 100 of their numbers.
    per_word = rate * (100 + model.dim) / 400 * (model.window + 1) / 6
    megabytes = 700 + counting(text_bytes).megabytes + (4 * model.dim * rows + 400 * known) / 1e6
    seconds = JOB_SECONDS + model.dim * rows / 1e8 + per_word * words * epochs_of(model, words)
    return Cost(megabytes, seconds, threaded=True)


def pieces_per_sentence(words: int, sentences: int) -> float:
    """Long sentences hold more occurrences, so a sample favours them."""
    return PIECES_PER_WORD * 1.4 * words / sentences + 2


def extraction(
    sentences: float,
    pieces: float = PIECES_PER_SENTENCE,
    card: Card | None = None,
    on_gpu: bool = False,
    stored: float = 0,
) -> Cost:
    """Without a card, of a base-sized encoder. `stored` are the occurrences in its store."""
    size, weights = 1.0, float(BASE_MEGABYTES)
    if card:
        family = FAMILIES[card.reader]
        size = max(card.depth / 12 * (card.width / 768) ** 2, family.least_work)
        folder = Path(card.folder)
        files = {file for pattern in family.files_in(folder) for file in folder.glob(pattern)}
        weights = max(sum(file.stat().st_size for file in files) / 1e6, size * BASE_MEGABYTES)
    megabytes, work = 1500 + 3 * weights + stored / 5000, sentences * pieces * size
    if not on_gpu:
        return Cost(megabytes, 10 + work / PIECES_PER_CORE_SECOND, threaded=True)
    # CUDA's libraries, and four batches in pinned buffers, which torch keeps in each size.
    megabytes += 3000 + 8 * GPU_BATCH_BYTES / 1e6
    return Cost(megabytes, 60 + work / PIECES_PER_GPU_SECOND + sentences / 1000)


def grid(word_uses: float, contexts: int) -> Cost:
    seconds = 5 + word_uses * (0.005 + 0.0004 * contexts + 2e-6 * contexts**2)
    return Cost(4000 + 0.01 * word_uses, seconds)


def building(builder: str, text_bytes: float) -> Cost:
    seconds = {"wiktionary": 900, "duden": 300, "germanet": 120}.get(builder, 2)
    return Cost(1000 + counting(text_bytes).megabytes, seconds, reserve=30)


def loading(file_bytes: float) -> Cost:
    return Cost(1500 + file_bytes / 500_000, JOB_SECONDS + file_bytes / 10_000_000, reserve=30)


def indexing(file_bytes: float) -> Cost:
    return Cost(1000, JOB_SECONDS + file_bytes / 100_000_000)


def exporting(index_bytes: float) -> Cost:
    return Cost(1500 + index_bytes / 50_000, 2 * JOB_SECONDS + index_bytes / 30_000)


def searching(word_uses: float, table_bytes: float) -> Cost:
    """Words are looked up in indexes and counts, of which one batch is in memory at a time."""
    return Cost(1000 + word_uses / 1000, JOB_SECONDS + word_uses / 50_000 + table_bytes / 20e6)


def evaluation(word_uses: float, models: int, table_bytes: float = 0) -> Cost:
    """It holds the items' vectors of two models at most, and every model's outcomes."""
    seconds = searching(word_uses, table_bytes).core_seconds + (0.1 + 0.001 * word_uses) * models
    return Cost(1500 + word_uses * (0.02 + 0.0001 * models), JOB_SECONDS + seconds)


def holding(text_bytes: float, held_bytes: float, read_bytes: float) -> Cost:
    """A job that reads the corpus and some vector files, and holds a few copies of some of them."""
    scan = scanning(text_bytes).core_seconds
    seconds = ANALYSIS.core_seconds + scan + indexing(read_bytes).core_seconds
    reserve = ANALYSIS.reserve + 9 * scan + held_bytes / 600_000
    return Cost(2000 + 6 * held_bytes / 1e6, seconds, reserve=reserve)


def every_word(text_bytes: float) -> Cost:
    """A job that holds all distinct words as Python's strings, and does something with each."""
    types = types_in(text_bytes / BYTES_PER_WORD)
    base = holding(text_bytes, 0, 0)
    return Cost(2000 + types / 2000, base.core_seconds, reserve=base.reserve + types / 1000)


def comparison(models: int, engine: str) -> Cost:
    pairs = models * (models - 1) / 2
    return Cost(3000 + pairs, 3 * JOB_SECONDS + pairs * (120 if engine == "stan" else 0.4))
