"""Where the corpus speaks of something: BM25, in which a word's neighbours count in part for it."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from typetoken.config.questions import Passages
from typetoken.core.errors import InputError, suggestion
from typetoken.core.vectors import unit
from typetoken.corpus.index.tokens import PRINTED
from typetoken.corpus.terms.table import FUNCTION
from typetoken.explore.questions.reply import Reply, spaced, titled
from typetoken.explore.study_files import NO_VECTORS, StudyFiles
from typetoken.explore.text.block import Block
from typetoken.explore.text.contexts import printed_text, source_of, whole_words
from typetoken.explore.text.search import Search
from typetoken.files.vectors import VectorFile

PASSAGE_WORDS = 60  # it ends with the sentence that reaches that many
LONGEST_QUOTED = 2000  # characters
MAX_ASKED = 50  # the rarest words of the text
CANDIDATES, NEIGHBOURS = 100_000, 40  # the commonest words, and how many of them count for one
NEAREST_WEIGHT, POWER = 0.3, 2  # of the nearest against the word itself, and how fast that falls
SATURATION, LENGTH = 1.2, 0.75  # BM25's k₁ and b
DOCUMENT_WEIGHT, DOCUMENT_SATURATION = 2, 6  # of its document's score in a passage's, and its k₁
MARKED = 6


@dataclass(frozen=True)
class Passage:
    text: str
    metadata: dict[str, Any]
    score: float
    words: list[str]  # those of its words that it was found by
    sentences: range  # their numbers in the corpus

    @property
    def source(self) -> str:
        return source_of(self.metadata)


@dataclass(kw_only=True)
class BestPassages(Reply):
    passages: list[Passage]


class Expanded(NamedTuple):
    """The asked terms, and others that count in part for one of them."""

    asked: np.ndarray
    times: np.ndarray  # that the text has each
    rarity: np.ndarray  # of each among the passages
    terms: np.ndarray  # the asked ones, and then the others
    counts_for: np.ndarray  # a place in `asked` for each of `terms`
    weights: np.ndarray


def static_model(study: StudyFiles, named: str | None) -> str:
    """By default the first that was trained on this corpus. An encoder's has too few words."""
    static = sorted(study.config.static, key=lambda model: not model.algorithm)
    if named and named not in (models := study.config.vector_files):
        raise InputError(f"The study has no model '{named}'. {suggestion(named, models)}")
    if not (named or static):
        raise InputError(NO_VECTORS)
    return named or static[0].name


