"""Neighbours, clusters, axes and associations against gensim, scikit-learn and SciPy."""

import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy.spatial.distance import cdist
from scipy.stats import permutation_test
from sklearn.metrics import silhouette_score

from typetoken import Usage, find_senses
from typetoken.core.errors import InputError
from typetoken.core.neighbours import nearest
from typetoken.core.vectors import Vectors
from typetoken.explore.associations import project, weat
from typetoken.explore.meaning.clusters import clusters

WORDS = [f"w{n}" for n in range(60)]
MODEL = Vectors(WORDS, np.random.default_rng(0).normal(size=(60, 8)).astype(np.float32))


def test_neighbours_equal_gensims(monkeypatch):
    monkeypatch.setattr("typetoken.core.neighbours._BLOCK_VALUES", 280)
    peer = KeyedVectors(8)
    peer.add_vectors(WORDS, MODEL.matrix)
    found = nearest(MODEL, [*WORDS, "absent"], WORDS[:40], 6)
    assert list(found) == WORDS
    for word, near in found.items():
        words, cosines = zip(*peer.most_similar(word, topn=6, restrict_vocab=40), strict=True)
        assert tuple(n.word for n in near) == words
        assert [n.cosine for n in near] == pytest.approx(cosines, abs=1e-5)
    assert [len(near) for near in nearest(MODEL, WORDS[:3], WORDS[:2]).values()] == [1, 1, 2]


@pytest.mark.parametrize("sizes", [(60,), (40, 12), (30, 20, 10), (2,)])
def test_clusters_are_as_many_as_were_made(sizes):
    random = np.random.default_rng(1)
    labels = np.repeat(np.arange(len(sizes)), sizes)
    rows = random.normal(size=(len(sizes), 50))[labels] + random.normal(size=(len(labels), 50)) + 1
    found, width = clusters(rows)
    assert [sorted(own) for own in found] == [
        np.flatnonzero(labels == n).tolist() for n in range(len(sizes))
    ]
    assert width == pytest.approx(
        silhouette_score(rows, labels, metric="cosine") if len(sizes) > 1 else 0
    )
    distances = cdist(rows[found[0]], rows[found[0]], "cosine").mean(axis=1)
    assert (np.diff(distances) > -1e-9).all()


def test_gbert_tells_a_bench_from_a_bank(gbert_card):
    benches = [
        "Wir saßen im Park auf einer Bank.", "Die hölzerne Bank steht unter der Linde.",
        "Sie schlief auf der Bank am Ofen ein.", "Er strich die Bank im Garten grün.",
        "Auf der Bank vor dem Haus ruht die Katze.",
    ]  # fmt: skip
    banks = [
        "Die Bank gewährte ihm einen Kredit.", "Sie hat ein Konto bei der Bank eröffnet.",
        "Die Aktien der Bank sind gefallen.", "Seine Bank verlangt hohe Zinsen.",
    ]  # fmt: skip
    usages = [Usage("Bank", 1, s, s.index("Bank"), s.index("Bank") + 4) for s in benches + banks]
    assert find_senses(usages, gbert_card.folder) == [0] * 5 + [1] * 4


def test_an_axis_runs_from_the_first_pole_to_the_second():
    rows = np.array([[2, 0], [0, 5], [-1, 1], [3, 3], [1, -1]], np.float32)
    model = Vectors(["from", "to", "along", "across", "against"], rows)
    found = project(model, ["along", "across", "against", "absent"], [["from", "absent"], ["to"]])
    assert found == pytest.approx({"along": 1, "across": 0, "against": -1}, abs=1e-6)


@pytest.mark.parametrize(("size", "exact"), [(5, True), (12, False)])
def test_weat_equals_its_definition_and_scipys_permutations(size, exact):
    targets, attributes = [WORDS[:size], WORDS[size : 2 * size + 1]], [WORDS[40:44], WORDS[50:]]
    x, y = (
        cdist(MODEL.of(side), MODEL.of(attributes[1]), "cosine").mean(axis=1)
        - cdist(MODEL.of(side), MODEL.of(attributes[0]), "cosine").mean(axis=1)
        for side in targets
    )
    expected = permutation_test(
        (x, y), lambda a, b, axis: a.sum(axis) - b.sum(axis), alternative="greater",
        n_resamples=50_000, random_state=0,
    )  # fmt: skip
    found = weat(MODEL, targets, [[*attributes[0], "absent"], attributes[1]])
    assert (found.exact, found.missing) == (exact, ["absent"])
    assert found.p == pytest.approx(expected.pvalue, abs=1e-9 if exact else 0.01)
    assert found.effect == pytest.approx((x.mean() - y.mean()) / np.std([*x, *y], ddof=1))


@pytest.mark.parametrize(
    ("poles", "message"),
    [
        ([["w1"], ["absent"]], "none of these pole words has a vector: absent"),
        ([["w1"], ["w2", "w1"]], "'w1' is in both lists"),
        ([["w1"]], "must be two lists"),
    ],
)
def test_unusable_poles_are_named(poles, message):
    with pytest.raises(InputError, match=message):
        project(MODEL, ["w0"], poles)
