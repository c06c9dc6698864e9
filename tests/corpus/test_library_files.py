"""Real files as libraries and projects give them out, and made-up ones that were misread."""

import gzip
import re
import shutil
import subprocess
from collections import Counter

import pytest
from as_read import documents, passages, texts, words
from toy import shared

from typetoken.core.errors import InputError
from typetoken.evaluation.testsets.tables import read_items
from typetoken.files.inputs import InputFile
from typetoken.sources.local import find_texts

UNBROKEN = "Die Stadt schützt die Freiheit ihrer Bürger seit langem."


def case(path):
    return shared(f"cases/misread/{path}")


def real(path):
    return shared(f"data/wild/{path}")


def years(path):
    return [document.get("year") and int(document["year"]) for document in documents(path)]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("entities-in-records/a.csv", "The miller's wife & the baker said \"no\" to the new owner "
         "of the café by the old bridge over the river."),
        ("hyphen-at-page-end/a.txt", "Die Stadt verteidigte ihre Freiheit viele Jahre gegen den "
         "Bischof und seine Leute."),
        ("hyphens-in-ocr-markup/a.hocr", UNBROKEN),
        ("hyphens-in-ocr-markup/b.html", UNBROKEN),
        ("json-list-of-records/a.json", "Der Bär schläft. Die Mühle steht still."),
        ("tags-counted-as-words/wlp.txt", "The old horses ran home."),
        ("vertical-wrong-column/numbered.txt", "The horses ran home."),
        ("wrong-text-column/a.csv", "Der Bär schläft im Wald und träumt vom Sommer. Die Mühle am "
         "Bach steht seit dem Herbst still."),
    ],
)  # fmt: skip
def test_text(path, expected):
    assert " ".join(texts(case(path))) == expected


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("newspaper-database-export/a.txt", "an export from the news database Nexis"),
        ("subtitles-read-as-text/a.sbv", "a file of subtitles"),
        ("subtitles-read-as-text/b.ass", "a file of subtitles"),
        ("tags-counted-as-words/brown.txt", "text with a tag on each word"),
        ("tags-counted-as-words/claws.txt", "text with a tag on each word"),
    ],
)
def test_refused_by_name(path, kind):
    with pytest.raises(InputError, match=f"is {kind}"):
        texts(case(path))


def test_years_of_records_and_speeches():
    assert years(case("json-list-of-records/a.json")) == [1850, 1851]
    speeches = documents(case("dates-outside-the-header/a.vert"))
    assert [(s["year"], s["speaker_party"]) for s in speeches] == [(2005, "A"), (2006, "B")]


def test_the_lemma_is_not_the_normalised_word():
    (passage,) = passages(case("vertical-wrong-column/norm.vert"))
    assert [tag.lemma for tag in passage.tags] == ["der", "Katze", "schlafen", "in", "der", "Hof"]


def test_a_workbook_with_notes():
    items = read_items(InputFile(case("workbook-with-notes-sheet/pairs.xlsx")), "relatedness")
    assert [(*item.words, item.label) for item in items] == [
        ("Ufer", "Fluss", 8.1), ("Mühle", "Korn", 6.2), ("Tante", "Kahn", 0.5),
    ]  # fmt: skip


def test_a_newspaper_with_its_mets(caplog):
    folder = real("alto-mets/0002647/1824/0217")
    mets, page = (folder / f"0002647_18240217_{name}.xml" for name in ("mets", "0001"))
    (found,), left_out = find_texts(str(real("alto-mets")), "")
    assert (found.endswith(mets.name), left_out) == (True, [])
    (issue,) = documents(mets)
    assert (issue["title"], issue["date"], issue["year"]) == ("The Statesman.", "1824-02-17", 1824)
    assert "3 of its 4 pages are missing" in caplog.text
    text = " ".join(texts(mets))
    assert "an Application of the Principles so reviewed to the Illustrations" in text
    # The OCR program's own count, which the file records.
    assert len(text.split()) == pytest.approx(5014, rel=0.005)
    assert (texts(page), years(page)) == (texts(mets), [None])


@pytest.mark.parametrize(
    ("path", "opening", "inside"),
    [
        ("page-xml/1914_178_0448.xml", "Verordnung, betreffend die Berufung des Reichstags.",
         "Branntweinſteuervergütungsſcheine, Branntweinſteuergutſcheine und"),
        ("page-xml/0007_17410624-006.xml", "Information Juridique & conforme aux Actes",
         "la Maison Electorale de Brandebourg sur les Duchés"),
        ("hocr/tess.hocr", "1 Down the Rabbit-Hole", "the pleasure of making a daisy-chain would"),
        ("hocr/litver.html", "(Hrsg.). Bürgerbegehren", "zur Hebung der Stimmbeteiligung: Partiz"),
        ("pdf/UDHR_english.pdf", "Universal Declaration", "shall strive by teaching and education"),
        ("odt/test.odt", "The quick brown fox", "jumps over the lazy dog"),
        ("tcf/input_tcf04.xml", "Peter aß eine Käsepizza.", "Sie schmeckte ihm."),
    ],
)  # fmt: skip
def test_real_files_that_say_only_when_they_were_made(path, opening, inside):
    found = texts(real(path))
    assert found[0].startswith(opening)
    assert any(inside in text for text in found)
    assert documents(real(path)) == [{"file": real(path).name}]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_a_real_pdf_has_the_words_that_poppler_finds():
    path = real("pdf/UDHR_english.pdf")
    text = subprocess.run(["pdftotext", path, "-"], capture_output=True, text=True).stdout
    assert words(path) == re.findall(r"\w+", text)


def test_real_tcfs_tags():
    assert passages(real("tcf/input_tcf04.xml"))[1].tags[1] == ("schmeckte", "schmecken", "VVFIN")


def test_a_sitting_of_parliament():
    path = real("vertical/KPZONOJFSPD-Redna-021-1998-11-25.vert")
    source, found, speakers = path.read_text("utf-8"), passages(path), documents(path)
    assert {speaker["name"] for speaker in speakers} == set(re.findall(' name="(.*?)"', source))
    assert {(speaker["year"], speaker["date"]) for speaker in speakers} == {("1998", "1998-11-25")}
    assert (speakers[0]["gender"], speakers[0]["party_init"]) == ("M", "SNS")
    assert len(found) == source.count("<s>")
    assert found[1].text == "Ali ima kdo kakšno pripombo k dnevnemu redu?"
    assert found[1].tags[4] == ("pripombo", "pripomba", "NOUN")


@pytest.mark.parametrize("name", ["de_gsd-ud-test", "en_ewt-ud-dev", "fr_gsd-ud-dev"])
def test_treebanks(name):
    path = real(f"{name}.conllu.gz")
    source, found = gzip.decompress(path.read_bytes()).decode(), passages(path)
    assert [passage.text for passage in found] == re.findall("^# text = (.*)", source, re.MULTILINE)
    described = Counter(passage.document for passage in found)
    assert len(described) == max(source.count("# newdoc"), 1)
    assert not any('"year"' in document for document in described)


def test_eltecs_table_describes_plain_texts(tmp_path):
    (tmp_path / "DEU014.txt").write_text("Ja")
    table = real("ELTeC-deu_metadata.tsv")
    (novel,) = documents(tmp_path / "DEU014.txt", side=table, author="author-name")
    assert (novel["author"], novel["year"]) == ("Tieck, Ludwig", 1840)  # not his birth, or 1963
    assert "digital-edition" not in novel  # which is NA
