"""The step that lists the frequent words which the study does not distil anyway."""

from pathlib import Path

from typetoken.core.errors import InputError
from typetoken.corpus.counts import read_counts
from typetoken.files.versioned_json import read_words, write_words


def list_vocabulary(
    counts: Path, listed: Path, words: Path, min_count: int, max_words: int | None
) -> None:
    frequent = list(read_counts(counts, at_least=min_count))[:max_words]
    if not frequent:
        raise InputError(
            f"config, vocabulary: no word occurs {min_count} times. Lower 'min_count'."
        )
    write_words(words, sorted(set(frequent).difference(read_words(listed))))
