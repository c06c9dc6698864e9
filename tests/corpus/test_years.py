"""A year comes only from a place that means it, and `check` and the report say what is amiss."""

import json
import re
import tarfile
from pathlib import Path

import pytest
from as_read import documents, written
from toy import shared

from typetoken.config.sources import Reading
from typetoken.config.text import TextSettings
from typetoken.corpus.reading.odd_words import examine_words
from typetoken.corpus.reading.reader import CorpusReader
from typetoken.corpus.selections.fields import by_value
from typetoken.explore.text.contexts import source_of
from typetoken.files.arrow import write_table
from typetoken.files.versioned_json import read_stored


def read(*paths, side=None, **keys):
    reader = CorpusReader(Reading(**keys), TextSettings(), side)
    described = dict.fromkeys(passage.document for passage in reader.passages(paths))
    return [json.loads(document).get("year") for document in described], reader.tally


def work(source="", profile="", text="", statements=""):
    description = f"<fileDesc>{statements}<sourceDesc>{source}</sourceDesc></fileDesc>"
    header = f"<teiHeader>{description}<profileDesc>{profile}</profileDesc></teiHeader>"
    return f"<TEI>{header}<text>{text}<p>Ja</p></text></TEI>"


def bibl(kind, year, inner=""):
    return f'<bibl type="{kind}">{inner}<date>{year}</date></bibl>'


PUBLISHED = "<publicationStmt><date>1951-04-12</date></publicationStmt>"
SETTING = '<settingDesc><setting><date when="1805-04-27"/></setting></settingDesc>'
TITLE_PAGE = "<titlePage><docImprint><docDate>1801.</docDate></docImprint></titlePage>"
SLOT = '<textDesc><timeSlot key="T1"/></textDesc>'
INTERP = '<div><interp type="year" value="{}"/></div>'
WORKS = [
    (work(bibl("digitalSource", 2011) + bibl("", 1867)), 1867),
    (work(bibl("digitalSource", 2011)), None),
    (work(bibl("printSource", 1843, bibl("digitalSource", 2009))), 1843),
    (work(bibl("digitalSource", 2009, bibl("originalSource", 1843))), 1843),
    (work(bibl("", 1896, "<author>Fontane (<date>1819</date>)</author>")), 1896),
    (work(bibl("", 1896, "<title>Der Krieg von <date>1870</date></title>")), 1896),
    (work("<listPerson><person><birth><date>1819</date></birth></person></listPerson>"), None),
    (work(bibl("", 2004, '<ref target="https://example.org/1"/>')), None),
    (work(bibl("", 1867, '<ref target="https://example.org/1"/>')), 1867),
    (work(bibl("", 2004)), 2004),
    (work('<bibl><date type="access">2020</date><date/><date>1850</date></bibl>'), 1850),
    (work("<biblStruct><monogr><imprint><date>1850</date></imprint></monogr></biblStruct>"), 1850),
    (work("<date>2023</date>", statements=PUBLISHED), None),
    (work(statements=f"<titleStmt><sessionNo>1</sessionNo></titleStmt>{PUBLISHED}"), 1951),
    (work(profile=SETTING, statements="<titleStmt><meeting/></titleStmt>"), 1805),
    (work(bibl("", 1869), SETTING), 1869),
    (work(bibl("printSource", 1884) + bibl("firstEdition", 1852)), 1852),
    (work(bibl("printSource", 1842) + bibl("firstEdition", 1853)), 1842),
    (work(bibl("printSource", 1957), SLOT, TITLE_PAGE), None),
    (work(bibl("printSource", 1857), SLOT), 1857),
    (work(bibl("", "1800–1899")), None),
    (work(text=TITLE_PAGE), 1801),
    (work(text=INTERP.format(1799)), 1799),
    (work(text=INTERP.format(1799) + INTERP.format(1820)), None),
    (work(text='<p><rs><interp type="date" value="1790"/></rs></p>'), None),
]


@pytest.mark.parametrize(("content", "year"), WORKS)
def test_the_year_of_a_tei_work(tmp_path, content, year):
    assert read(written(tmp_path / "a.xml", content))[0] == [year]


@pytest.mark.parametrize(("date", "year"), [('when="1848"', 1848), ('from="2015" to="2022"', None)])
def test_works_inherit_what_holds_for_their_whole_corpus(tmp_path, date, year):
    statement = (
        "<fileDesc><titleStmt><title>Werke</title><author>Ada</author></titleStmt></fileDesc>"
    )
    header = f"<teiHeader>{statement}<creation><date {date}/></creation></teiHeader>"
    own = work(bibl("", 1900), statements="<titleStmt><author>Kuno</author></titleStmt>")
    path = written(tmp_path / "a.xml", f"<teiCorpus>{header}{work()}{own}</teiCorpus>")
    found = [(d["author"], d.get("year"), d.get("title")) for d in documents(path)]
    assert found == [("Ada", year, None), ("Kuno", 1900, None)]


