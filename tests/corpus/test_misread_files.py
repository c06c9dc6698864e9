"""Files that were once misread, and real ones as archives publish them."""

import gzip
import re
from collections import Counter
from pathlib import Path

import pytest
from as_read import documents, passages, texts, words
from toy import ROOT, shared

from typetoken.config.load import read_config, validate
from typetoken.core.errors import InputError
from typetoken.embeddings.static.pretrained import import_vectors
from typetoken.evaluation.testsets.tables import read_items
from typetoken.extras.change.spec import read_ratings
from typetoken.files.inputs import InputFile
from typetoken.files.vectors import read_vectors
from typetoken.sources.local import find_texts


def case(path):
    return shared(f"cases/wild/{path}")


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("annotation-and-markup-read-as-text/a.conllu", "Kater schnurren"),
        ("annotation-and-markup-read-as-text/a.vrt", "Kater schnurren"),
        ("annotation-and-markup-read-as-text/a.html", "Die Tür klemmt"),
        ("boilerplate-counted/texts/book.txt", "Der Kater schnurrt"),
        ("line-end-hyphens-not-joined/a.xml", "Die Bären am Ufer der Wiese"),
        ("line-end-hyphens-not-joined/a.txt", "Die Bären am Ufer"),
        ("tar-gz-read-as-text/texts.tar.gz", "Der Kater schnurrt Es regnet"),
        ("tei-doctype/web.xml", "Der Kater schnurrt"),
        ("tei-doctype/p4.xml", "Die Tür klemmt"),
        ("tei-front-matter-kept/tcp.xml", "The is green"),
        ("tei-text-lost/readings.xml", "Der Kater schläft"),
        ("tei-text-lost/sourcedoc.xml", "Der Kater schläft"),
        ("tei-text-lost/chapter.xml", "Das ganze Kapitel"),
        ("tei-w-elements-glued/a.xml", "Der Kater schnurrt Es regnet"),
        ("tsv-corpus-quotes/speech.tsv", "Komm her rief sie Er kam"),
        ("tsv-corpus-quotes/merge.tsv", "Komm her Er kam und bleib Es regnet"),
    ],
)
def test_words(path, expected):
    assert words(case(path), text={"dehyphenate": True}) == expected.split()


@pytest.mark.parametrize(
    ("path", "count"),
    [
        ("tar-gz-read-as-text/texts.tar.gz", 2),
        ("tsv-corpus-quotes/speech.tsv", 2),
        ("tsv-corpus-quotes/merge.tsv", 4),
    ],
)
def test_documents(path, count):
    assert len(documents(case(path))) == count


def test_a_folders_paperwork():
    found, _ = find_texts(str(case("boilerplate-counted/texts")), "")
    assert [Path(path).name for path in found] == ["book.txt"]


def test_an_empty_condition():
    study = read_config(case("config-empty-condition/study.yaml"))
    with pytest.raises(InputError, match="the condition is empty"):
        validate(read_config(ROOT / "config.yaml") | study)


@pytest.mark.parametrize(
    ("name", "language", "encoding"),
    [
        ("ru", "russian", "cp1251"),
        ("ru-koi8", "russian", "koi8-r"),
        ("pl", "polish", "iso8859-2"),
        ("tr", "turkish", "cp1254"),
    ],
)
def test_legacy_encodings(name, language, encoding):
    path = case(f"legacy-encoding-garbled/{name}.txt")
    assert texts(path, text={"language": language}) == path.read_text(encoding).splitlines()


@pytest.mark.parametrize(
    ("path", "author", "year"),
    [
        ("cases/wild/letter-date-ignored/a.xml", "Anna Muster", 1802),
        ("cases/wild/letter-date-ignored/b.xml", "Anna Muster", 1802),
        ("cases/wild/textgrid-life-span-as-year/a.xml", "Muster, Anna", None),
        ("data/wild/letter-1803-08-06.xml.gz", "Karl Spazier", 1803),
        ("data/wild/letter-V_183.xml.gz", "Johann David Mumenthaler", 1808),
        ("data/wild/textgrid-ndtw.xml.gz", "Gessner, Salomon", 1762),
        ("data/wild/textgrid-r134.xml.gz", "Klinger, Friedrich Maximilian", 1776),
        ("data/wild/eebo-A00002.xml.gz", "Aylett, Robert", 1625),
    ],
)
def test_authors_and_years(path, author, year):
    (found,) = documents(shared(path))
    assert (found["author"], found.get("year")) == (author, year)


@pytest.mark.parametrize("number", range(7))
def test_catalogue_dates(number):
    folder, where = case("metadata-dates-dropped"), {"year": {"min": 1850, "max": 1851}}
    assert texts(folder / f"{number}.txt", side=folder / "meta.csv", where=where)


