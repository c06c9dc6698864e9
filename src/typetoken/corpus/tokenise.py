"""The step that turns one shard of text into sentences and word counts."""

from collections.abc import Sequence
from pathlib import Path

from typetoken.config.schema import Reading, TextSettings
from typetoken.corpus.punkt import sentence_splitter
from typetoken.corpus.reading import CorpusReader
from typetoken.corpus.shard_writer import write_shard
from typetoken.corpus.split import read_portion, tally_of_portion


def tokenise(
    raw: Path | list[Path],
    side_tables: list[Path],
    punkt: Path,
    sentences: Path,
    counts: Path,
    reading: Reading,
    portion: int | None,
    text: TextSettings,
    folders: Sequence[str] = (),
    tally: Path | None = None,
) -> None:
    """`raw` is a corpus file, a bundle of them or, with `portion`, the folder of a split one."""
    files = raw if isinstance(raw, list) else [raw]
    if portion is None:
        reader = CorpusReader(reading, text, *side_tables)
        passages, findings = reader.passages(files, folders), reader.tally
    else:
        passages, findings = read_portion(files[0], portion), tally_of_portion(files[0], portion)
    write_shard(passages, sentence_splitter(punkt, text), sentences, counts, text)
    if tally:
        findings.write(tally)
