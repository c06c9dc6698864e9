"""Studies with every extra that earlier releases have finished, opened and run again today."""

import json
import re
import sys

import answers
import numpy as np
import pyarrow as pa
import pytest
import toy
import warm
from peers import gensim_model
from toy import Folder

import typetoken

EACH_RELEASE = pytest.mark.parametrize("version", toy.RELEASES)
# A release's kernels are compiled for this one study. Those of 0.2.0 are quicker interpreted.
NUMBA = {"0.2.0": {"NUMBA_DISABLE_JIT": "1"}, "0.3.0": {}}
# They show senses, which are found in the last layer, and 0.3.0 kept that only with terms.
# Planted changes have other donors, and maps other neighbours. Flagged words lead the top.
CHANGED_TABLES = re.compile(r"change/(senses|sentences|planted|top|map-.*)\.tsv")
# The tests between groups, neighbours by group, and counts of authors, who are not known here.
BY_DESIGN = re.compile(
    r"(least_)?authors|p|q|flagged|deviations|chance|share.*_in_shuffles|shuffles_with_a_flag"
    r"|neighbours|gained|lost|kept"
)
# The scores' intervals allow for shared words now, and these columns follow from them.
SCORE_TABLES = (
    "tables/",
    "figures/",
    "curves/",
    "recommend/",
    "change/agreement",
    "stability/scores",
)
BY_INTERVAL = re.compile(r"(.*_)?(low|high)|closest|lead|clear|outcome|this_run|rule|verdict|here")


@pytest.fixture(scope="session")
def released(once, with_punkt, checkout_of):
    """Gives the study as a release left it, with that release's answers in answers.json."""

    def finish(path, version, checkout):
        folder = with_punkt(toy.study_with_extras(path))
        folder.write("encoder/README.md", "A model's folder usually has one.")
        if version != "0.2.0":
            folder.configure(evidence=folder.config["evidence"] | {"resamples": 3})
        folder.root = checkout
        folder.variables = NUMBA[version] | warm.BLANK_FIGURES | warm.NO_RATE_LIMIT
        folder.run("--cores", "1")  # or two jobs would compile the same kernel
        folder.call([sys.executable, answers.__file__, "answers.json"])

    def folder_of(version):
        checkout = checkout_of(version)
        return Folder(once(f"released-{version}", lambda path: finish(path, version, checkout)))

    return folder_of


@pytest.fixture
def upgraded(once, released, version):
    """The study after today's run, whose output is in output.txt."""

    def rerun(path):
        folder = released(version).copy(path)
        folder.variables = warm.BLANK_FIGURES
        folder.write("output.txt", folder.run().output)

    return Folder(once(f"upgraded-{version}", rerun))


def differences(actual, expected, where=""):
    """Numbers count as equal to four digits, as in tables, and a mapping may have gained keys."""
    if isinstance(expected, dict):
        for key in expected:
            yield from differences(actual[key], expected[key], f"{where}/{key}")
    elif isinstance(expected, list):
        if len(actual) != len(expected):
            yield f"{where}: {len(actual)} entries, not {len(expected)}"
        for number, pair in enumerate(zip(actual, expected, strict=False)):
            yield from differences(*pair, f"{where}/{number}")
    elif actual != expected:
        try:
            is_close = np.isclose(float(actual), float(expected), 6e-4, 1e-4, equal_nan=True)
        except (TypeError, ValueError):
            is_close = False
        if not is_close:
            yield f"{where}: {actual!r}, not {expected!r}"


def lasting(folder, name):
    """A table without the columns that an upgrade is meant to change."""
    changes = (BY_INTERVAL if name.startswith(SCORE_TABLES) else BY_DESIGN).fullmatch
    return [{key: row[key] for key in row if not changes(key)} for row in rows_of(folder, name)]


def rows_of(folder, name):
    """An encoder's size of change is another measure now, by which its words are ordered."""
    rows = folder.table(name)
    if not re.fullmatch(r"change/(ranking|words|paths|agreement)\.tsv", name):
        return rows
    for row in rows:
        if row["model"].startswith("toy-"):
            row |= dict.fromkeys({"rank", "score"} & row.keys(), "")
            row |= {"spearman": ""} if row.get("measure") == "score" else {}
    return sorted(rows, key=lambda row: [row.get(key, "") for key in ("model", "word", "group")])


def clustered(senses):
    return sorted((c["sentence"], c["start"]) for sense in senses for c in sense["contexts"])


def without_changed_defaults(then, today):
    """Axes default to a model that tells about the corpus, and all groups have each neighbour."""
    advised = "faithful" if "faithful" in today["models"] else "counts"
    for question in ("project", "weat"):
        del then[f"{question} None"]
        assert today[f"{question} None"] == today[f"{question} {advised}"]
    for question in [key for key in then if key.startswith("neighbours in")]:
        before, now = then.pop(question), today[question]
        assert before.keys() - now.keys() == {"toy-sum-median-median"}
        for model, near in now.items():
            shared = [other["word"] for other in before[model] if other["word"] != "nünü"]
            assert [other["word"] for other in near][: len(shared)] == shared
    return then


def test_every_public_method_is_asked():
    public = {name for name in dir(typetoken.Results) if not name.startswith("_")}
    with open(answers.__file__, encoding="utf-8") as source:
        assert public <= set(re.findall(r"study\.(\w+)", source.read()))


def test_a_folder_of_0_3_0_gives_the_answers_that_it_gave(released, tmp_path):
    folder = released("0.3.0").copy(tmp_path / "copy")
    then, today = json.loads(folder.read("answers.json")), answers.answers(folder.path)
    assert today.pop("forms")["counted"] == [["baba", then["count"][0]]]
    assert today.keys() - then.keys() == {
        "collocates",
        "keywords",
        "compare",
        "passages",
        "frequency",
    }
    assert today["compare"]["word"] == ["baba"] and today["keywords"]["word"][0] == "nünü"
    assert list(differences(today, without_changed_defaults(then, today))) == []


