"""Better vectors against scikit-learn and plain definitions, and the fairness of their choice."""

import json

import numpy as np
import pytest
import simulated
import toy
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import StandardScaler, normalize

from typetoken.config.schema import Derived, StaticModel
from typetoken.config.text import TextSettings
from typetoken.core.errors import InputError
from typetoken.core.vectors import Vectors
from typetoken.corpus.terms.table import Terms
from typetoken.embeddings.derived.derive import derived
from typetoken.embeddings.static.training import Training, first_values, trained
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.build import read_thesaurus
from typetoken.evaluation.testsets.items import Items
from typetoken.evaluation.testsets.recipe import Recipe, RecipeFile
from typetoken.extras.recommend.candidates import divided
from typetoken.extras.recommend.summary import recommend
from typetoken.files.vectors import read_vectors


def random_model(words, size, seed=0):
    random = np.random.default_rng(seed)
    matrix = random.normal(size=(words, size)) * np.linspace(4, 1, size) + random.normal(size=size)
    return Vectors([f"w{n}" for n in range(words)], matrix.astype(np.float32))


def made(*sources, thesaurus=(), **keys):
    return derived(Derived(name="m", of=["x"] * len(sources), **keys), sources, thesaurus)


@pytest.mark.parametrize("shape", [(200, 12), (15, 40)])
@pytest.mark.parametrize("scale", ["centre", "standardize"])
def test_post_processing_equals_scikit_learn(shape, scale):
    model = random_model(*shape)
    scaled = StandardScaler(with_std=scale == "standardize").fit_transform(model.matrix)
    assert made(model, scale=scale).matrix == pytest.approx(scaled, abs=1e-4)
    top = PCA(3).fit(scaled)
    rest = scaled - top.inverse_transform(top.transform(scaled))
    assert made(model, scale=scale, remove=3).matrix == pytest.approx(rest, abs=1e-3)
    reduced = made(model, scale=scale, remove=3, pca=5).matrix
    assert reduced == pytest.approx(PCA(8).fit_transform(scaled)[:, 3:], abs=1e-3)


def test_too_many_components_are_refused():
    with pytest.raises(InputError, match="only 12 components"):
        made(random_model(200, 12), remove=4, pca=9)


def test_a_stack_has_the_weighted_mean_of_the_cosines():
    first, second = random_model(30, 6), random_model(20, 9, seed=1)
    stack = made(first, second, weights=[3, 1])
    assert stack.words == second.words
    expected = 0.75 * cosine_similarity(first.matrix[:20]) + 0.25 * cosine_similarity(second.matrix)
    assert cosine_similarity(stack.matrix) == pytest.approx(expected, abs=1e-5)


def test_retrofitting_equals_the_authors_loop():
    model = random_model(12, 5)
    thesaurus = [["w0", "w1", "w2"], ["w2", "w3", "absent"], ["w1", "w0"], ["w5", "absent"]]
    original = dict(zip(model.words, normalize(model.matrix), strict=True))
    moved = dict(original)
    for _ in range(30):
        for word in original:
            near = {w for entry in thesaurus if word in entry for w in entry} & original.keys() - {
                word
            }
            if near:
                moved[word] = (len(near) * original[word] + sum(moved[w] for w in near)) / (
                    2 * len(near)
                )
    retrofitted = made(model, thesaurus=thesaurus, retrofit=1)
    assert retrofitted.matrix == pytest.approx(np.array(list(moved.values())), abs=2e-3)