@pytest.mark.parametrize(
    ("path", "year", "origin"),
    [
        ("cases/misread/tei-download-date-as-year/a.xml", 1951, "sitting"),
        ("cases/misread/dates-outside-the-header/b.xml", 1799, "interp"),
        ("data/wild/eebo-A00002.xml.gz", 1625, "printed source"),
        ("data/wild/eltec-deu-level2-DEU060.xml.gz", 1897, "first edition"),
        ("data/wild/eltec-fra-FRA02001.xml.gz", 1912, "first edition"),
        ("data/wild/letter-1803-08-06.xml.gz", 1803, "letter"),
        ("data/wild/letter-V_183.xml.gz", 1808, "letter"),
        ("data/wild/textgrid-ndtw.xml.gz", 1762, "creation"),
        ("data/wild/textgrid-r134.xml.gz", 1776, "first print"),
        ("data/formats/eltec/DEU060.xml", 1897, "first edition"),
        ("data/formats/eltec/DEU083.xml", 1913, "first edition"),
        ("data/formats/eltec/DEU090.xml", 1912, "first edition"),
        ("data/formats/gerdracor/kleist-der-zerbrochene-krug.xml", 1808, "premiere"),
        ("data/formats/gerdracor/lessing-emilia-galotti.xml", 1772, "premiere"),
    ],
)
def test_real_files(path, year, origin):
    years, tally = read(shared(path))
    assert (years, list(tally.faults())) == ([year], [])
    assert origin in next(iter(tally.dated_by))


def test_the_french_novels_have_the_year_of_their_earliest_print():
    path, expected = shared("data/corpora/eltec-fra.tar.xz"), []
    with tarfile.open(path) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            source = archive.extractfile(member).read().decode().partition("</sourceDesc>")[0]
            expected.append(min(map(int, re.findall(r"<date>(1\d{3})</date>", source))))
    assert (read(path)[0], len(expected)) == (expected, 30)


@pytest.mark.parametrize(
    ("fields", "year"),
    [
        ({"date": 3714}, None),
        ({"year": "3714"}, None),
        ({"year": 9999}, None),
        ({"year": 0}, None),
        ({"date": "12.5"}, None),
        ({"year": "1.850"}, 1850),
        ({"year": 18500302}, 1850),
        ({"year": -44}, -44),
        ({"year": "n.d.", "Date": "2 March 1850"}, 1850),
    ],
)
def test_the_year_of_a_record(tmp_path, fields, year):
    years, tally = read(written(tmp_path / "a.jsonl", json.dumps({"text": "Ja"} | fields)))
    assert (years, tally.bad_years.number) == ([year], year is None)


def test_a_count_of_days_is_no_year():
    folder = shared("cases/misread/date-as-day-number")
    years, tally = read(folder / "a.txt", side=folder / "meta.xlsx")
    assert years == [None]
    assert "give no year: '3714'" in next(tally.faults())


def test_the_side_tables_date_overrules_the_files(tmp_path):
    table = written(tmp_path / "t.csv", "file,date\na.xml,1.2.1855\n")
    years, tally = read(written(tmp_path / "a.xml", work(bibl("", 1977))), side=table)
    assert (years, tally.dated_by) == ([1855], {"the field 'date' of the 'metadata' table": 1})


def test_fields_count_in_any_case(tmp_path):
    path = written(tmp_path / "a.jsonl", '{"text": "Ja", "Author": "Ada", "YEAR": 1850}')
    tally = read(path)[1]
    assert (tally.years, tally.dated_by) == ((1850, 1850), {"the field 'YEAR'": 1})
    assert source_of(documents(path)[0]) == "Ada, 1850 (a.jsonl)"


def test_odd_spaces_part_no_values():
    names = ["Anna Müller", "Anna\u00a0Müller", "\u200eAnna  Müller"]
    assert by_value([{"author": name} for name in names], "author")[1] == [0, 0, 0]
    path = shared("cases/misread/metadata-no-break-space/a.csv")
    assert len(documents(path, where={"author": "Anna Müller"})) == 2


def test_a_misspelt_skip_is_named_if_no_file_has_it(tmp_path):
    play = written(tmp_path / "a.xml", work(bibl("", 1850), text="<stage>ab</stage>"))
    novel = written(tmp_path / "b.xml", work(bibl("", 1850)))
    tally, other = (read(path, skip=["stage", "stgae"])[1] for path in (novel, play))
    tally.merge(other)
    assert list(tally.faults()) == ["'skip' names 'stgae', which no text has. Check the spelling."]


def test_the_answer_repeats_the_warnings_of_check_without_paths_or_values(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    undated = written(tmp_path / "private/a.xml", work(text='<include href="c"/>'))
    read(undated, side=written(Path("t.csv"), "file,date\na.xml,secret\n"))[1].write(Path("tally"))
    write_table(Path("types"), "counts", {"word": ["Ja"], "count": [1]})
    files = {"types": {"1": {"a": Path("types")}}, "tallies": {"1": {"a": Path("tally")}}}
    examine_words(**files, doubts=Path("doubts"), language="german")
    said = " ".join(read_stored(Path("doubts"))["warnings"])
    assert "1 date(s) give no year." in said
    assert "1 document(s) have no year." in said
    assert "a.xml, line 1: 'c' is included here" in said
    assert not re.search("private|secret", said)