class Finder:
    def __init__(self, search: Search, study: StudyFiles, file: VectorFile) -> None:
        self._search, self._lexicon, self._classes = search, search.lexicon, study.classes
        self._file, names = file, search.lexicon.names[:CANDIDATES].to_pylist()
        offsets = file.offsets(names)
        offsets[[self._classes.of(name) == FUNCTION for name in names]] = -1
        self._known = np.flatnonzero(offsets >= 0)
        self._rows = file.rows(offsets[self._known])
        self._lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", self._rows, self._rows)), 1e-30)

    def asked(self, text: str) -> Counter[int]:
        """The terms of its words, but for function words. A capital may come from the sentence."""
        lexicon, words = self._lexicon, Counter[int]()
        for word in lexicon.words_in(text):
            numbers = (lexicon.number(lexicon(form)) for form in (word, word.lower()))
            if (number := next((n for n in numbers if n is not None), None)) is not None:
                words[number] += self._classes.of(lexicon.named([number])[0]) != FUNCTION
        return Counter({number: words[number] for number in sorted(+words)[-MAX_ASKED:]})

    def expanded(self, words: Counter[int]) -> Expanded:
        asked, lexicon = np.array(list(words)), self._lexicon
        rarity = self._rarity(asked)
        offsets = self._file.offsets(lexicon.named(asked))
        placed = np.flatnonzero(offsets >= 0)
        directions = unit(self._file.rows(offsets[placed]))
        directions += unit(rarity[placed].astype(np.float32) @ directions)  # picks the sense meant
        cosines = directions @ self._rows.T / self._lengths
        cosines[:, np.isin(self._known, asked)] = -1
        found = [(asked, np.arange(len(asked)), np.ones(len(asked)))]
        most = min(NEIGHBOURS, len(self._known) // 10)
        for place, row in zip(placed, cosines, strict=True) if most else ():
            nearest = np.argpartition(-row, most)[: most + 1]  # the furthest of them comes last
            above = row[nearest[:-1]] - row[nearest[-1]]
            weights = NEAREST_WEIGHT * (above / max(above.max(), 1e-9)) ** POWER
            others = self._known[nearest[:-1]]
            weights *= np.minimum(self._rarity(others) / rarity[place], 1)
            found.append((others, np.full(most, place), weights))
        terms, places, weights = map(np.concatenate, zip(*found, strict=True))
        order = np.argsort(-weights, kind="stable")
        kept = np.sort(order[np.unique(terms[order], return_index=True)[1]])
        return Expanded(
            asked, np.array(list(words.values())), rarity, terms[kept], places[kept], weights[kept]
        )

    def _rarity(self, terms: np.ndarray) -> np.ndarray:
        passages = self._search.index.words / PASSAGE_WORDS
        return np.log1p(passages / np.maximum(self._lexicon.counts[terms], 1))

    def scored(self, query: Expanded, other_words: bool = False) -> pd.DataFrame:
        """Each passage's document, first and last sentence, and score."""
        of_term = np.full(len(self._lexicon.counts), -1, np.int16)
        of_term[query.terms] = range(len(query.terms))
        of_row, size, parts = of_term[self._lexicon.term_of], len(query.asked), []
        in_documents = np.zeros((len(self._search.metadata), size), np.float32)
        for block in self._search.blocks():
            firsts = passage_starts(block)
            lengths, documents = np.add.reduceat(block.sizes, firsts), block.document[firsts]
            hits = np.flatnonzero((words := block.words(of_term, of_row)) >= 0)
            passage, words = np.searchsorted(np.cumsum(lengths), hits, "right"), words[hits]
            cells, cell = np.unique(passage * size + query.counts_for[words], return_inverse=True)
            counts, (within, asked) = np.bincount(cell, query.weights[words]), divmod(cells, size)
            np.add.at(in_documents, (documents[within], asked), counts)
            shares = _saturated(counts, np.maximum(lengths[within] / PASSAGE_WORDS, 1))
            scores = np.bincount(within, shares * (query.times * query.rarity)[asked], len(firsts))
            if other_words:
                scores[passage[words < size]] = 0
            ends = block.first + np.append(firsts, len(block.sizes))
            rows = {"document": documents, "first": ends[:-1], "end": ends[1:], "length": lengths}
            parts.append(pd.DataFrame(rows | {"score": scores})[lengths > 0])
        rows = pd.concat(parts, ignore_index=True)
        if other_words:  # or the documents that have the words would lead
            return rows
        lengths = np.bincount(rows["document"], rows["length"], len(in_documents))
        relative = lengths / lengths[lengths > 0].mean()
        having = np.count_nonzero(in_documents >= 1, axis=0)
        rarity = np.log1p((np.count_nonzero(lengths) - having + 0.5) / (having + 0.5))
        shares = _saturated(in_documents, relative[:, None], DOCUMENT_SATURATION)
        of_documents = shares @ (query.times * rarity)
        rows["score"] += DOCUMENT_WEIGHT * of_documents[rows["document"]] * (rows["score"] > 0)
        return rows

    def passage(self, row: Any, query: Expanded) -> Passage:
        index, lexicon = self._search.index, self._lexicon
        sentences = range(row.first, row.end)
        text = " ".join(printed_text(index.sentence(number, PRINTED)) for number in sentences)
        held = np.flatnonzero(np.isin(query.terms, index.terms_in(row.first, row.end)))
        held = held[np.argsort(-(query.weights * query.rarity[query.counts_for])[held])]
        quoted = f"{whole_words(text, LONGEST_QUOTED)} …" if text[LONGEST_QUOTED:] else text
        words = lexicon.named(query.terms[held[:MARKED]])
        return Passage(
            quoted, self._search.metadata[row.document], float(row.score), words, sentences
        )


def _saturated(
    counts: np.ndarray, relative_length: np.ndarray, k: float = SATURATION
) -> np.ndarray:
    return counts * (k + 1) / (counts + k * (1 - LENGTH + LENGTH * relative_length))


def passage_starts(block: Block) -> np.ndarray:
    """None reaches beyond its stretch, and so none beyond its document."""
    before, opens = block.bounds[:-1], np.diff(block.stretch, prepend=-1) > 0
    inside = before - np.maximum.accumulate(np.where(opens, before, 0))
    return np.flatnonzero(opens | (np.diff(inside // PASSAGE_WORDS, prepend=0) > 0))


def best(rows: pd.DataFrame, count: int) -> pd.DataFrame:
    """Of each group. No document comes again until each that has any has had its turn."""
    rows = rows[rows["score"] > 0].sort_values("score", ascending=False, kind="stable")
    turns = rows.groupby("document").cumcount().to_numpy()
    taken = rows.iloc[np.argsort(turns, kind="stable")].groupby("group").head(count)
    return taken.sort_values(["group", "score"], ascending=[True, False], kind="stable")


def passages(question: Passages, study: StudyFiles) -> BestPassages:
    model, search = static_model(study, question.model), Search(study.index, question)
    finder = Finder(search, study, study.vectors(model))
    if not (words := finder.asked(question.text)):
        raise InputError("The corpus has no content word of that text. Say it in other words.")
    rows = finder.scored(query := finder.expanded(words), question.other_words)
    rows = rows.assign(group=search.group_of[rows["document"]]).query("group >= 0")
    taken = best(rows, question.count)
    found = [finder.passage(row, query) for row in taken.itertuples()]
    table = pd.DataFrame(
        [
            (search.names[group], p.score, " ".join(p.words), p.text, p.source)
            for group, p in zip(taken["group"], found, strict=True)
        ],
        columns=["group", "score", "markers", "passage", "source"],
    )
    asked = ", ".join(map(spaced, search.lexicon.named(query.asked[::-1])))
    none = " Passages that have one of them are left out." * question.other_words
    return BestPassages(
        title=titled(f"Passages on '{whole_words(question.text, 60)}'", question, search),
        size=f"The best {len(found):,} of {len(rows):,} passages of about {PASSAGE_WORDS} words.",
        table=table,
        said=[] if found else ["No passage has these words or any of their neighbours."],
        notes=[
            f"Searched for {asked}, and for their neighbours in {model}.{none}",
            f"One passage in a hundred scores {rows['score'].quantile(0.99):.1f} or more. Some "
            "are the best even if the corpus never speaks of the matter, so read them.",
        ],
        passages=found,
    )
