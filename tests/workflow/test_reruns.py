"""After each kind of change: what runs, what is encoded, and whether a fresh run agrees."""

import shutil

import pytest
import toy
from toy import SCORES, Folder, assert_same_results

from typetoken.corpus.sampling.occurrences import Sample
from typetoken.files.versioned_json import read_key

COSTLY = {"split", "tokenise", "training_text", "train", "sample_contexts", "extract"}


def occurrences(folder):
    """The current sample, as a mapping of occurrence to sentence."""
    words = read_key(folder.path / "work/words.json")
    sample = Sample.read(folder.path / f"work/encoded/toy/{words}/sample.arrow")
    return dict(zip(sample.ids.tolist(), sample.hashes.tolist(), strict=True))


@pytest.fixture
def rerun(finished, tmp_path, with_punkt):
    """Runs the changed study, checks it against a fresh one, and counts what it should encode."""
    stored = occurrences(finished)

    def run():
        done = finished.run(*SCORES)
        inputs = shutil.ignore_patterns("work", "results", "resources", "logs", ".snakemake")
        scratch = Folder(
            shutil.copytree(finished.path, tmp_path / "scratch", ignore=inputs), finished.root
        )
        done.from_scratch = with_punkt(scratch).run(*SCORES).encoded
        assert_same_results(finished, scratch)
        done.new = len({s for i, s in occurrences(finished).items() if i not in stored})
        done.costly = {rule: count for rule, count in done.jobs.items() if rule in COSTLY}
        return done

    return run


def test_a_changed_rating(finished, rerun):
    before = finished.table("scores.tsv")
    finished.write("pairs.tsv", finished.read("pairs.tsv").replace("\t0.", "\t9."))
    run = rerun()
    assert (run.costly, run.encoded, run.jobs["distil"], run.jobs["evaluate"]) == ({}, 0, 0, 1)
    assert finished.table("scores.tsv") != before


def test_a_new_test_set_and_new_words(finished, rerun):
    finished.write("more.tsv", toy.ratings(10, 4, toy.WORDS[44:56]))
    finished.write("words.txt", "nüba\n")
    more = {"name": "more", "task": "similarity", "path": "more.tsv"}
    finished.configure(testsets=[*finished.config["testsets"], more], words=["words.txt"])
    run = rerun()
    assert run.costly == {"sample_contexts": 1, "extract": 1}
    assert 0 < run.encoded == run.new < run.from_scratch / 2
    assert (
        "nüba ".encode()
        in (finished.path / "results/vectors/toy-sum-median-median.bin").read_bytes()
    )


@pytest.mark.slow
@pytest.mark.studies
def test_a_new_corpus_file_in_a_run_that_stops_halfway(finished, rerun):
    finished.write("texts/c.txt", toy.sentences(60, 5))
    (plan,) = finished.path.glob("work/encoded/toy/*/plan.json")
    assert finished.run(str(plan.relative_to(finished.path))).jobs["tokenise"] == 1
    run = rerun()
    assert run.costly == {"train": 1, "extract": 1}
    assert 0 < run.encoded == run.new < run.from_scratch / 2


@pytest.mark.slow
@pytest.mark.studies
@pytest.mark.ci
def test_an_edited_and_a_removed_corpus_file(finished, rerun):
    (finished.path / "texts/b.txt").unlink()
    finished.write("texts/a.txt", finished.read("texts/a.txt").replace("gogo", "goba"))
    run = rerun()
    assert run.costly["tokenise"] == 1
    assert 0 < run.encoded == run.new < run.from_scratch
    for file in (finished.path / "results/vectors").iterdir():
        assert b"gogo " not in file.read_bytes()


@pytest.mark.slow
@pytest.mark.studies
def test_a_new_static_model(finished, rerun):
    model = {
        "name": "ft",
        "algorithm": "fasttext",
        "dim": 8,
        "buckets": 99,
        "threads": 1,
        "min_count": 65,
        "epochs": 5,
    }
    finished.configure(static=[*finished.config["static"], model])
    run = rerun()
    assert (run.costly, run.encoded, run.jobs["score_grid"]) == ({"train": 1}, 0, 1)
    assert int(finished.table("scores.tsv")[0]["items"]) < 40


@pytest.mark.slow
@pytest.mark.studies
def test_other_cells_and_fewer_contexts(finished, rerun):
    finished.configure_encoder(contexts=2, cells=["layer2-last-mean"])
    finished.configure(grid="all")
    run = rerun()
    assert (run.costly, run.encoded) == ({"sample_contexts": 1}, 0)


@pytest.mark.slow
@pytest.mark.studies
def test_another_model_and_precision(finished, rerun):
    finished.configure_encoder(precision="float16")
    first = finished.run(*SCORES)
    finished.configure_encoder(precision="float32")
    toy.save_encoder(finished.path / "encoder", seed=1)
    run = rerun()
    assert run.costly == {"extract": 1}
    assert first.encoded == run.encoded == run.from_scratch


@pytest.mark.slow
@pytest.mark.studies
def test_another_seed(finished, rerun):
    finished.configure(seed=2)
    run = rerun()
    assert run.costly == {"train": 1, "sample_contexts": 1, "extract": 1}
    assert 0 < run.encoded == run.new


@pytest.mark.slow
@pytest.mark.studies
def test_other_tokenising(finished, rerun):
    finished.configure(
        corpus=[{"path": "texts/*.txt", "shards": 2}], text={"abbreviations": toy.WORDS[:16]}
    )
    finished.configure(corpus=[finished.config["corpus"][0] | {"wrapped": True}])
    run = rerun()
    assert (run.costly["split"], run.costly["tokenise"], run.costly["train"]) == (2, 4, 1)
    assert 0 < run.encoded == run.new


def copy_of_checkout(target):
    for name in ("src", "workflow", "envs", "profiles"):
        shutil.copytree(toy.ROOT / name, target / name, copy_function=shutil.copy)
    (target / "resources").mkdir()
    for name in ("Snakefile", "config.yaml", "resources/catalogue.yaml"):
        shutil.copy(toy.ROOT / name, target / name)
    return target


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.slow
@pytest.mark.studies
def test_a_raised_version_of_the_forward_pass(finished, rerun, tmp_path):
    finished.root = copy_of_checkout(tmp_path / "upgraded")
    (families,) = (finished.root / "src").rglob("families.py")
    edit(families, '"f992b2bed377"', '"raised"')
    run = rerun()
    assert (run.costly, run.encoded) == ({"extract": 1}, run.from_scratch)


def test_new_dates_and_places_and_the_loss_of_snakemakes_folder_rerun_nothing(finished, tmp_path):
    for name in ("texts/a.txt", "pairs.tsv", "encoder/model.safetensors"):
        (finished.path / name).touch()
    shutil.rmtree(finished.path / ".snakemake")
    moved = Folder(
        finished.path.rename(tmp_path / "Neuer Ort"), copy_of_checkout(tmp_path / "Neuer Code")
    )
    for module in (moved.root / "src/typetoken/corpus").glob("*.py"):
        module.write_text(module.read_text() + "UNUSED = 1\n")
    assert "Nothing to be done" in moved.run().output
