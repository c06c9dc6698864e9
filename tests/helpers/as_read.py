"""Short ways to say what is read from a file."""

import json
import re

from typetoken.config.sources import Reading
from typetoken.config.text import TextSettings
from typetoken.corpus.normalise import Normaliser
from typetoken.corpus.reading.reader import CorpusReader
from typetoken.corpus.shards import read_sentences


def written(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read_passages(path, reading, text, side_table=None):
    return CorpusReader(reading, text, side_table).passages([path])


def passages(path, side=None, text=None, **reading):
    return list(read_passages(path, Reading(**reading), TextSettings(**text or {}), side))


def texts(path, **options):
    return [passage.text for passage in passages(path, **options)]


def words(path, **options):
    return re.findall(r"\w+", Normaliser(TextSettings()).plain(" ".join(texts(path, **options))))


def documents(path, **options):
    described = dict.fromkeys(passage.document for passage in passages(path, **options))
    return list(map(json.loads, described))


def sentences_with_metadata(path):
    for batch in read_sentences(path, ["text", "document"]):
        for text, document in zip(*(column.to_pylist() for column in batch.columns), strict=True):
            if document is not None:
                metadata = json.loads(document)
            yield text, metadata