def test_a_line_break_in_a_cell():
    folder = case("metadata-line-break-in-cell")
    (found,) = documents(folder / "a.txt", side=folder / "meta.csv")
    assert (found["note"], found["year"]) == ("first line\nsecond line", "1851")


def test_rows_and_files(tmp_path, caplog):
    folder = case("metadata-rows-and-files")
    assert documents(folder / "a.txt", side=folder / "filename.tsv")[0]["year"] == "1851"
    for name, year in (("early", "1851"), ("late", "1901")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.txt").write_text("Ja")
        assert documents(tmp_path / name / "a.txt", side=folder / "folders.csv")[0]["year"] == year
    assert not caplog.text
    documents(folder / "a.txt", side=folder / "typo.csv")
    assert re.search("no row .*a.txt", caplog.text)


def test_eltecs_own_table():
    table, novel = (
        shared("data/wild/ELTeC-deu_metadata.tsv"),
        shared("data/formats/eltec/DEU060.xml"),
    )
    assert documents(novel, side=table)[0]["author-birth"] == "1859"


@pytest.mark.parametrize(
    ("name", "task", "expected"),
    [
        ("colons.txt", "similarity", [("Kater", "Katze", 3.5), ("Ofen", "rennen", 0.2)]),
        ("five-columns.txt", "similarity", [("hop", "jump", 8.1), ("knit", "swim", 0.3)]),
        ("raters.txt", "similarity", [("mug", "cup", 8.5), ("mug", "cloud", 0.5)]),
        ("tagged.txt", "similarity", [("mug", "cup", 45), ("mug", "hop", 2)]),
        ("analogy.csv", "analogy", [("mug", "mugs", "cup", "cups", None)]),
    ],
)
def test_published_layouts(name, task, expected):
    items = read_items(InputFile(case(f"published-pair-layouts/{name}")), task)
    assert [(*item.words, item.label) for item in items] == expected


def test_a_total_is_no_rating():
    assert read_ratings(InputFile(case("ratings-total-row/r.tsv"))) == {"Feder": 0.75, "Zug": 1.5}


def test_no_dtd_is_loaded_and_no_inclusion_passes_in_silence(monkeypatch, caplog):
    monkeypatch.chdir(case("tei-doctype"))
    with pytest.raises(InputError, match=r"line 5: .*'tier' not defined"):
        texts(Path("local.xml"))
    assert texts(case("tei-text-lost/include.xml")) == ["Ein Vorwort."]
    assert "'chapter.xml' is included here" in caplog.text


def test_odd_vector_files(tmp_path):
    folder = case("vectors-misleading-errors")
    import_vectors(folder / "cut-key.vec", tmp_path / "v")
    assert list(read_vectors(tmp_path / "v").words) == ["Tür", "T\ufffd", "Kater"]
    with pytest.raises(InputError, match="fastText model in an old layout"):
        import_vectors(folder / "old-fasttext.bin", tmp_path / "v")


def test_the_word_tagged_novel_has_the_plain_ones_words():
    path = shared("data/wild/eltec-deu-level2-DEU060.xml.gz")
    tagged, plain = Counter(words(path)), Counter(words(shared("data/formats/eltec/DEU060.xml")))
    assert (tagged - plain).total() + (plain - tagged).total() <= 0.002 * plain.total()
    assert sum(len(p.tags) for p in passages(path)) == gzip.decompress(path.read_bytes()).count(
        b"<w "
    )


def test_the_word_tagged_novels_quotes_touch_their_words():
    text = "\n".join(texts(shared("data/wild/eltec-deu-level2-DEU060.xml.gz")))
    assert "»" in text
    assert not re.search(r"» | «", text)


def test_universal_dependencies_sentences_are_as_printed():
    path = shared("data/wild/de_gsd-ud-dev.conllu.gz")
    printed = re.findall(
        "^# text = (.*)", gzip.decompress(path.read_bytes()).decode(), re.MULTILINE
    )
    found = passages(path)
    assert [passage.text for passage in found] == printed
    assert all(tag.form in passage.text for passage in found for tag in passage.tags)


def test_a_real_letter_has_whole_words_and_no_commentary():
    found = words(shared("data/wild/letter-V_183.xml.gz"))
    assert {"bestreuten", "erhalten", "Zeichen"} <= set(found)
    assert "Überlieferung" not in found


def test_a_real_cast():
    first, *others = passages(shared("data/wild/textgrid-r134.xml.gz"))
    assert {"Paulo", "Solina", "Rosaura"} <= set(first.names)
    assert not {"Herzogin", "Kammerdiener", "Maler"} & set(first.names)
    assert not any(passage.names for passage in others)
