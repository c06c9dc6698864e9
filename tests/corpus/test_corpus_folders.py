"""Folders of any size, their metadata, and what `check` says of them."""

import shutil
from pathlib import Path

import pytest
from as_read import documents, sentences_with_metadata, texts, written

from typetoken.config.sources import CorpusSource
from typetoken.config.text import TextSettings
from typetoken.corpus.counts import merge_counts, read_counts
from typetoken.corpus.documents import year_in
from typetoken.corpus.shards import Shard
from typetoken.corpus.tokens.tokenise import tokenise
from typetoken.files.workspace import Workspace
from typetoken.plan import corpus as bundling
from typetoken.plan.check.as_read import as_read
from typetoken.plan.corpus import CorpusPlan
from typetoken.sources.locate import Locator

PROSE = "Der alte Kater schläft am warmen Ofen und träumt von einer Maus.\n"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, text in files.items():
        written(Path(name), text)


def plan(*sources):
    return CorpusPlan(
        [CorpusSource(**{"path": own} if isinstance(own, str) else own) for own in sources],
        Locator(),
    )


@pytest.fixture
def tokenised(punkt):
    def run(*sources):
        corpus = plan(*sources)
        Path("work/shards").mkdir(parents=True, exist_ok=True)
        for name, file in corpus.files.items():
            sentences, counts, tally = (
                Path(kind.format(shard=name))
                for kind in (Workspace.SENTENCES, Workspace.TYPES, Workspace.TALLY)
            )
            tokenise(
                raw=list(map(Path, file.paths)), folders=file.folders, reading=file.reading,
                side_tables=list(map(Path, file.side_table_paths)), punkt=punkt,
                sentences=sentences, counts=counts, tally=tally, portion=None, text=TextSettings(),
            )  # fmt: skip
        return corpus

    return run


def described(corpus):
    shards = (Path(Workspace.SENTENCES.format(shard=shard)) for shard in corpus.shards)
    return [metadata for shard in shards for _, metadata in sentences_with_metadata(shard)]


def test_adding_or_editing_a_file_redoes_one_bundle(monkeypatch):
    monkeypatch.setattr(bundling, "TYPICAL_BYTES", 200_000)
    write({f"texts/{n:03}.txt": f"Brief {n}." for n in range(0, 800, 2)})
    before = plan("texts")
    assert 4 <= len(before.shards) <= 20
    assert before.paths == sorted(map(str, Path("texts").iterdir()))
    for name in ("texts/001.txt", "texts/401.txt", "texts/400.txt", "texts/neu/a.txt"):
        write({name: "Ein anderer Brief."})
        after = plan("texts")
        assert len(before.shards.keys() - after.shards.keys()) <= 1
        assert 1 <= len(after.shards.keys() - before.shards.keys()) <= 2  # if it ends a bundle
        before = after
    shutil.move("texts", "Briefe")
    assert plan("Briefe").shards == before.shards


def test_few_or_large_files_get_a_shard_each():
    write({f"texts/{n}.txt": "Ja." for n in range(5)})
    assert len(plan("texts").shards) == 5
    write({f"texts/{n}.txt": "Ja." for n in range(30)} | {"texts/big.txt": "Ja. " * 600_000})
    assert sorted(len(file.paths) for file in plan("texts").files.values()) == [1, 30]
    assert len(plan({"path": "texts", "shards": 2}).shards) == 62


@pytest.mark.parametrize("sources", [["t"], ["t/**/*.txt"], ["t/früh", "t/spät/a.txt"]])
def test_files_of_one_name_are_different_documents(tokenised, sources):
    write({"t/früh/a.txt": "Ja.", "t/spät/a.txt": "Ja."})
    assert described(tokenised(*sources)) == [
        {"file": "a.txt", "folder": "früh"},
        {"file": "a.txt", "folder": "spät"},
    ]


def test_a_bundle_keeps_each_files_row(tokenised):
    write({f"t/{year}/{n}.txt": "Ja." for year in (1800, 1900) for n in range(10)})
    rows = "".join(f"{year}\\{n}.txt;{year + n}\n" for year in (1800, 1900) for n in range(10))
    write({"side.csv": f"Filename;Year\n{rows}"})
    corpus = tokenised({"path": "t", "metadata": "side.csv", "where": {"file": ["1.*", "2.txt"]}})
    assert len(corpus.shards) == 1
    assert [own["year"] for own in described(corpus)] == ["1801", "1802", "1901", "1902"]


def test_a_shard_follows_its_folder_where_its_row_does():
    write({"früh/a.txt": "Ja.", "side.csv": "file,year\nfrüh/a.txt,1800\nspät/a.txt,1900\n"})
    before = plan({"path": "früh", "metadata": "side.csv"}).shards
    shutil.move("früh", "spät")
    assert plan({"path": "spät", "metadata": "side.csv"}).shards != before


