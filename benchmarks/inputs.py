"""Real inputs for the benchmarks, made by the workflow's own steps in the current folder."""

import itertools
import random
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path

from typetoken.config.load import read_config
from typetoken.config.sources import CorpusSource, Reading
from typetoken.config.text import TextSettings
from typetoken.corpus.counts import merge_counts, read_counts
from typetoken.corpus.documents import Passage
from typetoken.corpus.reading.reader import CorpusReader
from typetoken.corpus.shards import Shard
from typetoken.corpus.tokens.punkt import SentenceSplitter, read_parameters
from typetoken.corpus.tokens.tokenise import write_shard
from typetoken.embeddings.encoders.fetch import fetch_encoder
from typetoken.files.atomic import remove
from typetoken.files.versioned_json import read_stored, read_words, write_stored, write_words
from typetoken.plan.study import PUNKT
from typetoken.runner.launch import ROOT
from typetoken.sources.fetch import fetch

CARD, COUNTS = Path("card.json"), Path("counts")
DEFAULT_CORPUS = CorpusSource(**read_config(ROOT / "config.yaml")["corpus"][0])


def download(corpus: Sequence[str]) -> None:
    fetch(Path("punkt.whl"), PUNKT)
    fetch_encoder(CARD, "deepset/gbert-base", None, "")
    if not corpus:
        fetch(Path("default.whl"), DEFAULT_CORPUS)
    write_words(Path("corpus.json"), list(corpus))


def splitter() -> SentenceSplitter:
    return SentenceSplitter(read_parameters(Path("punkt.whl"), "german"))


def passages(words: float = float("inf")) -> Iterator[Passage]:
    """The corpus, up to about so many words."""
    files = [(Path(name), Reading()) for name in read_words(Path("corpus.json"))]
    for path, reading in files or [(Path("default.whl"), DEFAULT_CORPUS)]:
        for passage in CorpusReader(reading, TextSettings()).passages([path]):
            yield passage
            words -= passage[0].count(" ") + 1
            if words <= 0:
                return


def tokenise(name: str, words: float, shard_words: int = 2_200_000) -> None:
    """Shards of the default corpus's size."""
    seen = 0

    def shard_of(passage: Passage) -> int:
        nonlocal seen
        seen += passage[0].count(" ") + 1
        return (seen - 1) // shard_words

    sentences = splitter()
    for number, part in itertools.groupby(passages(words), shard_of):
        stem = f"{name}-{number:03}"
        write_shard(part, sentences, Path(f"{stem}.sentences"), Path(f"{stem}.counts"))


def shards(name: str) -> list[Shard]:
    sentences = sorted(Path().glob(f"{name}-*.sentences"))
    return [Shard(path, path.with_suffix(".counts")) for path in sentences]


def count(name: str) -> None:
    merge_counts(shards(name), COUNTS, False)


def some_words(number: int, at_least: int) -> list[str]:
    words = [word for word in read_counts(COUNTS, at_least=at_least) if word.isalpha()]
    return random.Random(1).sample(words, min(number, len(words)))


def request(
    name: str, words: list[str], contexts: int, precision: str, corpus: str = "small"
) -> Path:
    """Sample the words and request their states, for a store of their own."""
    from typetoken.corpus.sampling.sample import sample_shards
    from typetoken.embeddings.states.choice import Choice
    from typetoken.embeddings.states.plan import plan_extraction

    remove(folder := Path(name))
    write_words(folder / "words", words)
    sample_shards(shards(corpus), folder / "words", folder / "sample", contexts, 1)
    write_stored(folder / "card", read_stored(CARD) | {"revision": uuid.uuid4().hex})
    sentences = [shard.sentences for shard in shards(corpus)]
    files = folder / "card", folder / "plan"
    choice = Choice(precisions=[precision])
    plan_extraction(folder / "sample", sentences, *files, precision, [], {}, 1, choice)
    return next(folder.glob("request-*.arrow"))


def index(name: str) -> Path:
    from typetoken.embeddings.states.store import write_index

    folder = Path(name)
    write_index(folder / "sample", folder / "plan", folder / "index", folder / "summary")
    return folder / "index"
