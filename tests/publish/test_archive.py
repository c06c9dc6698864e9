"""The file for a data repository, as a stranger would unpack it."""

import csv
import hashlib
import json
import re
import shutil
import zipfile

import lxml.html
import pytest
import toy
import yaml
from markdown_it import MarkdownIt

from typetoken.cli.main import main
from typetoken.config.load import read_config, validate
from typetoken.publish.archive import Contents, _readme


@pytest.fixture
def unpacked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # to come back to, since the command moves
    monkeypatch.setattr("typetoken.runner.launch._held", locks := [])

    def unpack(folder, name, *options):
        assert main(["archive", str(tmp_path / name), "-d", str(folder.path), *options]) == 0
        locks.pop().close()  # as the end of the command's process would
        zipfile.ZipFile(tmp_path / f"{name}.zip").extractall(tmp_path)
        return toy.Folder(tmp_path / name)

    return unpack


@pytest.fixture
def with_extras(extras, tmp_path):
    return toy.Folder(shutil.copytree(extras.path, tmp_path / "copy"))


def runs_in(text):
    """Of eight words, with any signs between them, and without umlauts, which JSON may escape."""
    words = re.findall("[a-z]+", re.sub(r"\\u00f[6c]|[öü]", "", text))
    return set(zip(*(words[n:] for n in range(8)), strict=False))


def quoted_in(archive):
    corpus = runs_in(" ".join(own["text"] for own in toy.chronicle()))
    return {
        name.name
        for name, data in archive.contents("").items()
        if name.suffix not in (".png", ".pdf", ".bin") and corpus & runs_in(data.decode())
    }


def test_sentences_and_vectors_come_only_if_asked_for(with_extras, unpacked):
    plain = unpacked(with_extras, "plain")
    assert quoted_in(plain) == set()
    assert not list(plain.path.rglob("*.bin"))
    whole = unpacked(with_extras, "whole", "--sentences", "--vectors")
    assert {"report.html", "senses.tsv"} <= quoted_in(whole)
    results = with_extras.contents("results").items()
    assert whole.contents("results") == {n: data for n, data in results if "/." not in str(n)}


@pytest.mark.parametrize("study", ["finished", "with_extras"])
def test_every_table_and_column_is_described(request, unpacked, study):
    """If this fails, add to src/typetoken/report/columns.yaml."""
    folder = request.getfixturevalue(study)
    archive = unpacked(folder, "out", "--sentences", "--vectors")
    rows = list(csv.reader(archive.read("columns.tsv").splitlines(), delimiter="\t"))[1:]
    results = folder.path / "results"
    assert {(table, column) for table, column, _ in rows} == {
        (str(file.relative_to(results)), column)
        for file in results.rglob("*.tsv")
        if not file.name.endswith(".tensor.tsv")  # which has no header
        for column in file.read_text(encoding="utf-8").partition("\n")[0].split("\t")
    }


def test_a_column_that_the_user_names_is_described_by_its_name():
    assert "'genre'" in Contents(False, False, ["genre"]).meaning(
        "change/authors/texts.tsv", "genre"
    )


def test_it_holds_the_config_and_hashes_but_no_file_of_the_user(finished, unpacked):
    finished.write("results/notes.txt", "private")
    finished.write("results/figures/mine.png", "private")
    archive = unpacked(finished, "out")
    files = archive.contents("")
    assert b"private" not in files.values()
    hashes = {f"{hashlib.sha256(data).hexdigest()}  {name}" for name, data in files.items()}
    (own,) = hashes - set(archive.read("SHA256SUMS").splitlines())
    assert own.endswith("SHA256SUMS")
    config = read_config(toy.ROOT / "config.yaml") | finished.config
    config["encoders"][0]["precision"] = "float32"  # which `auto` was
    assert validate(read_config(archive.path / "study.yaml")) == validate(config)
    assert yaml.safe_load(archive.read("CITATION.cff"))["title"] == "typetoken"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda folder: folder.write("study.zip", "mine"), "exists and is left as it is"),
        (lambda folder: folder.write("results/scores.tsv", "1"), "scores.tsv is damaged"),
        (lambda folder: (folder.path / "results/report.html").unlink(), "to its end first"),
        (lambda folder: shutil.rmtree(folder.path / "results"), "to its end first"),
    ],
)
def test_only_a_whole_study_is_archived(finished, unpacked, capfd, change, message):
    change(finished)
    before = finished.contents("")
    assert main(["archive", "-d", str(finished.path)]) == 1
    assert message in capfd.readouterr().err
    assert finished.contents("") == before


def test_the_readme_keeps_the_answers_lines_and_takes_no_text_for_markup(finished):
    answer = "# Which *words*?\n  <img src=x> has `changed`,\n  ```\n\n[a](b) | _c_\r- d"
    fields = ["<b>a</b>", "`x` *y*\n# z"]
    readme = _readme(
        json.loads(finished.read("results/manifest.json")), [], toy.ROOT,
        answer=answer, contents=Contents(False, False, fields), fields=fields,
    )  # fmt: skip
    page = lxml.html.fromstring(MarkdownIt().render(readme))
    assert [block.text_content().splitlines() for block in page.iter("pre")] == [
        answer.splitlines()
    ]
    assert "of their metadata: <b>a</b>, `x` *y* # z." in page.text_content()
    assert not list(page.iter("img", "b", "a", "em"))
