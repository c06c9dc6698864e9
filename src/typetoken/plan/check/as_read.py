"""What was read from each source of the corpus, and what looks wrong in it."""

import itertools
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from typetoken.corpus.reading.odd_words import odd_words, sampled_words
from typetoken.corpus.reading.tally import Tally
from typetoken.corpus.shards import read_sentences
from typetoken.files.workspace import Workspace
from typetoken.plan.corpus import CorpusPlan

FIELDS_SHOWN = 15


def is_read(corpus: CorpusPlan) -> bool:
    kinds = (Workspace.TALLY, Workspace.TYPES, Workspace.SENTENCES)
    return all(Path(kind.format(shard=shard)).exists() for shard in corpus.shards for kind in kinds)


def as_read(corpus: CorpusPlan, language: str) -> Iterator[str]:
    for planned in corpus.sources:
        source, shards = planned.source, planned.shards
        tally = Tally.read(*(Path(Workspace.TALLY.format(shard=shard)) for shard in shards))
        for path in planned.left_out:
            tally.left_out.add(path)
        total, sample = sampled_words([Path(Workspace.TYPES.format(shard=name)) for name in shards])
        member = f" ({source.member})" if source.member else ""
        yield from ("", f"Read from {_shown(getattr(source, source.origins[0]) + member, 200)}:")
        faults = itertools.chain(tally.faults(), odd_words(sample, language))
        for line in (*_facts(tally, total, shards), *(f"warning: {fault}" for fault in faults)):
            yield f"  {_shown(line, 600)}"


def _shown(text: str, width: int) -> str:
    """Cut to the width, and without signs that steer the terminal."""
    text = "".join(sign if sign.isprintable() else " " for sign in text[: width + 1])
    return text if len(text) <= width else f"{text[:width]}…"


def _facts(tally: Tally, words: int, shards: Sequence[str]) -> Iterator[str]:
    formats = ", ".join(f"{count:,} {name}" for name, count in tally.formats.most_common())
    wrapped = f" ({tally.wrapped:,} hard-wrapped)" if tally.wrapped else ""
    yield f"files: {formats + wrapped or 'none that another source does not have'}"
    if tally.left_out.number:
        yield f"left out as no corpus text: {tally.left_out}"
    kept = f"{tally.kept:,} of " if tally.kept != tally.documents else ""
    years = f", from {' to '.join(map(str, dict.fromkeys(tally.years)))}" if tally.years else ""
    yield f"documents: {kept}{tally.documents:,}{years}"
    if origins := [f"{origin} ({count:,})" for origin, count in tally.dated_by.most_common()]:
        yield f"years from: {'; '.join(origins)}"
    yield f"words: {words:,}"
    if first := _first_sentence(shards):
        yield f"first sentence: {textwrap.shorten(first, 160, placeholder=' …')}"
    for name, count in itertools.islice(tally.fields.items(), FIELDS_SHOWN):
        values = " | ".join(_shown(value, 40) for value in count.examples)
        share = f" (in {count.number:,})" if count.number < tally.documents else ""
        yield f"metadata, {name}{share}: {values}"
    if further := list(tally.fields)[FIELDS_SHOWN:]:
        yield f"further metadata: {', '.join(further)}"


def _first_sentence(shards: Sequence[str]) -> str:
    """The first sentence of five words or more if one comes early: a heading shows little."""
    paths = (Path(Workspace.SENTENCES.format(shard=shard)) for shard in shards)
    batches = (batch for path in paths for batch in read_sentences(path, ["text"]) if len(batch))
    early = next((batch["text"][:30].to_pylist() for batch in batches), [""])
    return str(next((text for text in early if len(text.split()) >= 5), early[0]))
