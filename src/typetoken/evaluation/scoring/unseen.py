"""The step that has fastText build vectors from character n-grams, also for words it never saw."""

from pathlib import Path

from typetoken.core.vectors import write_vectors
from typetoken.embeddings.static.fast.subwords import KIND, vectors_from_subwords
from typetoken.embeddings.static.pretrained import load_fasttext, word_vectors
from typetoken.evaluation.testsets.items import Items, words_of
from typetoken.files.arrays import is_array_file


def subword_vectors(subwords: Path, testsets: list[Path], vectors: Path) -> None:
    words = words_of(map(Items.read, testsets))
    if is_array_file(subwords, KIND):
        vectors_from_subwords(subwords, words).write(vectors)
    else:
        model = load_fasttext(subwords, subwords)
        write_vectors(vectors, len(words), model.get_dimension(), word_vectors(model, words))
