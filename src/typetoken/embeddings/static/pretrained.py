"""Imports vectors: word2vec text or binary, GloVe, fastText's and spaCy's."""

import dataclasses
import itertools
import json
import re
import shutil
import struct
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgpack
import numpy as np

from typetoken.config.text import TextSettings
from typetoken.core.errors import InputError
from typetoken.core.progress import log
from typetoken.core.vectors import write_vectors
from typetoken.corpus.normalise import Normaliser
from typetoken.files.inputs import InputFile
from typetoken.files.text import is_mostly_utf8, read_lines
from typetoken.files.vectors import READ_BYTES

_FACTOR, _MASK = 0xC6A4A7935BD1E995, 2**64 - 1

_FASTTEXT = struct.pack("<i", 793712314)
_HEADER = re.compile(r"(\d+)[ \t]+(\d+)")
Rows = Iterator[tuple[str, np.ndarray]]


def word_vectors(model: Any, words: Iterable[str]) -> Rows:
    """The means of the words' rows. fasttext-community's `get_word_vector` scales them to 1."""
    # `get_input_matrix` would copy gigabytes.
    matrix = None if model.is_quantized() else np.asarray(model.f.getInputMatrix())
    for word in words:
        rows = model.get_subwords(word, on_unicode_error="replace")[1]
        if not len(rows):
            yield word, np.zeros(model.get_dimension(), np.float32)
        elif matrix is None:
            yield word, np.mean([model.get_input_vector(row) for row in rows], axis=0)
        else:
            yield word, matrix[rows].mean(axis=0)


def spacy_hash(word: str) -> int:
    """spaCy's number for a string: MurmurHash64A with seed 1, which no hash library offers."""
    data = word.encode(errors="surrogatepass")
    whole, key = len(data) // 8, 1 ^ len(data) * _FACTOR & _MASK
    for block in struct.unpack_from(f"<{whole}Q", data):
        mixed = block * _FACTOR & _MASK
        key = (key ^ (mixed ^ mixed >> 47) * _FACTOR) * _FACTOR & _MASK
    if rest := data[8 * whole :]:
        key = (key ^ int.from_bytes(rest, "little")) * _FACTOR & _MASK
    key = (key ^ key >> 47) * _FACTOR & _MASK
    return key ^ key >> 47


def spacy_rows(vectors: Path) -> Rows:
    """In the order of the rows, which is by frequency. Several words may share one."""
    folder = vectors.parent
    try:
        matrix = np.load(vectors, mmap_mode="r")
        rows = msgpack.unpackb((folder / "key2row").read_bytes(), strict_map_key=False)
        words = json.loads((folder / "strings.json").read_text(encoding="utf-8"))
        numbered = sorted((rows[key], word) for word in words if (key := spacy_hash(word)) in rows)
    except (ValueError, TypeError, EOFError, FileNotFoundError) as error:
        raise InputError(
            f"{folder} is no whole spaCy vocabulary ({error}). Get it again."
        ) from None
    if not numbered or matrix.ndim != 2 or numbered[-1][0] >= len(matrix):
        raise InputError(
            f"{folder} lists no word vectors. Take a model whose name ends in _md or _lg, and "
            "whose vectors are not of the kind floret."
        )
    for row, word in numbered:
        yield word, matrix[row]


def import_vectors(
    source: Path,
    vectors: Path,
    text: TextSettings | None = None,
    subwords: Path | None = None,
) -> None:
    """`subwords` gets fastText's whole model, for words that it never saw."""
    file = InputFile(source, language=text.language if text else "")
    with file.open() as stream:
        start = stream.read(1 << 16)
    if start.startswith(_FASTTEXT):
        rows = _fasttext_rows(file, subwords)
    elif _is_old_fasttext(start):
        raise InputError(
            f"{file} is a fastText model in an old layout, which fastText itself no longer "
            "reads. Name the .vec file that came with it."
        )
    elif subwords:
        raise InputError(f"{file} is no fastText .bin, which 'unseen' needs. Remove that key.")
    elif start.startswith(b"\x93NUMPY") and source.name == "vectors":
        rows = spacy_rows(source)
    elif start.startswith(b"\x80"):
        raise InputError(
            f"{file} is a pickle, which can run code. If you trust it, load it with gensim "
            "and call save_word2vec_format."
        )
    else:
        rows = _binary_rows(file) if _is_binary(start) else _text_rows(file)
    if (first := next(rows, None)) is None:
        raise InputError(f"{file} holds no vectors. Check that it is the right file.")
    cleaned = _cleaned(itertools.chain([first], rows), file, text or TextSettings())
    write_vectors(vectors, None, len(first[1]), cleaned)


