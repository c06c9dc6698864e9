"""Questions of a finished study: neighbours, passages, and those that are saved."""

import csv
import json
import re
import shutil
import zipfile

import pytest
import toy
from peers import gensim_model

from typetoken import InputError, Results

ASKED = {
    "company": ["collocates", "baba", "--width", "50", "--title", toy.HOSTILE],
    "keys": ["keywords", "--width", "50"],
    "field": ["frequency", "baba", "fifi", "--field", "mine", "--where", "year=1810-"],
    "near": ["neighbours", "baba", "bade", "--minus", "fifi"],
    "found": ["passages", "gogo goku"],
    "lines": ["concordance", "baba", "--near", "fifi"],
    "use": ["compare", "baba", "--width", "50", "-n", "30"],
    "taught": ["senses", "baba", "--width", "50", "-n", "30", "--labels", "mine.tsv"],
}


@pytest.fixture(scope="module")
def saved(once, with_punkt):
    def run(path):
        folder = with_punkt(toy.toy_study(path))
        folder.write("a.jsonl", "".join(json.dumps(record) + "\n" for record in toy.chronicle()))
        static = [{"name": "counts", "algorithm": "ppmi", "dim": 8}]
        folder.configure(corpus=[{"path": "a.jsonl"}], testsets=[], static=static)
        folder.run()
        folder.typetoken("senses", "baba", "-n", "9", "--export", "first")
        rows = list(csv.reader(folder.read("first-usages.tsv").splitlines(), delimiter="\t"))
        labelled = (f"{row[0]}\t{'ab'[n % 2]}\t{row[5]}\n" for n, row in enumerate(rows[1:]))
        folder.write("mine.tsv", "usage\tlabel\tsentence\n" + "".join(labelled))
        for name, command in ASKED.items():
            folder.typetoken(*command, "--save", name)
        folder.run()

    return toy.Folder(once("saved", run))


def test_several_seeds_have_gensims_neighbours(saved):
    peer = gensim_model(saved.path / "results/vectors/counts.bin")
    near = Results(saved.path).neighbours(["baba", "bade"], minus="fifi")["counts"]
    expected = peer.most_similar(["baba", "bade"], ["fifi"])
    assert {n.word: n.cosine for n in near} == pytest.approx(dict(expected), abs=1e-5)
    with pytest.raises(InputError, match=r"Add 'change: \{by: year, width: 50\}' to the config"):
        Results(saved.path).ask("neighbours", words="baba", width=50)


def test_passages_have_the_words_or_else_their_neighbours(saved):
    study, texts = (
        Results(saved.path),
        {r["id"]: " ".join(r["text"].split()) for r in toy.chronicle()},
    )
    found = study.passages("Gogo goku", 5, where={"year": {"max": 1850}})
    assert [p.score for p in found] == sorted((p.score for p in found), reverse=True)
    for passage in found:
        assert passage.text in texts[passage.metadata["id"]] and passage.metadata["year"] <= 1850
        assert len(re.findall("gogo|goku", passage.text)) >= 4  # the usual passage has two
    others = study.ask("passages", text="gogo", other_words=True).passages
    assert others and not any("gogo" in p.text for p in others)
    assert all(p.words[0].startswith("go") for p in others)


def test_a_run_answers_each_saved_question_as_its_command_does(saved, tmp_path):
    folder, report = saved.copy(tmp_path / "copy"), saved.read("results/report.html")
    folder.typetoken(*ASKED["taught"], "--export", "now")
    assert folder.read("now.tsv") == folder.read("results/questions/taught/senses.tsv")
    for name, (kind, *_) in ASKED.items():
        assert f"questions/{name}/{kind}.tsv" in report
    assert "<img src=x" not in report
    assert "This speaks of these texts" in saved.read("results/answer.txt")
    assert (
        "exists and is left as it is"
        in folder.typetoken(*ASKED["keys"], "--save", "keys", ok=False).output
    )


def test_only_a_changed_question_is_answered_again_and_no_input_is_touched(saved, tmp_path):
    folder = saved.copy(tmp_path / "copy")
    folder.write("mine.tsv", folder.read("mine.tsv").replace("\ta\t", "\tc\t"))
    (folder.path / "questions/keys.yaml").unlink()
    inputs = folder.contents("questions"), folder.read("mine.tsv")
    assert folder.run().jobs["answer_question"] == 1
    assert {row["sense"] for row in folder.table("questions/taught/senses.tsv")} == {"b", "c"}
    assert not (folder.path / "results/questions/keys").exists()
    folder.typetoken("prune", "--states")
    assert (folder.contents("questions"), folder.read("mine.tsv")) == inputs
    folder.write("questions/bad.yaml", "ask: collocates\nwrod: baba\n")
    assert "questions/bad.yaml: unknown key 'wrod'" in folder.run(ok=False).output


def test_the_archive_quotes_nothing_and_gives_the_figures_back(saved, with_punkt, tmp_path):
    saved.typetoken("archive", tmp_path / "second.zip")
    with zipfile.ZipFile(tmp_path / "second.zip") as archive:
        archive.extractall(tmp_path)
    folder = with_punkt(toy.Folder(tmp_path / "second"))
    sentence = re.compile(rb"(\b\[?(%s)\]? ){5}" % "|".join(toy.WORDS).encode())
    for name, content in folder.contents(".").items():
        lines = (
            re.sub(rb"(\t[^\t]*|>[^<]*)(?<![.\]])(?=[\t<]|$)", b"", line)
            for line in content.splitlines()
        )
        assert name.suffix in (".png", ".pdf") or not any(map(sentence.search, lines)), name
    shutil.copy(saved.path / "a.jsonl", folder.path)
    shutil.copytree(saved.path / "encoder", folder.path / "encoder")
    shutil.rmtree(folder.path / "results")
    folder.run()
    before, after = (
        {
            name: data
            for name, data in f.contents("results/questions").items()
            if name.suffix == ".png"
        }
        for f in (saved, folder)
    )
    assert len(before) == 6 and after == before
