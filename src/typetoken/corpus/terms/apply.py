"""The step that turns a shard of word forms into one of terms, and its search for phrases."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from typetoken.config.text import TextSettings
from typetoken.corpus import shards
from typetoken.corpus.terms.table import ShardWords, Terms
from typetoken.files.arrow import read_facts, table_writer, write_table


def text_of_row(batch: pa.RecordBatch) -> Callable[[int], str]:
    """Keeps the latest text, since a long line may hold thousands of phrases."""
    return lru_cache(maxsize=1)(lambda row: batch["text"][row].as_py())


class PhraseFinder:
    def __init__(self, words: Sequence[str], terms: Terms) -> None:
        """Finds the phrases that `terms` lists. `words` are a shard's, in their numbers' order."""
        self._phrases = [terms.key(phrase.split("_")) for phrase in terms.facts["phrases"]]
        self._size, wanted = len(words), {key for phrase in self._phrases for key in phrase}
        self._numbers = defaultdict(list)
        for number, word in enumerate(words if wanted else ()):
            for key in terms.keys_of_form(word) & wanted:
                self._numbers[key].append(number)

    def __call__(self, batch: pa.RecordBatch, lengths: np.ndarray) -> list[tuple[int, int, int]]:
        """Each match's first token, last token and phrase. The earlier, then the longer wins."""
        matches, end = list[tuple[int, int, int]](), -1
        candidates = sorted(self._candidates(batch, lengths), key=lambda c: (c[0], -c[1]))
        for first, last, phrase in candidates:
            if first > end:
                matches.append((first, end := last, phrase))
        return matches

    def _candidates(
        self, batch: pa.RecordBatch, lengths: np.ndarray
    ) -> Iterator[tuple[int, int, int]]:
        words, bounds = batch["words"].values.to_numpy(), batch["words"].offsets.to_numpy()
        starts, text_of = batch["starts"].values.to_numpy(), text_of_row(batch)
        opens = np.zeros(self._size, bool)
        opens[[number for phrase in self._phrases for number in self._numbers[phrase[0]]]] = True
        openings = np.flatnonzero(opens[words])
        for number, phrase in enumerate(self._phrases):
            firsts = openings[openings + len(phrase) <= len(words)]
            for offset, key in enumerate(phrase):
                firsts = firsts[np.isin(words[firsts + offset], self._numbers[key])]
            rows = np.searchsorted(bounds, firsts, "right") - 1
            for first, row in zip(firsts.tolist(), rows, strict=True):
                text, last = text_of(row), first + len(phrase) - 1
                gaps = (text[starts[t] + lengths[t] : starts[t + 1]] for t in range(first, last))
                if last < bounds[row + 1] and not "".join(gaps).strip():
                    yield first, last, number


class _Conversion:
    def __init__(self, types: pa.Array, table: Path, text: TextSettings) -> None:
        self._words, terms = ShardWords.read(types, table), Terms(text, table)
        rows = self._words.rows
        forms, spellings, names = (rows[name].to_pylist() for name in ("form", "spelling", "term"))
        self.vocabulary = shards.Vocabulary()
        self._term = np.array([self.vocabulary[name] for name in names], np.int32)
        self._phrase_terms = list(terms.facts["phrases"].values())
        self._phrase = [self.vocabulary[term] for term in self._phrase_terms]
        self._find = PhraseFinder(forms, terms)
        self._length = np.fromiter(map(len, forms), np.int32, len(forms))
        self._spelling = pa.array(spellings, pa.string())
        self._respelled = pc.not_equal(rows["form"], rows["spelling"]).to_numpy()
        # What is read otherwise than it is written changes its sentence's hash.
        changed = self._respelled | pc.not_equal(rows["form"], rows["term"]).to_numpy()
        readings = map(shards.GIVEN.join, zip(spellings, names, strict=True))
        self._mark = shards.text_hashes(readings) * changed
        self._phrase_mark = shards.text_hashes(self._phrase_terms)
        self.phrase_forms: Counter[tuple[str, str]] = Counter()

    def __call__(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        forms, bounds = self._words.of_tokens(batch), batch["words"].offsets.to_numpy()
        starts = batch["starts"].values.to_numpy()
        words, lengths, marks = self._term[forms], self._length[forms], self._mark[forms]
        respelled = self._respelled[forms]
        edits = pa.StructArray.from_arrays(
            [starts[respelled], lengths[respelled], self._spelling.take(forms[respelled])],
            fields=list(shards.EDIT),
        )
        kept, text_of = np.ones(len(forms), bool), text_of_row(batch)
        for first, last, phrase in self._find(batch, lengths):
            end = starts[last] + lengths[last]
            words[first], lengths[first] = self._phrase[phrase], end - starts[first]
            marks[first] ^= self._phrase_mark[phrase]
            kept[first + 1 : last + 1] = False
            text = text_of(int(np.searchsorted(bounds, first, "right")) - 1)
            self.phrase_forms[self._phrase_terms[phrase], text[starts[first] : end]] += 1
        running_marks = np.insert(np.cumsum(marks * (2 * starts + 1).astype(np.uint64)), 0, 0)

        def per_sentence(values: object, chosen: np.ndarray) -> pa.ListArray:
            edges = np.concatenate([[0], np.cumsum(chosen)])[bounds].astype(np.int32)
            return pa.ListArray.from_arrays(edges, values)

        columns = {name: batch[name] for name in batch.schema.names} | {
            "hash": batch["hash"].to_numpy() + np.diff(running_marks[bounds]),
            "words": per_sentence(words[kept], kept),
            "starts": per_sentence(starts[kept], kept),
            "lengths": per_sentence(lengths[kept], kept),
            "edits": per_sentence(edits, respelled),
        }
        return pa.record_batch(columns, schema=shards.SENTENCES_OF_TERMS)


def apply_terms(
    forms: shards.Shard, terms: Path, sentences: Path, counts: Path, text: TextSettings
) -> None:
    convert = _Conversion(shards.read_types(forms.types), terms, text)
    totals = np.zeros(len(convert.vocabulary), np.int64)
    with table_writer(sentences, "sentences", shards.SENTENCES_OF_TERMS) as writer:
        for batch in map(convert, shards.read_sentences(forms.sentences)):
            writer.write_batch(batch)
            totals += np.bincount(batch["words"].values, minlength=len(totals))
    write_table(
        counts,
        "counts",
        {"word": pa.array(list(convert.vocabulary), pa.large_string()), "count": totals},
        sentences=read_facts(forms.types, "counts")["sentences"],
        phrases=[[*names, count] for names, count in convert.phrase_forms.items()],
    )