@pytest.mark.parametrize("algorithm", ["word2vec", "fasttext"])
def test_training_keeps_what_it_starts_from(tmp_path, algorithm):
    text = toy.sentences(100, 0).replace(".", "")
    (tmp_path / "text").write_text(text, encoding="utf-8")
    counts = {word: text.split().count(word) for word in toy.WORDS}
    start = Vectors(toy.WORDS, random_model(64, 30).matrix)
    model = StaticModel(
        name="m", algorithm=algorithm, engine="library", dim=20, buckets=99, epochs=1, min_count=1
    )
    first, pairs, agreement = first_values(start, model), np.triu_indices(64, 1), []
    for given in (first, None):
        result = trained(
            Training(tmp_path / "text", counts, len(text.split()), model, 1, 1, start=given)
        )
        cosines = [cosine_similarity(m)[pairs] for m in (result.of(toy.WORDS), first.matrix)]
        agreement.append(np.corrcoef(cosines)[0, 1])
    assert agreement[0] > 0.8 > 0.2 > agreement[1]
    assert [path.name for path in tmp_path.iterdir()] == ["text"]


def rated(model, count, seed):
    """Ratings that follow the model without its two strongest components."""
    random, truth = np.random.default_rng(seed), made(model, remove=2)
    cosines = cosine_similarity(truth.matrix)
    pairs = [random.choice(len(model.words), 2, replace=False) for _ in range(count)]
    items = [Item((model.words[a], model.words[b]), float(cosines[a, b])) for a, b in pairs]
    return Items("relatedness", items, count)


@pytest.mark.parametrize("choose_on", [[], ["b"]])
def test_no_pair_is_both_chosen_on_and_reported(choose_on):
    model = random_model(15, 6)
    sides = divided({"a": rated(model, 80, 1), "b": rated(model, 80, 2)}, choose_on, 1)
    choosing, reported = (
        {frozenset(i.words) for s in side.values() for i in s.items} for side in sides
    )
    assert len(choosing) > 10 < len(reported)
    assert not choosing & reported
    assert [list(side) for side in sides] == ([["b"], ["a"]] if choose_on else [["a", "b"]] * 2)


def test_the_choice_finds_the_right_setting_without_the_reported_ratings(tmp_path):
    model = random_model(300, 10)
    items = rated(model, 400, 1)
    (reported,) = divided({"t": items}, [], 1)[1].values()
    upside_down = [i._replace(label=-i.label) if i in reported.items else i for i in items.items]
    model.write(tmp_path / "model")
    outline = simulated.outline(["m"], {})
    for name, pairs in (("true", items.items), ("false", upside_down)):
        Items("relatedness", pairs, 400).write(tmp_path / "items")
        outputs = [
            tmp_path / f"{name}.bin",
            tmp_path / name,
            tmp_path / "section",
        ]
        recommend({"m": tmp_path / "model"}, {"t": tmp_path / "items"}, *outputs, outline, [], 5)
        recipe = json.loads((tmp_path / name / "recipe.yaml").read_text().partition("-")[2])
        assert (recipe["scale"], recipe["remove"]) == ("centre", 2)
        mean = (tmp_path / name / "scores.tsv").read_text().splitlines()[-1].split("\t")
        assert (int(mean[1]), float(mean[5])) == (
            len(reported.items),
            pytest.approx(1 if name == "true" else -1, abs=1e-3),
        )
    assert np.array_equal(*(read_vectors(tmp_path / f"{n}.bin").matrix for n in ("true", "false")))


def test_a_renamed_copy_of_a_test_sets_thesaurus_is_refused(tmp_path):
    (tmp_path / "copy.txt").write_text("".join(f"{w};{w}x\n" for w in toy.WORDS), encoding="utf-8")
    questions = [Item((word, f"{word}x", "other")) for word in toy.WORDS]
    Items("choice", questions, 64).write(tmp_path / "quiz/items.json")
    recipe = Recipe(builder="openthesaurus", task="synonyms", files=[RecipeFile(role="source")])
    with pytest.raises(InputError, match="holds 64 of the 64 answers of quiz"):
        read_thesaurus(
            tmp_path / "copy.txt",
            {"quiz": tmp_path / "quiz/items.json"},
            tmp_path / "out",
            recipe,
            Terms(TextSettings()),
        )
