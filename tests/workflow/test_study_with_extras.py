"""A study with every extra, read as a user would."""

import json
import re
import shutil
from unittest.mock import Mock

import numpy as np
import pytest
import toy
import warm
from peers import gensim_model, plain_vector
from scipy.stats import spearmanr

import typetoken
from typetoken.cli.main import main
from typetoken.config.load import validate
from typetoken.embeddings.encoders import encode
from typetoken.files.versioned_json import read_words
from typetoken.plan.study import Study
from typetoken.runner import asked
from typetoken.runner.snakemake_hooks import command_line

DISTILLED = "toy-sum-median-median"


def pair_score(folder, path):
    pairs = [line.split("\t") for line in folder.read("pairs.tsv").splitlines()[1:]]
    model = gensim_model(folder.path / path)
    cosines = [model.similarity(a, b) for a, b, _ in pairs]
    return spearmanr(cosines, [float(rating) for *_, rating in pairs]).statistic


def test_the_whole_vocabulary_is_made_of_the_contexts_shown(extras):
    study, model = (
        typetoken.Results(extras.path),
        gensim_model(extras.path / f"results/vectors/{DISTILLED}.bin"),
    )
    assert (
        model.index_to_key == gensim_model(extras.path / "results/vectors/counts.bin").index_to_key
    )
    assert len(model) == 64
    for word in ("baba", "nüde"):  # a test word, and one that only the vocabulary has
        assert model[word] == pytest.approx(plain_vector(extras, study.contexts(word)), abs=1e-4)
    (cost,) = extras.table("vocabulary/cost.tsv")
    shown = {word: {c.sentence for c in study.contexts(word)} for word in toy.WORDS}
    listed = set(read_words(next(extras.path.glob("work/words/*.json")))) & set(shown)
    passes = [set().union(*map(shown.get, words)) for words in (listed, set(shown) - listed)]
    assert int(cost["sentences"]) == sum(map(len, passes))
    assert int(cost["sentences_word_by_word"]) == sum(map(len, shown.values()))
    tensor = np.loadtxt(extras.path / f"results/vocabulary/{DISTILLED}.tensor.tsv")
    words = [row["word"] for row in extras.table(f"vocabulary/{DISTILLED}.metadata.tsv")]
    assert tensor == pytest.approx(model[words], rel=1e-4)


def test_contexts_name_their_true_sources(extras):
    texts = {record["id"]: record["text"] for record in toy.chronicle()}
    contexts = typetoken.Results(extras.path).contexts("nünü", 1000)
    assert len(contexts) == sum(text.count("nünü") for text in texts.values())
    assert all(c.sentence in texts[c.metadata["id"]] and "[nünü]" in str(c) for c in contexts)


def test_curves_end_at_the_studys_scores(extras):
    published = {row["model"]: float(row["score"]) for row in extras.table("scores.tsv")}
    assert list(published) == ["counts", DISTILLED, "both"]
    points = extras.table("curves/size.tsv")
    assert [row["words"] for row in points] == ["2500", "2500", "9511", "9511"]
    by_contexts = extras.table("curves/contexts.tsv")
    assert [row["contexts"] for row in by_contexts] == ["1", "2", "3", "4"]
    for row in (*points[2:], by_contexts[-1]):
        assert float(row["score"]) == pytest.approx(published[row["model"]], 5e-4, 1e-6)
    small = pair_score(extras, "work/variants/counts/share-2500/0/vectors.bin")
    assert float(points[0]["score"]) == pytest.approx(small, abs=1e-3)
    assert len({row["score"] for row in by_contexts}) == 4