def test_paperwork_is_read_only_if_it_is_named():
    names = ("README", "Readme_de.txt", "LICENSE.txt", "a.txt~", "a.txt", "license-to-kill.txt")
    write({f"t/{name}": "Ja." for name in names})
    assert plan("t").paths == plan("t/*.txt").paths == ["t/a.txt", "t/license-to-kill.txt"]
    assert plan("t/README").paths == ["t/README"]
    assert texts(Path("t/README")) == ["Ja."]


@pytest.mark.parametrize(
    "date",
    [
        "ca. 1850", "c1850", "[1850?]", "1850/51", "1850–1852", "2.3.1850", "3/2/1850", "18500302",
        "1850-03-02T10:00", "2. März 1850", "02-Mar-1850", "Leipzig, 1850.", "1850er",
        "1805 [i.e. 1850]",
    ],
)  # fmt: skip
def test_dates_as_catalogues_write_them(date):
    assert year_in(date) == 1850


@pytest.mark.parametrize("date", ["o. J.", "18XX", "DEU1850", "brief-1850", "123456", "2.3.50"])
def test_what_gives_no_year(date):
    assert year_in(date) is None


def test_a_date_gives_a_year_and_a_cell_may_have_lines():
    write({"a.txt": "Ja.", "s.csv": 'file;note;Datum\na.txt;"x; y\n\n# z";[um 1850]\nb.txt;"5;1\n'})
    assert documents(Path("a.txt"), side=Path("s.csv")) == [
        {"file": "a.txt", "note": "x; y\n\n# z", "datum": "[um 1850]", "year": 1850}
    ]


def test_tagged_and_plain_files_are_counted_together(tokenised):
    write({"t/a.txt": "Der Kater", "t/b.vrt": "Kater\tNN\tKater\n"})
    kinds = (Workspace.SENTENCES, Workspace.TYPES)
    shards = [Shard(*(Path(k.format(shard=name)) for k in kinds)) for name in tokenised("t").shards]
    merge_counts(shards, Path("counts"), False)
    assert read_counts(Path("counts")) == {"Kater": 2, "Der": 1}


def test_check_shows_each_source(tokenised):
    write({"t/a.txt": f"Titel\n{PROSE * 9}", "t/README": "Über", "b.csv": "text,year\nJa,1850\n"})
    assert list(as_read(tokenised("t", "b.csv"), "german")) == [
        "",
        "Read from t:",
        "  files: 1 text",
        "  left out as no corpus text: t/README",
        "  documents: 1",
        "  words: 109",
        f"  first sentence: {PROSE.strip()}",
        "  metadata, file: a.txt",
        "",
        "Read from b.csv:",
        "  files: 1 csv",
        "  documents: 1, from 1850",
        "  years from: the field 'year' (1)",
        "  words: 1",
        "  first sentence: Ja",
        "  metadata, year: 1850",
        "  metadata, file: b.csv",
    ]


@pytest.mark.parametrize(
    ("text", "keys", "warning"),
    [
        (PROSE.replace(" ", ""), {}, "have over 30 letters, such as DeralteKater"),
        ("Wszyscy ludzie rodzą się wolni.\n" * 30, {}, "of the words are known in German"),
        ("Der <i>Kater</i> schläft.", {}, "holds tags such as </i>"),
        ("\n", {}, "1 document(s) have no text: t/a.txt"),
        (PROSE, {"metadata": "typo.csv"}, "no row in the 'metadata' table: t/a.txt"),
        (PROSE, {"metadata": "typo.csv"}, "1 document(s) have no year: t/a.txt"),
        (PROSE, {"metadata": "odd.csv"}, "give no year: 'o. J.' for t/a.txt"),
        (PROSE, {"where": {"file": "c*"}}, "keeps no document. 'file' has values such as: a.txt"),
        (PROSE, {"where": {"jahr": 1850}}, "None has 'jahr'"),
        ("<TEI><text>Ja<include href='c'/></text></TEI>", {}, "'c' is included here"),
    ],
)
def test_check_warns(tokenised, text, keys, warning):
    write({"t/a.txt": text, "t/b.txt": PROSE})
    write({"typo.csv": "file,year\nb.txt,1850\n", "odd.csv": "file,year\na,o. J.\nb,1850\n"})
    lines = as_read(tokenised({"path": "t"} | keys), "german")
    assert any(line.startswith("  warning: ") and warning in line for line in lines)


def test_a_list_of_persons_beside_the_sittings_reaches_each_of_them(tokenised):
    tei = 'xmlns="http://www.tei-c.org/ns/1.0"'
    persons = f'<listPerson {tei}><person xml:id="A" sex="{{}}"/></listPerson>'
    write({f"t/{year}/a.xml": '<TEI><text><u who="#A">Ja</u></text></TEI>' for year in (1, 2)})
    shards = []
    for sex, shown in (("F", "FEMALE"), ("M", "MALE")):
        write({"t/X-listPerson.xml": persons.format(sex)})
        corpus = tokenised({"path": "t", "documents": "speakers"})
        assert f"  metadata, sex: {shown}" in as_read(corpus, "german")
        shards += corpus.shards
    assert len(set(shards)) == 4
