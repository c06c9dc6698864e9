"""The step that turns passages into a shard: sentences, their words and tags, and counts."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from typetoken.config.sources import Reading
from typetoken.config.text import TextSettings
from typetoken.core.progress import Progress
from typetoken.corpus.documents import Passage, Tag, in_blocks
from typetoken.corpus.normalise import Normaliser, as_printed
from typetoken.corpus.reading.reader import TALLY, CorpusReader, read_portion
from typetoken.corpus.reading.tally import Tally
from typetoken.corpus.shards import GIVEN, SENTENCES, TAG_COLUMNS, text_hashes
from typetoken.corpus.tokens.clean import CleanTokens
from typetoken.corpus.tokens.punkt import SentenceSplitter, read_parameters
from typetoken.corpus.tokens.words import WordSplitter, nltk_tokens
from typetoken.files.arrow import table_writer, write_table

# In the tag sets of Universal Dependencies, STTS and the Penn Treebank.
_NAME = re.compile(r"PROPN|NE|NNPS?|NP0?|NAM").fullmatch
_FUNCTION = re.compile(
    r"ADP|AUX|[CS]CONJ|DET|PART|PRON|INTJ|NUM|ART|AP[PZ].*|KO.*|P(?!UNC).+|V[AM].+|ITJ|CARD"
    r"|IN|DT|CC|CD|MD|TO|UH|W(?:DT|P|RB).?|EX|RP"
).fullmatch
_NO_LEMMA = re.compile(r"_?|<.*>|@.*@|--?").fullmatch
_LOOK_AHEAD = 200  # characters in which a tag's form must follow the last one

BLOCK_CHARACTERS = 2_000_000


def tag_kinds(tag: Tag) -> tuple[bool, bool, bool]:
    """Whether it has a part of speech, that of a name, and that of a function word."""
    name = bool(_NAME(tag.pos))
    return tag.pos not in ("", "_"), name, not name and bool(_FUNCTION(tag.pos))


def tag_lemma(tag: Tag) -> str:
    """The lemma as a term, or nothing for a placeholder. Of alternatives, it takes the first."""
    first = tag.lemma.partition("|")[0].strip()
    return "_".join(first.split()) if not _NO_LEMMA(first) and any(map(str.isalnum, first)) else ""


def tags_by_offset(text: str, tags: Iterable[Tag], normalise: Normaliser) -> dict[int, Tag]:
    """Each tag under the offset of its form in the plain text."""
    tag_at, end = {}, 0
    for tag in tags:
        form = normalise.plain(as_printed(tag.form))
        if form and (start := text.find(form, end, end + _LOOK_AHEAD + len(form))) >= 0:
            tag_at[start], end = tag._replace(form=form), start + len(form)
    return tag_at


class _Sentences:
    """The sentences of a block of passages, with their printed forms, metadata and tags by row."""

    def __init__(
        self, block: list[Passage], splitter: SentenceSplitter, normalise: Normaliser
    ) -> None:
        self.texts: list[str] = []
        self.printed: dict[int, str] = {}
        self.documents: dict[int, str] = {}
        self.tags: dict[int, tuple[dict[int, Tag], int]] = {}  # its passage's, and its offset there
        document = None
        for passage in block:
            if passage.document != document:
                document = self.documents[len(self.texts)] = passage.document
            plain = normalise.plain(passage.text)
            sentences = splitter.split(plain)
            if passage.tags or plain != passage.text:
                self._align(passage, plain, sentences, normalise)
            self.texts += sentences

    def _align(
        self, passage: Passage, plain: str, sentences: list[str], normalise: Normaliser
    ) -> None:
        edges = [0]
        for sentence in sentences:
            start = plain.index(sentence, edges[-1])
            edges += [start, start + len(sentence)]
        printed = normalise.printed_offsets(passage.text, edges)
        tag_at = tags_by_offset(plain, passage.tags, normalise)
        for number, sentence in enumerate(sentences):
            row, start, end = len(self.texts) + number, *printed[2 * number + 1 : 2 * number + 3]
            if passage.text[start:end] != sentence:
                self.printed[row] = passage.text[start:end]
            if tag_at:
                self.tags[row] = tag_at, edges[2 * number + 1]

    def tagged_tokens(self, starts: list[int], bounds: list[int]) -> Iterator[tuple[int, Tag]]:
        for row, (tag_at, shift) in self.tags.items():
            for token in range(bounds[row], bounds[row + 1]):
                if tag := tag_at.get(shift + starts[token]):
                    yield token, tag


class _ShardBuilder:
    def __init__(self, splitter: SentenceSplitter, text: TextSettings) -> None:
        self._splitter, self._normalise = splitter, Normaliser(text)
        self._words = WordSplitter(nltk_tokens if text.tokens == "nltk" else CleanTokens(text))
        self._keeps_lemmas = text.lemmas == "given"
        self._totals, self._sentences = np.zeros(0, np.int64), 0
        self._tagged: Counter[tuple[int, tuple[bool, bool, bool]]] = Counter()
        self._names: set[str] = set()

    def batch(self, block: list[Passage]) -> pa.RecordBatch:
        sentences = _Sentences(block, self._splitter, self._normalise)
        numbers, starts, bounds = self._words.split(sentences.texts)
        if sentences.tags:
            self._take_tags(numbers, sentences.tagged_tokens(starts.tolist(), bounds.tolist()))
        for name in (name for passage in block for name in passage.names):
            self._names.update(re.findall(r"[^\W\d_]{2,}", self._normalise(name)))
        earlier = self._totals
        self._totals = np.bincount(numbers, minlength=len(self._words.vocabulary))
        self._totals[: len(earlier)] += earlier
        self._sentences += int(np.count_nonzero(np.diff(bounds)))
        rows = range(len(sentences.texts))
        columns = [
            sentences.texts,
            text_hashes(sentences.texts),
            pa.ListArray.from_arrays(bounds, numbers),
            pa.ListArray.from_arrays(bounds, starts),
            list(map(sentences.documents.get, rows)),
            list(map(sentences.printed.get, rows)),
        ]
        return pa.record_batch(columns, schema=SENTENCES)

    def _take_tags(self, numbers: np.ndarray, tags: Iterable[tuple[int, Tag]]) -> None:
        forms = list(self._words.vocabulary)
        for token, tag in tags:
            form = forms[numbers[token]]
            if len(form.rstrip(".")) != len(tag.form.rstrip(".")):  # the corpus divides otherwise
                continue
            if self._keeps_lemmas and (lemma := tag_lemma(tag)):
                numbers[token] = self._words.vocabulary[form + GIVEN + self._normalise(lemma)]
            self._tagged[int(numbers[token]), tag_kinds(tag)] += 1

    def write_counts(self, path: Path) -> None:
        # A first chunk is also looked up as an inner one, so a word can have a number but no count.
        words = pa.array(list(self._words.vocabulary), pa.large_string())
        columns = {"word": words, "count": self._totals}
        if self._tagged:
            tagged = np.zeros((len(TAG_COLUMNS), len(self._totals)), np.int64)
            for (number, kinds), count in self._tagged.items():
                tagged[:, number] += np.multiply(kinds, count)
            columns |= zip(TAG_COLUMNS, tagged, strict=True)
        write_table(path, "counts", columns, sentences=self._sentences, names=sorted(self._names))


def write_shard(
    passages: Iterable[Passage],
    splitter: SentenceSplitter,
    sentences: Path,
    counts: Path,
    text: TextSettings | None = None,
) -> None:
    shard, progress = _ShardBuilder(splitter, text or TextSettings()), Progress("words")
    with table_writer(sentences, "sentences", SENTENCES) as writer:
        for block in in_blocks(passages, BLOCK_CHARACTERS, lambda passage: len(passage.text)):
            writer.write_batch(batch := shard.batch(block))
            progress.advance(len(batch["words"].values))
    shard.write_counts(counts)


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
        passages = read_portion(files[0], portion)
        # Portion 0 carries the tally of the whole file, so that it is counted once.
        findings = Tally() if portion else Tally.read(files[0] / TALLY)
    splitter = SentenceSplitter(read_parameters(punkt, text.language), text)
    write_shard(passages, splitter, sentences, counts, text)
    if tally:
        findings.write(tally)