def test_stability_equals_gensim_on_the_runs(extras):
    paths = [f"work/variants/counts/resample-{n}/0/vectors.bin" for n in (1, 2)]
    scores = {(row["model"], row["varied"]): row for row in extras.table("stability/scores.tsv")}
    expected = np.mean([pair_score(extras, path) for path in paths])
    assert float(scores["counts", "resample"]["mean"]) == pytest.approx(expected, abs=1e-3)
    assert float(scores[DISTILLED, "seed"]["deviation"]) > 0
    runs = [gensim_model(extras.path / path) for path in paths]
    rows = [row for row in extras.table("stability/neighbours.tsv") if row["model"] == "counts"]
    assert {row["share_resample"] for row in rows} == {"0", "0.5", "1"}
    for row in rows:
        again = [row["neighbour"] in dict(run.most_similar(row["word"])) for run in runs]
        assert float(row["share_resample"]) == np.mean(again)


def test_the_changed_word_comes_first_and_has_new_neighbours(extras):
    first = {r["model"]: r["word"] for r in extras.table("change/ranking.tsv") if r["rank"] == "1"}
    assert (first["counts"], first["collocates"]) == ("baba", "baba")
    early, late = [r for r in extras.table("change/words.tsv") if r["model"] == "counts"][:2]
    texts = [
        "".join(r["text"] for r in half) for half in (toy.chronicle()[:12], toy.chronicle()[12:])
    ]
    assert [int(row["count"]) for row in (early, late)] == [text.count("baba") for text in texts]
    assert late["neighbours"].count("nü") > early["neighbours"].count("nü")
    assert {(r["words"], r["words_total"]) for r in extras.table("change/agreement.tsv")} == {
        ("4", "5")
    }


def test_the_api_agrees_with_the_tables(extras):
    study, options = typetoken.Results(extras.path), extras.config["evidence"]
    assert study.models == ["counts", DISTILLED, "both", "faithful", "recommended"]
    expected = gensim_model(extras.path / "results/vectors/recommended.bin").most_similar(
        "baba", topn=3
    )
    assert [n.word for n in study.neighbours("baba", 3)["recommended"]] == list(dict(expected))
    (axis,), (test,) = options["axes"], options["associations"]
    rows = [row for row in extras.table("evidence/axes.tsv") if row["model"] == "counts"]
    placed = study.project(axis["words"], axis["poles"], "counts")
    assert placed == pytest.approx({row["word"]: float(row["position"]) for row in rows}, rel=5e-4)
    assert placed["baku"] < placed["maku"] < placed["deku"]
    weat, row = (
        study.weat(test["targets"], test["attributes"], "counts"),
        extras.table("evidence/associations.tsv")[0],
    )
    assert (weat.p, float(row["p"]), row["missing"]) == (1 / 252, 0.003969, "fehlt")
    typical = extras.table("evidence/senses.tsv")[0]
    assert str(study.senses("baba")[0].contexts[0]) == typical["sentence"]
    assert typical["source"].startswith("'=1+1")


@pytest.mark.parametrize(("device", "asked"), [("cpu", "cpu"), ("cuda", "auto")])
def test_senses_spare_a_gpu_if_told_to_and_never_need_one(
    extras, tmp_path, monkeypatch, device, asked
):
    folder = shutil.copytree(extras.path, tmp_path / "copy")
    note = json.loads((folder / "work/corpus.json").read_text())
    note["config"]["encoders"][0]["device"] = device
    (folder / "work/corpus.json").write_text(json.dumps(note))
    choose = Mock(wraps=encode.choose_device)
    monkeypatch.setattr(encode, "choose_device", choose)
    assert typetoken.Results(folder).senses("löma")
    choose.assert_called_once_with(asked, "float32", None)


