"""Over how many documents and authors a word is spread in each group."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus
from typetoken.extras.change.tokens import grouped_tokens


def spread_of(corpus: Corpus, groups: Groups, words: Sequence[str]) -> dict[str, np.ndarray]:
    """As (words, groups): `documents`, `authors`, and the share in `short` sentences."""
    sources = {"documents": groups.documents, "authors": groups.authors}
    seen = {
        name: sparse.csr_array((len(words), numbers.max() + 1), dtype=np.int64)
        for name, numbers in sources.items()
    }
    counts = np.zeros((len(words), len(groups.names), 2))
    for tokens in grouped_tokens(corpus, groups, words):
        hit = tokens.word >= 0
        word, stretch = tokens.word[hit], tokens.stretch[hit]
        np.add.at(counts, (word, groups.of_stretch[stretch], tokens.short[hit].astype(int)), 1)
        for name, numbers in sources.items():
            entries = np.ones(len(word), np.int64), (word, numbers[stretch])
            seen[name] += sparse.csr_array(entries, shape=seen[name].shape)
    member = np.eye(len(groups.names), dtype=np.int64)
    spread = {
        name: seen[name].sign() @ member[groups.of(numbers)] for name, numbers in sources.items()
    }
    return spread | {"short": counts[..., 1] / np.maximum(counts.sum(axis=2), 1)}
