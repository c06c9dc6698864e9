import numpy as np
import pytest
import reference
from gensim.models import KeyedVectors
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest, bootstrap, spearmanr
from sklearn.metrics import f1_score
from sklearn.neighbors import NearestCentroid

from typetoken.core.cells import Grid, state_names, vectorizations
from typetoken.core.vectors import Vectors
from typetoken.embeddings.distil.distiller import Distiller
from typetoken.evaluation.grid.score import grid_outcomes
from typetoken.evaluation.scoring.scorer import Scorer
from typetoken.evaluation.scoring.uncertainty import Estimates, SharedWords
from typetoken.evaluation.tasks.relation import Relation
from typetoken.evaluation.tasks.table import TASKS as KINDS
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.items import Items

CHOICE, RELATION, SIMILARITY = KINDS["choice"], KINDS["relation"], KINDS["similarity"]
WORDS = [f"w{number}" for number in range(25)]
TASKS = ["relatedness", "choice", "relation"]


def random_items(task, random, count=40):
    pairs = {tuple(sorted(random.choice(WORDS, 2, replace=False).tolist())) for _ in range(count)}
    items = []
    for pair in sorted(pairs):
        if task == "choice":
            others = random.choice(
                [w for w in WORDS if w not in pair], random.integers(1, 5), False
            )
            items.append(Item((*pair, *others.tolist())))
        else:
            rating = float(random.integers(6))  # many ties
            items.append(Item(pair, f"r{len(items) % 3}" if task == "relation" else rating))
    return Items(task, items, len(items))


@pytest.mark.parametrize("task", TASKS)
@given(seed=st.integers(0, 10**6))
@settings(max_examples=15)
def test_a_model_scores_as_with_scipy_and_sklearn(task, seed):
    random = np.random.default_rng(seed)
    items, matrix = random_items(task, random, 20), random.normal(size=(25, 9)).astype(np.float32)
    matrix[0] = 0
    found = Scorer(1)(items, Vectors(WORDS, matrix)).scores[0].value
    assert found == pytest.approx(reference.score(items, dict(zip(WORDS, matrix, strict=True))))


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("tight", [False, True], ids=["roomy", "tight memory"])
def test_every_cell_scores_as_it_would_alone(task, tight, monkeypatch):
    if tight:
        monkeypatch.setattr("typetoken.evaluation.grid.outcomes.CACHE_BYTES", 30_000)
        monkeypatch.setattr("typetoken.evaluation.grid.outcomes.OFFSET_BYTES", 1)
        monkeypatch.setattr("typetoken.evaluation.grid.outcomes.PAIRS_AT_ONCE", 4)
    random = np.random.default_rng(2)
    items = random_items(task, random)
    distiller = Distiller(Grid.named("all", vectorizations(4)), state_names(4), 4, 12)
    if task == "relation":  # of one pair, and of two
        for place, label in enumerate(["alone", "two", "two"]):
            items.items[place] = items.items[place]._replace(label=label)
    cells, calls = {}, []
    for word in WORDS:
        contexts, pieces = random.integers(1, 6), random.integers(1, 4)
        states = random.normal(size=(contexts * pieces, 5, 12)).astype(np.float32)
        cells[word] = distiller(states, np.arange(contexts + 1) * pieces)
    outcomes = grid_outcomes(items, distiller, lambda word: calls.append(word) or cells[word])
    assert (len(calls) > len(items.words)) == tight
    for metric, own in outcomes.items():
        plain = reference.left_out_score if metric == "macro_f1_cv" else reference.score
        for cell, found in list(zip(distiller.grid.cells, items.score(own), strict=True))[::13]:
            vectors = {word: distiller.vector(cells[word], cell) for word in WORDS}
            assert found == pytest.approx(plain(items, vectors), abs=1e-9), cell


