"""Real plays, prepared once by the workflow's own steps, whose labels can be dealt anew."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from typetoken.config.extras import REACH
from typetoken.config.sources import Reading
from typetoken.config.text import TextSettings
from typetoken.core.cells import state_names
from typetoken.corpus.counts import merge_counts, read_counts
from typetoken.corpus.reading.reader import CorpusReader
from typetoken.corpus.selections.fields import author_of
from typetoken.corpus.selections.groups import Groups, numbered_by_group
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.selections.stretches import list_stretches
from typetoken.corpus.shards import Shard
from typetoken.corpus.terms.languages import FUNCTION_WORDS
from typetoken.corpus.tokens.punkt import SentenceSplitter, read_parameters
from typetoken.corpus.tokens.tokenise import write_shard
from typetoken.embeddings.encoders.align import within_reach
from typetoken.embeddings.encoders.families import Card
from typetoken.embeddings.encoders.fetch import fetched_now
from typetoken.extras.change.comparison import ComparedWords, Presence
from typetoken.extras.change.quotes import quote_groups
from typetoken.files.arrow import read_table
from typetoken.plan.study import PUNKT
from typetoken.sources.fetch import fetch

TEXT = TextSettings(language="german")
# The pool: half of its authors give one play, and half give several.
POOL_AUTHORS, POOL_WORDS, POOL_CONTEXTS, PLANTED_WORDS = 44, 20, 10, 5
LONG_PLAY, LEAST_TEXT = 15_000, 10_000  # words


class Plays:
    def __init__(self, files: Sequence[Path], folder: Path, encoder: str) -> None:
        self.encoder = fetched_now(encoder)
        self.folder, shard = folder, Shard(folder / "sentences", folder / "types")
        if not (folder / "counts").exists():
            fetch(folder / "punkt.whl", PUNKT)
            splitter = SentenceSplitter(read_parameters(folder / "punkt.whl", "german"))
            reader = CorpusReader(Reading(where={"year": "1730-1939"}), TEXT)
            write_shard(reader.passages(files), splitter, *shard)
            list_stretches([shard.sentences], folder / "stretches")
            merge_counts([shard], folder / "counts", False)
        self.corpus = Corpus([shard], folder / "stretches", folder / "counts")
        self.stretches = self.corpus.stretches
        sizes = np.bincount(self.stretches.document, self.stretches.words)
        self.table = pd.DataFrame(self.stretches.metadata)[["author", "year"]].assign(words=sizes)
        self.table = self.table[[bool(author_of(facts)) for facts in self.stretches.metadata]]
        self.table = self.table[
            self.table.groupby("author")["words"].transform("sum") >= LEAST_TEXT
        ]
        self.counts = read_counts(folder / "counts", at_least=50)

    @cached_property
    def content_words(self) -> list[str]:
        closed = FUNCTION_WORDS["german"]
        return [w for w in self.counts if w.isalpha() and len(w) > 2 and w.lower() not in closed]

    @cached_property
    def function_words(self) -> list[str]:
        return [word for word in self.counts if word.lower() in FUNCTION_WORDS["german"]]

    @cached_property
    def nouns(self) -> list[str]:
        capital = (word for word in self.content_words if word.istitle())
        return [w for w in capital if self.counts.get(w.lower(), 0) < self.counts[w] / 10]

    def listed(self, words: Iterable[str], context: Sequence[str] = ()) -> ComparedWords:
        presences = {w: Presence(count=[self.counts[w]], documents=[], authors=[]) for w in words}
        return ComparedWords(totals=[], words=presences, context=list(context), donors={})

    @cached_property
    def by_document(self) -> Groups:
        """All plays in one group."""
        return self.labelled(dict.fromkeys(range(len(self.stretches.metadata)), "all"))

    def labelled(self, labels: Mapping[int, Any]) -> Groups:
        """The groups if these documents have these labels, with documents as their units."""
        names = sorted(set(labels.values()))
        groups = np.full(len(self.stretches.metadata), -1)
        groups[list(labels)] = list(map(names.index, labels.values()))
        units = numbered_by_group(groups[self.stretches.document], self.stretches.document)
        return Groups(self.stretches, "label", list(map(str, names)), groups, "documents", units)

    @cached_property
    def pool_plays(self) -> pd.DataFrame:
        """Of the playwrights with the most text, every second one gives only the longest play."""
        by_author = self.table.groupby("author")["words"]
        fit = (by_author.max() >= LONG_PLAY) & (by_author.size() > 1)
        authors = by_author.sum()[fit].nlargest(POOL_AUTHORS).index
        several = self.table[self.table["author"].isin(authors[::2])]
        return pd.concat([several, self.table.loc[by_author.idxmax()[authors[1::2]]]])

    @cached_property
    def pool(self) -> tuple[pd.DataFrame, np.ndarray]:
        """Sentences of the commonest nouns, with each one's sum of layers and last layer.

        A `planted` one has the word in the place of another noun.
        """
        quotes, states = (
            self.folder / "pool.parquet",
            self.folder / f"pool-{self.encoder.revision}.npy",
        )
        if not states.exists():
            (rows := self._pool_quotes()).to_parquet(quotes)
            np.save(states, _encoded(rows, self.encoder))
        return pd.read_parquet(quotes), np.load(states)

    def _pool_quotes(self) -> pd.DataFrame:
        groups, words, quotes = (self.folder / name for name in ("authors", "words", "quotes"))
        authors = self.pool_plays["author"]
        self.labelled(authors.to_dict()).write(groups)
        self.listed(nouns := self.nouns[:POOL_WORDS]).write(words)
        quote_groups(self.corpus, groups, words, quotes, POOL_CONTEXTS, POOL_CONTEXTS, 1, TEXT)
        rows = read_table(quotes, "quotes").to_pandas().assign(planted=False)
        rows["document"] = self.stretches.document[rows["stretch"]]
        only_plays = authors.drop_duplicates(keep=False).index
        given = rows[
            rows["document"].isin(only_plays) & (rows["word"] >= POOL_WORDS - PLANTED_WORDS)
        ]
        given = given.assign(word=given["word"] - POOL_WORDS + PLANTED_WORDS, planted=True)
        rows = pd.concat([rows, given], ignore_index=True)
        rows["noun"] = [nouns[word] for word in rows["word"]]
        return rows


def _encoded(quotes: pd.DataFrame, card: Card) -> np.ndarray:
    from typetoken.embeddings.encoders.encode import OccurrenceEncoder

    readings = []
    for row in quotes.itertuples():
        text = row.read[: row.read_start] + row.noun + row.read[row.read_end :]
        readings.append(within_reach(text, row.read_start, row.read_start + len(row.noun), REACH))
    encode = OccurrenceEncoder(card, [state_names(card.depth)[-1], "sum"], "auto", "auto")
    return encode(readings)[:, ::-1]
