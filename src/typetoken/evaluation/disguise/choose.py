"""The step that draws the items to disguise, and exchanges their words' spellings."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Set
from itertools import groupby, islice
from pathlib import Path

import numpy as np

from typetoken.core.hashing import fingerprint, seeded_rank
from typetoken.core.streams import Stream
from typetoken.corpus.counts import read_counts
from typetoken.corpus.disguise import Disguise
from typetoken.corpus.terms.table import WordClasses
from typetoken.corpus.terms.tagger import german_tag
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.items import Items, words_of
from typetoken.files import records
from typetoken.files.versioned_json import write_key
from typetoken.files.workspace import Workspace

TRIES = 200  # swaps that are tried for a word whose spelling does not fit
PAIRS_PER_RELATION = 10


def _permuted(
    words: list[str], together: Mapping[str, Set[str]], random: np.random.Generator
) -> dict[str, str] | None:
    spellings = [words[index] for index in random.permutation(len(words))]

    def fits(word: int, spelling: int) -> bool:
        original, other = words[word], spellings[spelling]
        return original != other and other not in together[original]

    for word in range(len(words)):
        if not fits(word, word):
            others = random.permutation(len(words))[:TRIES]
            other = next((o for o in others if fits(word, o) and fits(o, word)), None)
            if other is None:
                return None
            spellings[word], spellings[other] = spellings[other], spellings[word]
    return dict(zip(words, spellings, strict=True))


def exchange_spellings(
    classes: Mapping[str, Hashable], together: Mapping[str, Set[str]], seed: int
) -> dict[str, str]:
    """Give each word the spelling of another of its class, with which it shares no item.

    A class that is too small for that joins the next larger one. If all fails, none is exchanged.
    """
    members: defaultdict[Hashable, list[str]] = defaultdict(list)
    for word in sorted(classes):
        members[classes[word]].append(word)
    random, spellings, waiting = Stream.DISGUISE.generator(seed), dict[str, str](), list[str]()
    for words in sorted(members.values(), key=len):
        waiting += words
        if permutation := _permuted(waiting, together, random):
            spellings |= permutation
            waiting = []
    return (_permuted(sorted(classes), together, random) or {}) if waiting else spellings


def draw_items(items: Items, most: int, seed: int) -> list[Item]:
    """A seeded sample of the items, relation by relation if there are relations.

    It goes by their words alone, so that a new rating changes nothing.
    """
    order = sorted(items.items, key=lambda item: seeded_rank(seed, "disguised", item.words))
    if items.kind.has_classes:
        size = max(PAIRS_PER_RELATION, most // len(items.relations or [0]))
        order.sort(key=lambda item: seeded_rank(seed, "disguised", item.label))
        relations = groupby(order, lambda item: item.label)
        order = [item for _, pairs in relations for item in islice(pairs, size)]
    return order[:most]


def _class_of(word: str, classes: WordClasses, language: str) -> Hashable:
    """German nouns, verbs and adjectives stay apart; elsewhere only capitals can be seen."""
    tag = german_tag(word)[:1] if language == "german" and word.islower() else ""
    return classes.of(word), word[:1].isupper(), tag


def choose_disguise(
    testsets: dict[str, Path],
    counts: Path,
    classes: Path,
    key: Path,
    bounds: dict[str, int],
    min_count: int,
    language: str,
    seed: int,
) -> list[Path]:
    """Store the disguise under a name made from its content, and that name in `key`."""
    built = {name: Items.read(path) for name, path in testsets.items()}
    frequency = read_counts(counts, words_of(built.values()))
    known = {word for word, count in frequency.items() if count >= min_count}
    words = {
        word
        for name, items in built.items()
        for item in draw_items(items.covered_by(known), bounds[name], seed)
        for word in item.words
    }
    together: defaultdict[str, set[str]] = defaultdict(set)
    for item in (item for items in built.values() for item in items.items):
        for word in words.intersection(item.words):
            together[word].update(item.words)
    word_classes = WordClasses(classes)
    kinds = {word: _class_of(word, word_classes, language) for word in words}
    spellings = exchange_spellings(kinds, together, seed)
    name = fingerprint(spellings)
    if not (stored := Path(Workspace.DISGUISE.format(disguise=name))).exists():
        Disguise(spellings=spellings).write(stored)
        records.register(stored)
    write_key(key, name)
    return [stored]
