"""Changes of known size: in the last group, a word takes over some of another word's sentences."""

from collections.abc import Container, Mapping, Sequence

import numpy as np
import pandas as pd

from typetoken.core.streams import Stream
from typetoken.core.vectors import unit
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus
from typetoken.extras.change.tokens import grouped_tokens

SHARES = (0.1, 0.3, 0.5)  # of the word's occurrences in that group
WORDS = 10
FRAME_WORDS = 100
AS_ALIKE = 0.05  # below the cosine of the frames that are most alike


def frames_of(
    corpus: Corpus, groups: Groups, words: Sequence[str], function_words: Sequence[str]
) -> np.ndarray:
    """For each word, which of the commonest function words stand right before and after it.

    That tells its word class in any language, without a tagger. The rows have length 1.
    """
    listed = list(dict.fromkeys([*words, *function_words[:FRAME_WORDS]]))
    column = np.append(pd.Index(function_words[:FRAME_WORDS]).get_indexer(listed), -1)
    counts = np.zeros((len(words), 2, FRAME_WORDS + 2))  # and a sentence's edge, and other words
    for tokens in grouped_tokens(corpus, groups, listed):
        targets = np.flatnonzero((tokens.word >= 0) & (tokens.word < len(words)))
        for side, step in enumerate((-1, 1)):
            beside = (targets + step).clip(0, len(tokens.word) - 1)
            inside = (tokens.sentence[beside] == tokens.sentence[targets]) & (beside != targets)
            columns = np.where(inside, column[tokens.word[beside]], FRAME_WORDS)
            np.add.at(counts[:, side], (tokens.word[targets], columns), 1)
    return unit(np.sqrt(counts[..., :-1]).reshape(len(words), -1))


def choose_donors(
    counts: Mapping[str, int], frames: np.ndarray, named: Container[str], seed: int
) -> dict[int, int]:
    """Draws words by lot, and maps each to a donor of its word class, by their indices.

    Named words may have a larger sample than a donor can fill, so others are preferred.
    """
    random, sizes = Stream.PLANTED_WORDS.generator(seed), np.array(list(counts.values()))
    is_capital = np.array([word[:1].isupper() for word in counts])
    if (usable := np.array([word not in named for word in counts])).sum() < WORDS:
        usable[:] = True
    donors: dict[int, int] = {}
    for word in random.permutation(np.flatnonzero(usable)).tolist():
        others = (np.arange(len(sizes)) != word) & (is_capital == is_capital[word])
        likeness = np.where(others, frames @ frames[word], -1)
        fit = others & usable & (likeness >= likeness.max() - AS_ALIKE)
        fit &= sizes >= max(SHARES) * sizes[word]
        fit[list(donors.values())] = False
        if fit.any() and len(donors) < WORDS:
            donors[word] = int(random.choice(np.flatnonzero(fit)))
    return dict(sorted(donors.items()))


def taken_over(quotes: pd.DataFrame, donors: Mapping[int, int]) -> pd.DataFrame:
    """The donors' quotes that any share needs, each with the `word` that takes it over."""
    given = [
        quotes.loc[exchanged(quotes, word, donor, max(SHARES))[1]].assign(word=word)
        for word, donor in donors.items()
    ]
    return pd.concat([quotes[:0], *given])


def exchanged(
    quotes: pd.DataFrame, word: int, donor: int, share: float
) -> tuple[pd.Index, pd.Index]:
    """The rows that the word loses, and those of the donor that it gets for them."""
    last = quotes[quotes["group"] == quotes["group"].max()]
    of_word, of_donor = (last.index[last["word"] == index] for index in (word, donor))
    count = min(round(share * len(of_word)), len(of_donor))
    return of_word[:count], of_donor[:count]