def _cleaned(rows: Rows, file: InputFile, text: TextSettings) -> Rows:
    """Keys spelled as in the corpus and without spaces, which the format cannot hold; each once."""
    normalise, seen, repeated = Normaliser(text), set(), 0
    for key, vector in rows:
        if not np.isfinite(vector).all():
            raise InputError(f"{file}: the vector of '{key}' holds nan or inf. Remove or mend it.")
        word = re.sub(r"[ \n]", "_", normalise(key)) or "_"
        if word in seen:
            repeated += 1
        else:
            seen.add(word)
            yield word, vector
    if repeated:
        log.warning(f"warning: {file} repeats {repeated:,} keys; the first of each counts.")


def _is_old_fasttext(start: bytes) -> bool:
    """It has no magic number, and opens with its settings."""
    size, window, *_, loss, model = struct.unpack("<8i", start[:32].ljust(32))
    return bool(0 < size < 2**16 and 0 < window < 2**8 and 1 <= loss <= 3 and 1 <= model <= 3)


def _is_binary(start: bytes) -> bool:
    """Told by content: after the count line, raw numbers soon bring bytes that no text has."""
    header, _, body = start.partition(b"\n")
    if not _HEADER.fullmatch(header.strip().decode("latin-1")):
        return False
    numbers = body.partition(b"\n")[0].split()[-int(header.split()[1]) :]
    plain = len(numbers) >= int(header.split()[1]) and all(map(_is_number, numbers))
    return not plain and bool(re.search(rb"[\x00-\x08\x0e-\x1f\x80-\xff]", body))


def _is_number(text: str | bytes) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _binary_rows(file: InputFile) -> Rows:
    """Each row is a key, a space and raw numbers, and may end in a line feed."""
    buffer, start, seen = b"", 0, 0
    with file.open() as stream:
        count, size = map(int, stream.readline().split())
        while more := stream.read(READ_BYTES):
            buffer, start = buffer[start:] + more, 0
            while 0 <= (space := buffer.find(b" ", start)) < len(buffer) - 4 * size:
                key = buffer[start:space].lstrip(b"\n").decode(errors="replace")
                start, seen = space + 1 + 4 * size, seen + 1
                yield key, np.frombuffer(buffer[space + 1 : start], "<f4")
    _check_count(file, seen, count)


def _text_rows(file: InputFile) -> Rows:
    if is_mostly_utf8(file):  # word2vec cuts long keys, even inside a letter
        file = dataclasses.replace(file, encoding="utf-8")
    numbered = enumerate(read_lines(file, errors="replace"), 1)
    lines = ((n, line.rstrip(" \t")) for n, line in numbered if line.strip())
    start = list(itertools.islice(lines, 20))
    if not start:
        return
    header = _HEADER.fullmatch(start[0][1])
    # Without a count line, the size is the commonest that the first rows end in.
    sizes = [len(list(itertools.takewhile(_is_number, line.split()[:0:-1]))) for _, line in start]
    size, seen = int(header[2]) if header else max(set(sizes), key=sizes.count), 0
    for number, line in itertools.chain(start[bool(header) :], lines):
        key, *values = line.replace("\t", " ").rsplit(" ", size)
        # A longer row would pass for a key with spaces.
        surplus = re.search(r" -?\d+\.\d+(e-?\d+)?$", key)
        try:
            vector = np.array(values, np.float32)
        except ValueError:
            vector = np.empty(0, np.float32)
        if not size or len(vector) != size or surplus:
            raise InputError(
                f"{file}, line {number}: expected a word and {size or 'its'} numbers. "
                "The file must be word2vec, GloVe or fastText vectors."
            )
        seen += 1
        yield key, vector
    if header:
        _check_count(file, seen, int(header[1]))


def _check_count(file: InputFile, seen: int, declared: int) -> None:
    if seen != declared:
        raise InputError(f"{file} has {seen:,} vectors but declares {declared:,}. Get it again.")


def _ends_in_its_last_matrix(path: Path) -> bool:
    """The library takes a file that was cut short for a whole one, or hangs on it."""
    with path.open("rb") as file:
        fields = struct.unpack("<19i", file.read(76).ljust(76))
        size, supervised, words, labels = fields[2], fields[9] == 3, fields[17], fields[18]
        shape = (labels if supervised else words, size)
        start = path.stat().st_size - 4 * shape[0] * size - 16
        file.seek(min(max(start, 0), path.stat().st_size))
        return file.read(16) == struct.pack("<2q", *shape)


def load_fasttext(path: Path, name: object) -> Any:
    import fasttext

    try:
        if not _ends_in_its_last_matrix(path):
            raise ValueError("it is cut short")
        return fasttext.load_model(str(path))
    except (ValueError, RuntimeError, MemoryError) as error:
        raise InputError(f"{name} is no whole fastText model ({error}). Get it again.") from None


def _fasttext_rows(file: InputFile, keep: Path | None) -> Rows:
    with tempfile.TemporaryDirectory(dir=".", prefix=".unpacked") as folder:
        plain = keep or Path(folder, "model.bin")
        with file.open() as stream, plain.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        model = load_fasttext(plain, file)
    yield from word_vectors(model, model.get_words(on_unicode_error="replace"))
