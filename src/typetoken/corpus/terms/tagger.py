"""A word's lemmas and parts of speech, from simplemma's lexicon and HanTa's tables.

HanTa itself tries every way to cut a word, and guesses at the pieces that it does not know. Only
known pieces are wanted here, and looking those up is over ten times as quick.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib import resources
from typing import Any, NamedTuple

import numpy as np
from HanTa.HanoverTagger import EMPTY, END, START, HanoverTagger
from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY

from typetoken.corpus.normalise import shared_start
from typetoken.corpus.terms.languages import CODES
from typetoken.corpus.terms.sentence_tags import EDGE

MAX_TAGS = 63  # Dutch has 216, so a rare one counts as the common one with the nearest name
MAX_LETTERS = 60
BEAM = 12  # how far an analysis may fall behind the best, in log probability


class TagSet(NamedTuple):
    """A language's model, and how the names of some kinds of tag begin."""

    model: str
    nouns: tuple[str, ...]
    names: tuple[str, ...]
    verbs: tuple[str, ...]
    adjectives: tuple[str, ...]
    uninflected: tuple[str, ...]
    unknown: tuple[str, ...]  # whole names, for a word that nothing is known about
    signs: tuple[str, ...]  # the same for punctuation, that at a sentence's end first


TAG_SETS = {
    "german": TagSet(
        "ger", ("NN",), ("NE", "FM", "XY"), ("V",), ("ADJ",), (),
        ("NN", "NE", "ADJ(A)", "ADJ(D)", "VV(FIN)"), ("$.", "$,", "$("),
    ),
    "english": TagSet(
        "en", ("NN",), ("NP", "UNC"), ("VV", "VB", "VH", "VD"), ("AJ",),
        ("NN1", "NN0", "AJ0", "VVB", "VVI"),
        ("NN1", "NP0", "AJ0"), ("PUN", "PUQ", "PUL", "PUR"),
    ),
    "dutch": TagSet(
        "dutch", ("N(soort",), ("N(eigen", "SPEC"), ("WW",), ("ADJ",),
        ("N(soort,ev", "WW(inf"),
        ("N(soort,ev,basis,zijd,stan)", "N(eigen,ev,basis,zijd,stan)", "ADJ(vrij,basis,zonder)"),
        ("LET()",),
    ),
}  # fmt: skip
# "Of" has its own tag, which would make a noun of any word before it, as in "is speaking of".
_COUNTS_AS = {"PRF": "PRP"}

State = tuple[int, int]  # the kinds of the last two morphemes
Pieces = tuple[tuple[str, int], ...]  # a word's morphemes, each with its kind
Analyses = dict[str, tuple[float, Pieces]]  # by tag, with their log probabilities


