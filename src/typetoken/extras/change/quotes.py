"""The steps that sample each compared word in each group, and join the samples for an encoder."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from typetoken.config.text import TextSettings
from typetoken.corpus.normalise import Normaliser
from typetoken.corpus.sampling.rewritten import write_sentences
from typetoken.corpus.sampling.variants import write_joint_sample
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.selections.variants import true_groups
from typetoken.corpus.shards import end_of_term
from typetoken.explore.meaning.sampling import NEAR, draw_sample
from typetoken.explore.text.contexts import contexts_in
from typetoken.extras.change.comparison import ComparedWords
from typetoken.extras.change.planting import taken_over
from typetoken.extras.change.tokens import grouped_tokens
from typetoken.files.arrow import read_table, write_table

_MEMBERS, _READ = ["word", "group", "stretch", "hash", "start"], ["read", "read_start", "read_end"]
_TEXTS = ["printed", "printed_start", "printed_end", *_READ, "company"]
_COLUMNS = ("text", "hash", "words", "starts", "printed", "lengths", "edits")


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
    design = Groups.read(groups, corpus.stretches)

    def candidates() -> Iterator[pd.DataFrame]:
        for tokens in grouped_tokens(corpus, design.compared, chosen):
            yield pd.DataFrame(tokens._asdict()).assign(short=tokens.short)[tokens.word >= 0]

    sample = draw_sample(candidates, design, wanted, seed)[_MEMBERS]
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
                    near = terms[row["words"][max(at - NEAR, 0) : at + NEAR + 1]]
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
