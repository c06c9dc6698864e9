"""A seeded permutation of words that keeps their classes, as far as it can."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Set

import numpy as np

from typetoken.core.streams import Stream

TRIES = 200  # swaps that are tried for a word whose spelling does not fit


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