class Tagger:
    def __init__(self, language: str) -> None:
        self.tags = TAG_SETS[language]
        # By its whole path, or HanTa would first unpickle such a file in the study's folder.
        path = resources.files("HanTa") / f"morphmodel_{self.tags.model}.pgz"
        self.hanta: Any = HanoverTagger(str(path))
        self._kinds = defaultdict[str, dict[int, float]](dict)  # with their log probabilities
        for kind, morphemes in self.hanta.LP_m_t.items():
            for morpheme, likelihood in morphemes.items():
                self._kinds[morpheme][kind] = likelihood
        self._paths = lru_cache(1 << 17)(self._paths_through)
        self._longest = max(map(len, self._kinds))
        priors, names = self.hanta.LP_wtag, self.hanta.int2tag
        self._kept = sorted(priors, key=lambda tag: (-priors[tag], tag))[:MAX_TAGS]
        self.number, self.prior, self.capitalised = {}, {}, {}  # by a tag's name
        for tag in priors:
            name = names[tag]
            like = _COUNTS_AS.get(name, name)
            shared = [shared_start(f"{like} ", f"{names[k]} ") for k in self._kept]
            self.number[name] = EDGE + 1 + int(np.argmax(shared))
            self.prior[name] = priors[self._kept[np.argmax(shared)]]
            self.capitalised[name] = math.exp(self.hanta.LP_case_t[tag][True])

    def transitions(self) -> np.ndarray:
        """The log probability of the third tag after the first two, by their numbers."""
        following = self.hanta.LP_trans_word
        pairs = (
            (first, second) if second != START else (EMPTY, START)
            for first in (START, *self._kept)
            for second in (START, *self._kept)
        )
        rows = [[following[pair][third] for third in (END, *self._kept)] for pair in pairs]
        return np.reshape(rows, 3 * [len(self._kept) + 1])

    def seen(self, word: str) -> dict[str, float]:
        """The log probability of a word in lower case with each tag that HanTa has seen it with."""
        if (tags := self.hanta.cache.get(word)) is None:
            return {}
        return {self.hanta.int2tag[tag]: value for tag, value in tags}

    def analyses(self, word: str) -> Analyses:
        """For each tag, the likeliest way to make the word in lower case of known morphemes."""
        best: Analyses = {}
        for state, so_far, pieces in self._paths(word) if len(word) <= MAX_LETTERS else ():
            for final, step in self.hanta.LP_trans_final[state]:
                tag = self.hanta.int2tag[-final]
                if tag not in best or so_far + step > best[tag][0]:
                    best[tag] = so_far + step, pieces
        return best

    def _paths_through(self, start: str) -> tuple[tuple[State, float, Pieces], ...]:
        """The likeliest morphemes that make up a word's start, for each state that they end in."""
        if not start:
            return (((EMPTY, START), 0, ()),)
        best: dict[State, tuple[State, float, Pieces]] = {}
        for cut in range(len(start) - 1, max(len(start) - self._longest, 0) - 1, -1):
            if (kinds := self._kinds.get(piece := start[cut:])) is None:
                continue
            for state, so_far, pieces in self._paths(start[:cut]):
                following = self.hanta.LP_trans[state]
                for kind in kinds.keys() & following.keys():
                    after, value = (state[1], kind), so_far + following[kind] + kinds[kind]
                    if after not in best or value > best[after][1]:
                        best[after] = after, value, (*pieces, (piece, kind))
        floor = max([value for _, value, _ in best.values()], default=0) - BEAM
        return tuple([path for path in best.values() if path[1] > floor])

    def native_lemma(self, word: str) -> str:
        """Its likeliest lemma, or nothing if it can only be made of names or foreign words."""
        others, names = ("ACR", *self.tags.names), self.hanta.int2tag
        for tag, (_, pieces) in sorted(self.analyses(word).items(), key=lambda a: -a[1][0]):
            if not any(names[kind].startswith(others) for _, kind in pieces):
                return self.lemma(pieces, tag)
        return ""

    def lemma(self, pieces: Pieces, tag: str) -> str:
        """In lower case."""
        hanta, main_tag = self.hanta, tag.partition("(")[0]
        endings = hanta.nonstemtags.get(main_tag, ())
        *start, (last, kind) = [piece for piece in pieces if piece[1] not in endings] or pieces
        if hanta.int2tag[kind].startswith((tag[:2], "SUF")):  # the adjective left is not leave
            last = hanta.stemdict.get(kind, {}).get(last, last)
        stem = "".join(["#", *(piece for piece, _ in start), last])
        suffixes = hanta.lemmasuffixtable.get(main_tag, {})  # by how a stem ends
        if not suffixes:
            return stem[1:]
        fitting = (suffixes[stem[cut:]] for cut in range(len(stem)) if stem[cut:] in suffixes)
        return stem[1:] + str(next(fitting, ""))


tagger_of = cache(Tagger)


@cache
def lemmas_of(language: str) -> Mapping[str, str]:
    """The lemma of each form that the lexicon has."""
    return DEFAULT_DICTIONARY_FACTORY.get_dictionary(CODES[language])


@cache
def german_tag(form: str) -> str:
    """Its likeliest part of speech, such as NE for a name."""
    ranking = tagger_of("german").hanta.tag_word(form[:MAX_LETTERS])
    return str(ranking[0][0]) if ranking else ""


def seen_german_tag(form: str) -> str:
    """Like `german_tag`, but empty for a word that the tagger would have to guess at."""
    return german_tag(form) if tagger_of("german").seen(form) else ""