def test_a_tie_among_k_candidates_earns_one_kth():
    cosines = np.array([[0.5, 0.5, 0.5, 0.1], [0.4, 0.5, 0.5, 0.1], [0.9, 0.5, 0.5, 0.1]])
    assert CHOICE.from_cosines(cosines).tolist() == [1 / 3, 0, 1]


@pytest.mark.filterwarnings("ignore")
def test_cross_validation_equals_sklearn_on_the_same_folds():
    random = np.random.default_rng(3)
    gold = np.repeat([0, 1, 2], [30, 20, 11])
    offsets = (random.normal(size=(61, 6)) + gold[:, None] * 0.5).astype(np.float32)
    folds = Relation().folds(gold, 1)
    assert len({tuple(run) for run in folds}) == 10
    expected = []
    for run in folds:
        for fold in range(10):
            assert np.bincount(gold[run == fold])[:2].tolist() == [3, 2]
            fitted = NearestCentroid(metric="manhattan").fit(
                offsets[run != fold], gold[run != fold]
            )
            predicted = fitted.predict(offsets[run == fold])
            expected.append(f1_score(gold[run == fold], predicted, average="macro"))
    items = [Item(("origin", str(n)), f"r{relation}") for n, relation in enumerate(gold)]
    vectors = Vectors(["origin", *map(str, range(61))], np.pad(offsets, ((1, 0), (0, 0))))
    predicted = RELATION.fair_outcomes(items, vectors, 1)
    assert RELATION.fold_scores(items, predicted, 1) == pytest.approx(expected)


def test_subsets_are_tenths_and_the_same_for_every_model():
    items, first = [Item(())] * 200, np.random.default_rng(0).integers(2, size=200).astype(float)
    a, b = (CHOICE.fold_scores(items, found, 1) for found in (first, 1 - first))
    assert a.shape == (100,)
    assert a + b == pytest.approx(1)
    assert 20 * a == pytest.approx(np.round(20 * a))


def test_without_shared_words_the_interval_is_scipys_bootstrap_or_wilsons():
    random = np.random.default_rng(4)
    gold = random.normal(size=150)
    cosines = gold + random.normal(size=150)
    items = [Item((f"a{n}", f"b{n}"), rating) for n, rating in enumerate(gold)]
    expected = bootstrap(
        (cosines, gold), lambda a, b: spearmanr(a, b).statistic, paired=True, n_resamples=1000,
        method="percentile", rng=random,
    ).confidence_interval  # fmt: skip
    score = Scorer(1).score(Items("similarity", items, 150), "", cosines)
    assert (score.low, score.high) == pytest.approx(tuple(expected), abs=0.015)
    for right in (0, 110, 150):
        score = Scorer(1).score(Items("choice", items, 150), "", 1.0 * (np.arange(150) < right))
        expected = binomtest(right, 150).proportion_ci(method="wilson")
        assert (score.low, score.high) == pytest.approx(tuple(expected), abs=0.002)


def test_an_items_influence_is_what_one_more_copy_of_it_changes():
    random, copies = np.random.default_rng(8), 200
    gold = np.arange(24) % 3
    outcomes = np.where(random.random(24) < 0.6, gold, random.integers(3, size=24))  # with ties

    def changes(score):
        every = np.tile(np.arange(24), copies)
        samples = (np.append(every, item) for item in range(24))
        return copies * np.array([score(gold[rows], outcomes[rows]) for rows in samples])

    moved = changes(lambda a, b: spearmanr(a, b).statistic)
    assert SIMILARITY.influence(outcomes, gold) == pytest.approx(moved - moved.mean(), abs=1e-4)
    moved = changes(lambda a, b: f1_score(a, b, average="macro"))
    moved -= (np.bincount(gold, moved) / 8)[gold]  # relations keep their sizes
    assert RELATION.influence(outcomes, gold) == pytest.approx(moved * np.sqrt(2 * 8 / 7), abs=2e-4)


