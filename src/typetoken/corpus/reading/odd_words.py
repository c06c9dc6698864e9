"""Whether the words that were read look like those of the study's language."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import simplemma

from typetoken.core.progress import harmless
from typetoken.corpus.reading.tally import Tally
from typetoken.corpus.terms.languages import CODES
from typetoken.files.arrow import read_table
from typetoken.files.versioned_json import write_stored

SHARDS_EXAMINED, WORDS_EXAMINED, FEW_WORDS = 20, 2000, 50
LONG_WORD, LONG_SHARE = 30, 0.002
KNOWN_SHARE = 0.7
FilesBySource = dict[str, dict[str, Path]]  # by source, counted from 1, and by shard


def sampled_words(types: Sequence[Path]) -> tuple[int, Counter[str]]:
    """The number of words, and a sample that is evenly spread over the running text."""
    total, sample = 0, Counter[str]()
    step = len(types) // SHARDS_EXAMINED + 1
    for number, path in enumerate(types):
        ends = np.cumsum(read_table(path, "counts", ["count"])["count"].to_numpy())
        size = int(ends[-1]) if len(ends) else 0
        total += size
        if size and number % step == 0:
            positions = np.linspace(0, size - 1, min(size, WORDS_EXAMINED)).astype(np.int64)
            words = read_table(path, "counts", ["word"])["word"]
            sample.update(words.take(np.searchsorted(ends, positions, "right")).to_pylist())
    return total, sample


def odd_words(sample: Counter[str], language: str) -> Iterator[str]:
    letters = Counter({word: count for word, count in sample.items() if word.isalpha()})
    long = Counter({word: count for word, count in letters.items() if len(word) > LONG_WORD})
    if long.total() > LONG_SHARE * letters.total():
        yield (
            f"{long.total() / letters.total():.1%} of the words have over {LONG_WORD} letters, "
            f"such as {next(iter(long))[:60]}. Spaces may be missing."
        )
    if letters.total() < FEW_WORDS:
        return
    code = CODES[language]
    unknown = Counter(
        {word: n for word, n in letters.items() if not simplemma.is_known(word, code)}
    )
    if (share := 1 - unknown.total() / letters.total()) < KNOWN_SHARE:
        examples = ", ".join(word[:30] for word, _ in unknown.most_common(5))
        yield (
            f"only {share:.0%} of the words are known in {language.title()}; unknown are "
            f"{examples}. Check 'language', 'encoding' and 'format'."
        )


def examine_words(
    types: FilesBySource, tallies: FilesBySource, doubts: Path, language: str
) -> None:
    """Stores the warnings of `check`, which the answer and the report repeat."""
    said = []
    for source, files in types.items():
        where = "the corpus" if len(types) == 1 else f"source {source} of the corpus"
        faults = odd_words(sampled_words(list(files.values()))[1], language)
        said += [f"The texts may have been misread: in {where}, {fault}" for fault in faults]
        tally = Tally.read(*tallies[source].values())
        if notes := list(tally.faults(with_examples=False)):
            said += [f"In {where}: {note}" for note in notes]
            said[-1] += " `typetoken check` says more."
    write_stored(doubts, {"warnings": [harmless(warning) for warning in said]})
