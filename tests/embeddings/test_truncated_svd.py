"""Count models on matrices that are degenerate or not symmetric."""

import gzip
import itertools
import json

import numpy as np
import pytest
import toy
from compared import Compared
from scipy import sparse
from scipy.sparse.linalg import ArpackError

from typetoken.embeddings.static import ppmi

REFRAIN = "Der König reitet zur Burg.\nDie Königin trägt eine Krone.\nDas Volk feiert ein Fest.\n"


def test_a_word_whose_only_company_is_a_compared_function_word(tmp_path, punkt):
    records = [record | {"text": record["text"] + "\nund einsam\n"} for record in toy.chronicle(12)]
    compared = Compared(tmp_path, punkt, records, ["und"], words=["und"])
    compared.summarise()
    assert np.isfinite(compared.table("ranking")["score"]).sum() > 20


def test_short_articles_with_a_refrain(tmp_path, punkt):
    with gzip.open(toy.shared("data/corpora/klexikon/klexikon-00.jsonl.gz"), "rt") as file:
        texts = [json.loads(line)["text"] for line in itertools.islice(file, 16)]
    records = [
        {"year": 1800 + 6 * number, "text": f"{text}\n{REFRAIN * 20}"}
        for number, text in enumerate(texts)
    ]
    short_words = {word for record in records for word in record["text"].split() if len(word) < 5}
    compared = Compared(tmp_path, punkt, records, sorted(short_words), deduplicate=True)
    compared.summarise()
    assert np.isfinite(compared.table("ranking")["score"]).sum() >= 10


MATRICES = {
    "empty": np.zeros((30, 30)),
    "one cell": np.diag([1.0] + [0] * 29),
    "equal values": np.kron(np.eye(10), 1 - np.eye(3)),
    "rank three": np.kron(np.diag([1.0, 2, 3]), np.ones((10, 10))),
    "random": np.random.default_rng(0).random((60, 60)) ** 8,
}


@pytest.mark.parametrize("arpack_fails", [False, True])
@pytest.mark.parametrize("name", MATRICES)
def test_the_truncated_svd_equals_the_dense_one(name, arpack_fails, monkeypatch):
    def fail(*_, **__):
        raise ArpackError(3)

    if arpack_fails:
        monkeypatch.setattr(ppmi, "svds", fail)
    dense = MATRICES[name].astype(np.float32)
    left, values = ppmi.truncated_svd(sparse.csr_array(dense), 12, seed=1)
    assert values[::-1] == pytest.approx(np.linalg.svdvals(dense)[:12], abs=1e-3)
    assert left.T @ left == pytest.approx(np.eye(12), abs=1e-4)
    assert dense @ dense.T @ left == pytest.approx(left * values**2, rel=1e-4, abs=1e-2)