@pytest.mark.parametrize(
    ("arguments", "code", "expected"),
    [
        (
            ["neighbours", "baba", "-n", "2"],
            0,
            rf"counts +{DISTILLED} +both\n0\.\d\d +\d+% ba(?s:.*)faithful +recommended\n",
        ),
        (["contexts", "nünü"], 0, r"\[nünü\].*\n    =1\+1.*, 18[0-4]\d \(chronicle.jsonl, t\d+\)"),
        (["senses", "baba", "-n", "4"], 0, r"Sense 1: 100% \(4 occurrences\)"),
        (["neighbours", "Baba"], 1, "'Baba' does not occur in the corpus. Did you mean 'baba'"),
        (["contexts", "baba", "-n", "0"], 1, "must lie between 1 and"),
        (["contexts", "baba", "-d", "nowhere"], 1, "Run the study in that folder"),
    ],
)
def test_commands(extras, capfd, monkeypatch, arguments, code, expected):
    monkeypatch.setenv("COLUMNS", "80")
    assert main([arguments[0], "-d", str(extras.path), *arguments[1:]]) == code
    output = "".join(capfd.readouterr())
    assert re.search(expected, output)
    assert "\x1b" not in output


def test_extras_survive_pruning_and_a_new_rating_trains_and_encodes_nothing(extras, tmp_path):
    folder = extras.copy(tmp_path / "copy")
    assert re.fullmatch(r" *0.0 MB  freed\n", folder.typetoken("prune").output)
    assert "Nothing to be done" in folder.run().output
    folder.write("pairs.tsv", folder.read("pairs.tsv").replace("\t0.", "\t9."))
    folder.variables = warm.BLANK_FIGURES
    jobs = folder.run("results/curves", "results/change", "results/vocabulary").jobs
    assert "summarise_curves" in jobs
    assert not [rule for rule in jobs if re.search("train|sample|extract|distil|change", rule)]


@pytest.mark.slow
@pytest.mark.studies
def test_an_extra_asked_for_by_name_stays_until_it_is_switched_off(finished):
    assert "summarise_evidence" in finished.run("evidence").jobs
    assert 'id="section-evidence"' in finished.read("results/report.html")
    assert "Nothing to be done" in finished.run().output
    finished.configure(evidence=False)
    finished.run()
    assert "section-evidence" not in finished.read("results/report.html")
    assert (finished.path / "work/retired/evidence/neighbours.tsv").exists()


def test_only_targets_ask_for_extras():
    arguments = ["-d", "change", "curves", "results/vectors/recommended.bin", "-c", "2"]
    assert asked.named_in(command_line(arguments).targets) == {"curves", "recommend"}


PAIRS = {"name": "pairs", "task": "relatedness", "path": "pairs.tsv"}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"change": True}, "it needs 'by'"),
        ({"change": {"by": "year", "groups": [1800]}}, "needs two groups"),
        ({"change": {"by": "year", "words": [False]}}, "put it in quotes"),
        ({"curves": [0.5]}, "write true, false or settings"),
        ({"curves": {"size": [1]}}, "Did you mean 'sizes'"),
        ({"stability": {"models": ["w2w"]}}, "Did you mean 'w2v'"),
        ({"vocabulary": {}}, "it needs an encoder"),
        ({"recommend": {"choose_on": ["pairs"]}}, "leaves no test set to report on"),
        ({"derived": [{"name": "a", "of": "a"}]}, "no model 'a' comes before it"),
        ({"derived": [{"name": "a", "of": "w2v", "retrofit": 1}]}, "needs a 'thesaurus'"),
        ({"derived": [{"name": "a", "of": "w2v", "start": "w2v", "pca": 3}]}, "entry of their own"),
        (
            {"thesaurus": {"name": "mine", "path": "pairs.tsv"}},
            "pairs is built from this thesaurus",
        ),
        (
            {"thesaurus": "openthesaurus", "testsets": ["openthesaurus-standin"]},
            "openthesaurus-standin is built from this thesaurus",
        ),
    ],
)
def test_slips_are_named_before_any_job(tmp_path, monkeypatch, keys, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pairs.tsv").write_text(toy.ratings(5, 0), encoding="utf-8")
    plain = {
        "corpus": [{"path": "pairs.tsv"}],
        "testsets": [PAIRS],
        "static": [{"name": "w2v", "algorithm": "word2vec"}],
    }
    with pytest.raises(typetoken.InputError, match=message):
        Study(validate(plain | keys), toy.ROOT)
