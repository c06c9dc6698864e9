"""Finds each topic's Wikipedia article from the opening of its Klexikon article, beside BM25."""

import argparse
import gzip
import json
import os
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.stats import binomtest

from typetoken.explore.opened import Finished
from typetoken.explore.questions.passages import Finder, best, passage_starts, static_model
from typetoken.explore.text.search import Search

TOP, OPENING_LINES = 10, 2
K1, B = 1.2, 0.75  # the usual values
BEST_K1 = 8  # for whole articles, on the topics that are not scored


def openings(klexikon: Path, study: Finished, is_scored: bool) -> Iterator[tuple[str, str]]:
    """Each topic with its first sentences, without any form of its title's words.

    Settings were chosen on the topics that are not scored.
    """
    lexicon = study.index.lexicon
    with gzip.open(klexikon, "rt", encoding="utf-8") as lines:
        for article in map(json.loads, lines):
            if zlib.crc32(article["id"].encode()) % 2 == is_scored:
                title = {*lexicon.key(words := re.findall(r"\w+", article["title"]))}
                title |= {word.casefold() for word in words}
                opening = " ".join(article["text"].split("\n")[:OPENING_LINES])
                each = ((w, {w.casefold(), *lexicon.key([w])}) for w in re.findall(r"\w+", opening))
                yield article["id"], " ".join(word for word, keys in each if not keys & title)


class BM25:
    """Lucene's formula on the study's own terms, so that it has the lemmas too."""

    def __init__(self, counts: sparse.csr_array, documents: np.ndarray, k1: float = K1) -> None:
        lengths, counts, self._documents = counts.sum(axis=1), counts.tocoo(), documents
        having = np.bincount(counts.col, minlength=counts.shape[1])
        rarity = np.log1p((len(lengths) - having + 0.5) / (having + 0.5))
        damping = k1 * (1 - B + B * lengths / lengths.mean())[counts.row]
        counts.data = rarity[counts.col] * counts.data / (counts.data + damping)
        self._weights = counts.tocsc()

    def __call__(self, terms: list[int]) -> np.ndarray:
        """The best documents, each once."""
        scores = self._weights[:, terms].sum(axis=1)
        return pd.unique(self._documents[np.argsort(-scores)[:5000]])[:TOP]


def baselines(search: Search) -> dict[str, BM25]:
    every, parts, documents = np.arange(len(search.lexicon.counts)), [], []
    for block in search.blocks():
        firsts, words = passage_starts(block), block.words(every, search.lexicon.term_of)
        lengths = np.add.reduceat(block.sizes, firsts)
        entries = np.ones(len(words)), (np.repeat(np.arange(len(firsts)), lengths), words)
        parts.append(sparse.csr_array(entries, shape=(len(firsts), len(every))))
        documents.append(block.document[firsts])
    counts, of_passage = sparse.vstack(parts), np.concatenate(documents)
    joined = sparse.csr_array((np.ones(len(of_passage)), (of_passage, range(len(of_passage)))))
    return {
        "BM25 on passages": BM25(counts, of_passage),
        "BM25 on articles": BM25(joined @ counts, np.arange(joined.shape[0])),
        "BM25 on articles, tuned": BM25(joined @ counts, np.arange(joined.shape[0]), BEST_K1),
    }


def found(study: Finished, queries: list[tuple[str, str]]) -> pd.DataFrame:
    """For each query and method, whether the topic's article is among the best."""
    search = Search(study.index)
    finder, peers = (
        Finder(search, study, study.vectors(static_model(study, None))),
        baselines(search),
    )
    ids, rows = np.array([metadata["id"] for metadata in search.metadata]), []
    for topic, text in queries:
        if topic in ids and (words := finder.asked(text)):
            ours = best(finder.scored(finder.expanded(words)).assign(group=0), TOP)["document"]
            each = {"passages": ours} | {
                n: bm25(list(words.elements())) for n, bm25 in peers.items()
            }
            rows.append({name: topic in ids[documents] for name, documents in each.items()})
    return pd.DataFrame(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path, help="a finished one on the Wikipedia articles alone")
    parser.add_argument("klexikon", type=Path)
    parser.add_argument("--most", type=int, default=500, help="queries, spread over the topics")
    options = parser.parse_args()
    klexikon = options.klexikon.absolute()
    os.chdir(options.study)
    queries = list(openings(klexikon, study := Finished(Path.cwd()), is_scored=True))
    table = found(study, queries[:: -(-len(queries) // options.most)])
    for name, hits in table.items():
        wins, losses = (table["passages"] & ~hits).sum(), (~table["passages"] & hits).sum()
        sign_test = f" (p = {binomtest(wins, wins + losses).pvalue:.2g})" if wins + losses else ""
        print(f"{name}: {hits.mean():.1%} of {len(hits)}{sign_test}")