def test_a_folder_of_0_2_0_gives_the_answers_that_it_gave_and_the_newer_ones(released, tmp_path):
    folder = released("0.2.0").copy(tmp_path / "copy")
    then, today = json.loads(folder.read("answers.json")), answers.answers(folder.path)
    # Since 0.3.0, senses are found in another way. They still divide the same occurrences.
    assert clustered(today["senses"]) == clustered(then.pop("senses"))
    assert list(differences(today, without_changed_defaults(then, today))) == []

    later = json.loads(released("0.3.0").read("answers.json"))
    from_the_corpus = ("senses", "groups", "term", "word_class", "count", "contexts")
    later = {key: answer for key, answer in later.items() if key.startswith(from_the_corpus)}
    assert list(differences(today, later)) == []


def test_a_folder_of_0_2_0_answers_by_group_as_its_files_do(released, tmp_path):
    folder = released("0.2.0").copy(tmp_path / "copy")
    study = typetoken.Results(folder.path)
    assert study.groups == [row["group"] for row in folder.table("change/groups.tsv")]
    for number, group in enumerate(study.groups):
        peer = gensim_model(folder.path / f"work/extras/change/counts+0/{number}/vectors.bin")
        nearest = {n.word: n.cosine for n in study.neighbours("baba", group=group)["counts"]}
        shared = [pair for pair in peer.most_similar("baba", topn=11) if pair[0] != "nünü"]
        assert nearest == pytest.approx(dict(shared[:10]), abs=1e-5)
        vectors = study.vectors("counts", group)
        assert np.array_equal(vectors.matrix, peer[vectors.words])
    # 0.2.0 had no axes by group, but trained the same counts on the same groups as 0.3.0.
    later = json.loads(released("0.3.0").read("answers.json"))["axis counts by group"]["values"]
    axes = study.axis(answers.WORDS, answers.POLES, "counts", by_group=True).values
    assert list(axes["value"]) == pytest.approx(later["value"], abs=1e-4)


@EACH_RELEASE
def test_the_rerun_downloads_nothing(released, upgraded, version):
    jobs = toy.Run(0, upgraded.read("output.txt")).jobs
    assert "report" in jobs
    assert "download" not in jobs
    downloads = released(version).contents("resources/downloads")
    assert upgraded.contents("resources/downloads") == downloads


@EACH_RELEASE
def test_the_rerun_deletes_no_result(released, upgraded, version):
    in_place, retired = upgraded.contents("results"), upgraded.contents("work/retired")
    kept = {(name.suffix, data) for name, data in retired.items()}
    old = {
        n: data for n, data in released(version).contents("results").items() if "/." not in str(n)
    }
    assert len(old) > 50
    lost = [
        n for n, data in old.items() if in_place.get(n) != data and (n.suffix, data) not in kept
    ]
    assert lost == []


def passes_in(folder):
    return {path.name.partition("-")[0] for path in (folder.path / "logs/extract").iterdir()}


def planes_of_change(folder):
    (index,) = folder.path.glob("work/encoded/toy+change/*/index.arrow")
    return json.loads(pa.ipc.open_file(index).schema.metadata[b"typetoken"])["store"]["planes"]


def occurrences_in(parts):
    """Each with its store, which stands for the weights and for what is kept of them."""
    ids = {part: pa.ipc.open_file(part).read_all()["id"].to_pylist() for part in parts}
    return {(part.parent.name, occurrence) for part in ids for occurrence in ids[part]}


@EACH_RELEASE
def test_the_rerun_encodes_again_only_where_more_must_be_kept(released, upgraded, version):
    before = released(version)
    encoded = set(re.findall(r"log: logs/extract/([\w+]+)-", upgraded.read("output.txt")))
    new_passes = {"toy+disguised", "toy+masked", "toy+alone", "toy+lexicon", "toy+evidence"}
    new_passes -= passes_in(before)
    assert encoded == {"toy+change", *new_passes}
    assert set(planes_of_change(upgraded)) == {*planes_of_change(before), "layer4"}
    assert before.contents("work/states").items() <= upgraded.contents("work/states").items()
    old, parts = (list(f.path.glob("work/states/*/*.arrow")) for f in (before, upgraded))
    new = [part for part in parts if part.name not in {part.name for part in old}]
    assert occurrences_in(new).isdisjoint(occurrences_in(old))


@EACH_RELEASE
def test_after_the_rerun_the_study_is_todays(upgraded, tmp_path):
    folder = upgraded.copy(tmp_path / "copy")
    manifest = json.loads(folder.read("results/manifest.json"))
    assert "torch" in manifest["packages"]
    assert not folder.run().jobs
    folder.typetoken("archive")  # which refuses what an earlier release wrote


@pytest.mark.parametrize("version", ["0.3.0"])
def test_the_rerun_changes_no_number_but_tests_and_intervals(released, upgraded, version):
    """The corpus has no reprints, and no groups that differ only in case."""
    before = released(version)
    results = before.path / "results"
    tables = (str(path.relative_to(results)) for path in results.rglob("*.tsv"))
    names = [name for name in tables if not CHANGED_TABLES.fullmatch(name)]
    faults = {
        name: list(differences(rows_of(upgraded, name), lasting(before, name)))[:3]
        for name in names
        if not name.endswith(".tensor.tsv")  # the vectors below, without a header
    }
    assert len(faults) > 55
    assert {name: lines for name, lines in faults.items() if lines} == {}
    toy.assert_same_results(upgraded, before)
