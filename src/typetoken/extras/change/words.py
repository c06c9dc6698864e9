"""The step that chooses the words to compare, by their counts and spread in each group."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

from typetoken.config.extras import WordChoice
from typetoken.core.errors import InputError
from typetoken.core.progress import log
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus, SelectedWords, each_group
from typetoken.corpus.terms.table import FUNCTION, Terms, WordClasses
from typetoken.extras.change.comparison import ComparedWords, Presence
from typetoken.extras.change.planting import choose_donors, frames_of
from typetoken.extras.change.tokens import grouped_tokens

MIN_WORDS = 20  # the control learns from the words what is usual
CANDIDATES_EACH = 5  # whose spread is counted, for each word that is wanted
CONTEXT_WORDS = 10_000
MAX_SHORT = 0.25


def spread_of(corpus: Corpus, groups: Groups, words: Sequence[str]) -> dict[str, np.ndarray]:
    """As (words, groups): `documents`, `authors`, `writers` and the share in `short` sentences."""
    sources = {"documents": groups.documents, "authors": groups.authors, "writers": groups.writers}
    shape = len(words), len(groups.of_stretch) + 1  # no source is smaller than a stretch
    seen = {name: sparse.csr_array(shape, dtype=np.int64) for name in sources}
    counts = np.zeros((len(words), len(groups.names), 2))
    for tokens in grouped_tokens(corpus, groups, words):
        hit = tokens.word >= 0
        word, stretch = tokens.word[hit], tokens.stretch[hit]
        np.add.at(counts, (word, groups.of_stretch[stretch], tokens.short[hit].astype(int)), 1)
        for name, numbers in sources.items():
            entries = np.ones(len(word), np.int64), (word, numbers[stretch] + 1)
            seen[name] += sparse.csr_array(entries, shape=shape)
    member = np.eye(len(groups.names), dtype=np.int64)
    spread = {"short": counts[..., 1] / np.maximum(counts.sum(axis=2), 1)}
    for name, numbers in sources.items():
        spread[name] = seen[name][:, 1 : numbers.max() + 2].sign() @ member[groups.of(numbers)]
    return spread


def counts_by_unit(corpus: Corpus, groups: Groups, words: Sequence[str]) -> np.ndarray:
    """A row for each word, and a last one for all words."""
    counts = np.zeros((len(words) + 1, len(groups.of_unit)), np.int64)
    for tokens in grouped_tokens(corpus, groups.compared, words) if words else ():
        np.add.at(counts, (tokens.word, groups.units[tokens.stretch]), 1)
    counts[-1] = counts.sum(axis=0)
    return counts


def choose_words(
    corpus: Corpus,
    groups: Path,
    classes: Path,
    words: Path,
    named: list[str],
    options: WordChoice,
    config_key: str,
    seed: int,
    terms: Terms,
) -> None:
    """The commonest words, each by the group in which it is rarest, and the named ones."""
    divided, kinds = Groups.read(groups, corpus.stretches), WordClasses(classes)
    counts = [SelectedWords(corpus, group).counts for group in each_group(divided, seed)]
    least = {word: min(in_group.get(word, 0) for in_group in counts) for word in counts[0]}
    frequent = [word for word in kinds.wanted(least) if least[word] >= options.min_count]
    frequent.sort(key=lambda word: (-least[word], word))
    if len(frequent) < (needed := min(MIN_WORDS, options.max_words)):
        raise InputError(
            f"{config_key}: only {len(frequent)} words occur {options.min_count} times in every "
            f"group, but {needed} are needed. Make the groups larger, or lower 'min_count'."
        )
    asked = {word: [in_group.get(word, 0) for in_group in counts] for word in terms.each(named)}
    named = [word for word, by_group in asked.items() if min(by_group) >= options.min_count]
    if not (named or needed):
        raise InputError(
            f"{config_key}: none of the 'words' occurs {options.min_count} times in every group. "
            "Make the groups larger, or lower 'min_count'."
        )
    candidates = kinds.wanted(frequent, options.content_only)[: CANDIDATES_EACH * options.max_words]
    counted = list(dict.fromkeys([*candidates, *named, *frequent[:needed]]))
    spread = spread_of(corpus, divided, counted)
    fits = _is_spread_widely(spread, divided, options)
    chosen = [word for word, fit in zip(candidates, fits, strict=False) if fit][: options.max_words]
    if len(chosen) < needed:
        log.warning(
            f"warning: {config_key}: few words are spread widely enough, so others are added."
        )
        chosen = list(dict.fromkeys(chosen + frequent[:needed]))[:needed]
    row, overall = {word: n for n, word in enumerate(counted)}, sum(map(Counter, counts), Counter())
    presence = {
        word: Presence(
            count=[in_group[word] for in_group in counts],
            documents=spread["documents"][row[word]].tolist(),
            authors=spread["authors"][row[word]].tolist(),
        )
        for word in [*chosen, *named]
    }
    commonest = [word for word, _ in overall.most_common()]
    context = kinds.wanted(commonest, content_only=True)[:CONTEXT_WORDS]
    function_words = [word for word in commonest if kinds.of(word) == FUNCTION]
    frames = frames_of(corpus, divided, list(presence), function_words)
    in_last = {word: seen.count[-1] for word, seen in presence.items()}
    *unit_counts, unit_totals = counts_by_unit(corpus, divided, named).tolist()
    ComparedWords(
        totals=[sum(in_group.values()) for in_group in counts],
        words=presence,
        context=context,
        donors=choose_donors(in_last, frames, named, seed) if needed else {},
        named=named,
        too_rare={word: by_group for word, by_group in asked.items() if word not in named},
        unit_totals=unit_totals,
        unit_counts=dict(zip(named, unit_counts, strict=True)),
    ).write(words)


def _is_spread_widely(
    spread: dict[str, np.ndarray], groups: Groups, options: WordChoice
) -> np.ndarray:
    """For each word. A small group is asked for at most half of its documents and authors."""
    documents, writers = groups.sizes(groups.documents), groups.sizes(groups.writers)
    fits = spread["documents"] >= np.minimum(options.min_documents, np.divide(documents, 2))
    fits &= spread["writers"] >= np.minimum(options.min_authors, np.divide(writers, 2))
    if options.content_only:  # in a corpus of short lines, they tell nothing about a word
        fits &= spread["short"] <= np.maximum(MAX_SHORT, 2 * np.median(spread["short"], axis=0))
    return np.asarray(fits.all(axis=1))
