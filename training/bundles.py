"""Tagged usages as bundles: a few usages of one word, and how alike their senses are."""

import gzip
import itertools
import json
import random
import re
import tarfile
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from typetoken.embeddings.encoders.align import Reading

HELD_OUT = 10  # one lemma in so many is never trained on
SENSES, USAGES = 3, 2  # in a bundle, and of each sense
ROUNDS = 3  # the most bundles of a word, so that *be* and *have* do not drown the others
SAME, RELATED, OTHER = 1.0, 0.5, 0.0  # the cosines that two usages should have
_LOOSE = re.compile(r" (?=[,.;:!?)]|'s\b|n't\b)|(?<=\() ")  # the sources are tokenised
Row = dict[str, Any]
Words = dict[tuple[str, str], dict[str, list[Row]]]  # by lemma and word class, then by sense


class Bundle(NamedTuple):
    source: str
    lemmas: list[str]  # all that its usages were written with
    readings: list[Reading]
    pairs: list[tuple[int, int, float]]  # two readings, and their cosine


def is_held_out(lemma: str) -> bool:
    return zlib.crc32(lemma.lower().encode()) % HELD_OUT == 0


def _reading(before: str, word: str, after: str) -> Reading:
    before, after = (_LOOSE.sub("", re.sub(r"\s+", " ", side)) for side in (before, after))
    return before.lstrip() + word + after, len(before.lstrip()), len(before.lstrip()) + len(word)


def _words(path: Path) -> Words:
    words: Words = defaultdict(lambda: defaultdict(list))
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            if row["lemma"].isalpha():
                words[row["lemma"], row["pos"][0].lower()][row["sense"]].append(row)
    return words


def _cosine(first: str, second: str) -> float:
    """Senses in one of WordNet's lexicographer files, such as that of artifacts, are related."""
    if first == second:
        return SAME
    return RELATED if "%" in first and first.split(":")[:2] == second.split(":")[:2] else OTHER


def _bundle(source: str, lemma: str, senses: dict[str, list[Row]]) -> Bundle:
    """Each target is written as `lemma`, as a study writes it."""
    names, rows = zip(*((name, row) for name in senses for row in senses[name]), strict=True)
    pairs = itertools.combinations(range(len(rows)), 2)
    return Bundle(
        source,
        [lemma, *(row["lemma"] for row in rows)],
        [_reading(r["text"][: r["span"][0]], lemma, r["text"][r["span"][1] :]) for r in rows],
        [(a, b, _cosine(names[a], names[b])) for a, b in pairs],
    )


def _semcor(words: Words, lot: random.Random) -> Iterator[Bundle]:
    for (lemma, kind), senses in words.items():
        left = {sense: lot.sample(rows, len(rows)) for sense, rows in senses.items()}
        if len(left) == 1 and len(rows := next(iter(left.values()))) > 1:
            yield _bundle(f"SemCor {kind}, one sense", lemma, {"": rows[: USAGES + 1]})
        for _ in range(ROUNDS):
            if len(ready := [sense for sense in left if left[sense]]) > 1:
                drawn = {s: left[s][:USAGES] for s in lot.sample(ready, min(SENSES, len(ready)))}
                left |= {sense: left[sense][USAGES:] for sense in drawn}
                yield _bundle(f"SemCor {kind}", lemma, drawn)


def _borrowed(words: Words, lot: random.Random) -> Iterator[Bundle]:
    """A word takes over another's sentences. A new sense is often one that no encoder knows."""
    alike = defaultdict[tuple[str, bool], list[tuple[str, list[Row]]]](list)
    for (lemma, kind), senses in words.items():
        alike[kind, is_held_out(lemma)] += [(s, r) for s, r in senses.items() if len(r) >= USAGES]
    for (kind, _), each in alike.items():
        lot.shuffle(each)
        for pair in itertools.pairwise(each):
            drawn = {sense: lot.sample(rows, USAGES) for sense, rows in pair}
            yield _bundle(f"borrowed {kind}", pair[0][1][0]["lemma"], drawn)


def _wordnet(words: Words, lot: random.Random) -> Iterator[Bundle]:
    """A sense's views are its examples, those of its synonyms, and its gloss."""
    examples = defaultdict[tuple[str, bool], list[Row]](list)
    for (lemma, _), senses in words.items():
        for sense, rows in senses.items():
            examples[sense, is_held_out(lemma)] += rows
    for (lemma, kind), senses in words.items():
        names = lot.sample(sorted(senses), len(senses))
        for first in range(0, min(len(names) - 1, ROUNDS * SENSES), SENSES):
            views = {}
            for sense in names[first : first + SENSES]:
                rows = examples[sense, is_held_out(lemma)]
                gloss = {"lemma": lemma, "text": f": {rows[0]['gloss']}", "span": (0, 0)}
                views[sense] = [*lot.sample(rows, len(rows)), gloss][:USAGES]
            yield _bundle(f"WordNet {kind}", lemma, views)


def _am2ico(path: Path) -> Iterator[Bundle]:
    """Pairs of a usage in English and one in another language."""
    with tarfile.open(path) as archive:
        for member in archive:
            if not member.name.endswith(".tsv") or not (file := archive.extractfile(member)):
                continue
            for line in file.read().decode().splitlines()[1:]:
                *texts, label = line.split("\t")
                sides = [re.split("</?word>", text) for text in reversed(texts)]
                if all(len(side) == 3 and side[1].strip() for side in sides):
                    yield Bundle(
                        f"AM2iCo {Path(member.name).parent.name}",
                        [side[1].strip() for side in sides],
                        [_reading(*side) for side in sides],
                        [(0, 1, SAME if label.strip() == "T" else OTHER)],
                    )


def read_bundles(folder: Path, forbidden: Collection[str]) -> dict[tuple[str, bool], list[Bundle]]:
    """By source and by whether they are held out, in an order by lot that is always the same.

    No target is among the `forbidden` forms, which are in lower case.
    """
    lot, tagged = random.Random(0), _words(folder / "semcor.jsonl.gz")
    bundles = defaultdict(list)
    for bundle in (
        *_semcor(tagged, lot),
        *_borrowed(tagged, lot),
        *_wordnet(_words(folder / "wordnet-examples.jsonl.gz"), lot),
        *_am2ico(folder / "am2ico.tar.gz"),
    ):
        targets = {word for lemma in bundle.lemmas for word in lemma.lower().split()}
        held = list(map(is_held_out, bundle.lemmas))
        if targets.isdisjoint(forbidden) and held[0] == any(held):
            bundles[bundle.source, held[0]].append(bundle)
    return {key: lot.sample(each, len(each)) for key, each in bundles.items()}