def test_the_variance_sums_over_all_items_that_share_a_word(monkeypatch):
    monkeypatch.setattr("typetoken.evaluation.scoring.uncertainty._LINKS_AT_ONCE", 100)
    random = np.random.default_rng(9)
    items = [random.choice(WORDS, random.integers(2, 5), False).tolist() for _ in range(40)]
    influence = random.normal(size=(3, 40))
    linked = np.array([[bool(set(a) & set(b)) for a in items] for b in items])
    expected = influence @ linked @ influence.T / (1 - linked.mean())
    for words in (items, [[*item, "in every item"] for item in items]):
        estimates = Estimates.of(np.zeros(3), influence, SharedWords(words))
        assert estimates.covariance == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore")
def test_samples_score_as_with_scipy_and_sklearn():
    random = np.random.default_rng(7)
    found, gold = random.integers(5, size=(2, 12))  # many ties, and classes that a sample lacks
    samples = np.vstack([random.integers(12, size=(50, 12)), np.zeros(12, int)])
    expected = [spearmanr(found[s], gold[s]).statistic for s in samples]
    scores = SIMILARITY.score(found[samples] / 7, gold[samples] / 1)
    assert scores == pytest.approx(expected, nan_ok=True)
    expected = [f1_score(gold[s], found[s], average="macro") for s in samples]
    assert RELATION.score(found[samples], gold[samples]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("labels", "reason"), [([1.0, 2.0], "only 2 of 9"), ([1.0, 1.0, 1.0], "same rating")]
)
def test_what_cannot_be_scored_gets_a_reason_and_no_score(labels, reason):
    items = Items("similarity", [Item((f"w{n}", "w9"), v) for n, v in enumerate(labels)], 9)
    assert reason in items.why_unscored
    assert Scorer(1)(items, Vectors(WORDS, np.eye(25, dtype=np.float32))).scores == []


def test_analogies_equal_gensims_on_the_same_candidates():
    random = np.random.default_rng(5)
    parts = random.normal(size=(2, 20, 10))
    matrix = (parts[0][:, None] + parts[1][None, :4]).reshape(80, 10) + random.normal(
        0, 0.5, (80, 10)
    )
    words = [f"{stem}-{form}" for stem in range(20) for form in range(4)]
    items = [
        Item((f"{a}-{x}", f"{a}-{y}", f"{b}-{x}", f"{b}-{y}"))
        for (a, b), (x, y) in (
            (random.permutation(15)[:2], random.permutation(4)[:2]) for _ in range(300)
        )
    ]
    peer = KeyedVectors(10)
    peer.add_vectors(words, matrix)
    expected = [
        np.mean(
            [solve([a2, b], [a], topn=1)[0][0] == b2 for a, a2, b, b2 in (i.words for i in items)]
        )
        for solve in (peer.most_similar, peer.most_similar_cosmul)
    ]
    judged = Scorer(1, {}, words)(Items("analogy", items, 300), Vectors(words, peer.vectors))
    assert [(s.metric, s.value) for s in judged.scores] == list(
        zip(["3cosadd", "3cosmul"], expected, strict=True)
    )
    assert 0.2 < expected[0] != expected[1] < 0.95


def test_a_frequency_band_holds_the_items_whose_rarest_word_lies_in_it():
    random = np.random.default_rng(6)
    items, matrix = (
        random_items("relatedness", random, 90),
        random.normal(size=(25, 9)).astype(np.float32),
    )
    counts = dict(zip(WORDS, [9] * 4 + [10] * 3 + [99] * 3 + [5000] * 15, strict=True))
    bands = Scorer(1, counts)(items, Vectors(WORDS, matrix)).scores[0].bands
    assert list(bands) == ["0–9", "10–99", "1000+"]
    inside = [item for item in items.items if min(map(counts.get, item.words)) in (10, 99)]
    expected = reference.score(
        Items("relatedness", inside, 0), dict(zip(WORDS, matrix, strict=True))
    )
    assert (bands["10–99"].value, bands["10–99"].items) == (pytest.approx(expected), len(inside))
