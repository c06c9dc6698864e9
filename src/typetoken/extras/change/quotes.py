"""The steps that sample each compared word in each group, and join the samples for an encoder."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from typetoken.config.text import TextSettings
from typetoken.core.hashing import key_factor
from typetoken.core.streams import Stream
from typetoken.corpus.normalise import Normaliser
from typetoken.corpus.sampling.rewritten import write_sentences
from typetoken.corpus.sampling.variants import write_joint_sample
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.selections.variants import true_groups
from typetoken.corpus.shards import end_of_term
from typetoken.explore.text.contexts import contexts_in
from typetoken.extras.change.comparison import ComparedWords
from typetoken.extras.change.planting import taken_over
from typetoken.extras.change.tokens import MIN_LIMIT, MIN_SOURCES, REACH, grouped_tokens
from typetoken.files.arrow import read_table, write_table

_ORDER = ["word", "group", "surplus", "short", "key", "start", "stretch"]
_MEMBERS, _READ = ["word", "group", "stretch", "hash", "start"], ["read", "read_start", "read_end"]
_TEXTS = ["printed", "printed_start", "printed_end", *_READ, "company"]
_COLUMNS = ("text", "hash", "words", "starts", "printed", "lengths", "edits")


class _Rounds:
    """Among many strata, all groups take their occurrences from the same ones, each in turn.

    An occurrence tells nothing unless the sample has another unit's in its stratum. The order of
    the strata is the same however their units are shuffled, so the test stays fair.
    """

    def __init__(self, corpus: Corpus, groups: Groups, words: Sequence[str], seed: int) -> None:
        self._stratum = groups.of_stratum[groups.units]
        seen = pd.DataFrame()
        for tokens in grouped_tokens(corpus, groups, words):
            columns = {"word": tokens.word, "stratum": self._stratum[tokens.stretch]}
            found = pd.DataFrame(columns | {"unit": groups.units[tokens.stretch]})
            seen = pd.concat([seen, found[tokens.word >= 0]]).drop_duplicates()
            seen = seen.groupby(["word", "stratum"]).head(len(groups.names))
        self._units = seen.value_counts(["word", "stratum"]).rename("units")
        self._lot = Stream.SAMPLED_STRATA.generator(seed).permutation(groups.of_stratum.max() + 1)

    def __call__(self, ordered: pd.DataFrame) -> pd.DataFrame:
        rows = ordered.assign(stratum=self._stratum[ordered["stretch"]]).reset_index(drop=True)
        units = rows.join(self._units, on=["word", "stratum"])["units"]
        turn = rows.groupby(["word", "group", "stratum"]).cumcount()
        keys = self._lot[rows["stratum"]], -units, turn, units < 2, rows["group"], rows["word"]
        return ordered.iloc[np.lexsort(keys)]


def draw_sample(
    corpus: Corpus, groups: Groups, words: Sequence[str], contexts: np.ndarray, seed: int
) -> pd.DataFrame:
    """The occurrences with the lowest keys, as for distilling, but only so many from one source.

    `contexts` has a number for each word. Short sentences come last, and after them
    those from text that is a surplus of their group in its stratum. See also `_Rounds`.
    """
    groups, sources = groups.compared, groups.sources
    is_surplus = ~groups.balanced(groups.of_unit, seed)
    limits = np.ceil(contexts[:, None] / np.minimum(groups.sizes(sources), MIN_SOURCES))
    limit, kept = np.maximum(limits, MIN_LIMIT), pd.DataFrame()
    rounds = (
        _Rounds(corpus, groups, words, seed) if groups.of_stratum.max() >= MIN_SOURCES else None
    )
    for tokens in grouped_tokens(corpus, groups, words):
        candidates = pd.DataFrame(tokens._asdict()).assign(short=tokens.short)[tokens.word >= 0]
        candidates["key"] = candidates["hash"].to_numpy() * np.uint64(key_factor(seed))
        candidates["group"] = groups.of_stretch[candidates["stretch"]]
        candidates["source"] = sources[candidates["stretch"]]
        candidates["surplus"] = is_surplus[candidates["stretch"]]
        kept = pd.concat([kept, candidates] if len(kept) else [candidates]).sort_values(_ORDER)
        kept = kept.drop_duplicates(["word", "group", "key", "start"])
        from_source = kept.groupby(["word", "source"]).cumcount()
        kept = kept[from_source < limit[kept["word"], kept["group"]]]
        kept = rounds(kept) if rounds else kept
        kept = kept[kept.groupby(["word", "group"]).cumcount() < contexts[kept["word"]]]
    return kept[_MEMBERS].reset_index(drop=True)


def quote_groups(
    corpus: Corpus,
    groups: Path,
    words: Path,
    quotes: Path,
    contexts: int,
    named_contexts: int,
    seed: int,
    text: TextSettings,
) -> None:
    """A row for each occurrence, by word and group. Its `word` is an index into the words."""
    listed = ComparedWords.read(words)
    chosen = list(listed.words)
    wanted = np.where(np.isin(chosen, listed.named), named_contexts, contexts)
    sample = draw_sample(corpus, Groups.read(groups, corpus.stretches), chosen, wanted, seed)
    rows = dict(_texts(corpus, sample, chosen, Normaliser(text)))
    texts = pd.DataFrame.from_dict(rows, orient="index", columns=_TEXTS)
    table = pa.Table.from_pandas(sample.join(texts), preserve_index=False)
    write_table(quotes, "quotes", dict(zip(table.column_names, table.columns, strict=True)))


def _texts(
    corpus: Corpus, sample: pd.DataFrame, words: Sequence[str], normalise: Normaliser
) -> Iterator[tuple[int, tuple[Any, ...]]]:
    """Each quote's number, with its values for `_TEXTS`."""
    waiting = sample.groupby(["hash", "stretch"]).indices
    hashes, sampled = sample["hash"].to_numpy(), sample[["start", "word"]].to_numpy().tolist()
    for types, blocks in corpus.shards(_COLUMNS):
        terms = types.to_numpy(zero_copy_only=False)
        for block in blocks:
            hit = np.isin(block.batch["hash"].to_numpy(), hashes)
            rows = block.batch.filter(hit).to_pylist()
            for row, stretch in zip(rows, block.stretch[hit].tolist(), strict=True):
                quotes = waiting.pop((row["hash"], stretch), ())
                starts = (sampled[quote] for quote in quotes)
                spans = [(at, end_of_term(row, at, words[n]), words[n]) for at, n in starts]
                contexts = contexts_in(row, spans, {}, normalise)
                for quote, (start, _, term), context in zip(quotes, spans, contexts, strict=True):
                    at = bisect_left(row["starts"], start)
                    near = terms[row["words"][max(at - REACH, 0) : at + REACH + 1]]
                    printed = context.sentence, context.start, context.end
                    yield quote, (*printed, *(context.read or printed), list(near[near != term]))


def sample_groups(
    quotes: dict[str, Path], words: dict[str, Path], sample: Path, members: Path, sentences: Path
) -> None:
    """A comparison's members are its quotes and then the planted ones, which lie in `sentences`."""
    tables = []
    for comparison, path in quotes.items():
        chosen = ComparedWords.read(words[comparison])
        true = read_table(path, "quotes", [*_MEMBERS, *_READ]).to_pandas()
        rows = pd.concat([true.assign(read=None), taken_over(true, chosen.donors)])
        rows["word"] = pd.Index(list(chosen.words))[rows["word"]]
        tables.append(rows.assign(variant=true_groups(comparison).name))
    rows = pd.concat(tables, ignore_index=True)
    planted = rows[rows["read"].notna()]
    texts = [
        row.read[: row.read_start] + row.word.replace("_", " ") + row.read[row.read_end :]
        for row in planted.itertuples()
    ]
    rows.loc[planted.index, "hash"] = write_sentences(texts, sentences)
    rows.loc[planted.index, "start"] = planted["read_start"].to_numpy(rows["start"].dtype)
    rows["word"], sampled = pd.factorize(rows["word"], sort=True)
    write_joint_sample(list(sampled), rows, sample, members)
