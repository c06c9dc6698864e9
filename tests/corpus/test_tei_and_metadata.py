import json

import pytest
from as_read import read_passages, sentences_with_metadata
from toy import shared

from typetoken.config.sources import Reading
from typetoken.config.text import TextSettings
from typetoken.core.errors import InputError
from typetoken.corpus.tokens.punkt import SentenceSplitter, read_parameters
from typetoken.corpus.tokens.tokenise import write_shard

HEADER = (
    "<teiHeader><fileDesc><publicationStmt><p>Lizenz</p></publicationStmt></fileDesc></teiHeader>"
)


def read(path, side_table=None, **reading):
    found = read_passages(path, Reading(**reading), TextSettings(), side_table)
    return [(text, json.loads(metadata)) for text, metadata, *_ in found]


@pytest.mark.parametrize("namespace", ["", ' xmlns="http://www.tei-c.org/ns/1.0"'])
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>Der Hof<note>Randglosse</note> lag\n still.</p>", ["Der Hof lag still."]),
        ("<choice><sic>Huas</sic><corr>Haus</corr></choice>", ["Haus"]),
        ("<choice>\n<orig>Theil</orig>\n<reg>Teil</reg></choice>e", ["Teile"]),
        ("<choice><expan>und</expan><abbr>u.</abbr></choice>", ["und"]),
        ('Mor<lb break="no"/>gen Mor-\n <lb break="no"/>gen', ["Morgen Morgen"]),
        ("Mor-<lb/>gen am<lb/>See", ["Morgen am See"]),
        ("Obst-<lb/>und Nord-<lb/>\nAmerika", ["Obst- und Nord-Amerika"]),
        (
            'Mor¬<lb/>\n<fw type="catch">gen</fw><lb/><pb n="2"/>\n<fw>Titel</fw><lb/>gen',
            ["Morgen"],
        ),
        ("<hi>A</hi>bend <!-- x -->ro<pb/>t", ["Abend rot"]),
        ("<lg><l>Tag</l><l>Nacht</l></lg>", ["Tag Nacht"]),
        ("<head>Eins</head><sp><speaker>Eve</speaker><p>Ja</p></sp>", ["Eins", "Ja"]),
        ("<subst><del>alt</del><add>neu</add></subst> Waſſer", ["neu Waſſer"]),
    ],
)
def test_running_text_only(tmp_path, namespace, body, expected):
    (tmp_path / "a.xml").write_text(
        f"<TEI{namespace}>{HEADER}<text><body>{body}</body></text></TEI>", "utf-8"
    )
    assert [text for text, *_ in read(tmp_path / "a.xml")] == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "windows-1252"])
def test_a_dta_header_in_a_corpus_of_two(tmp_path, encoding):
    header = (
        "<teiHeader><fileDesc><titleStmt><title>Märchen</title><author>"
        "<persName><surname>Grimm</surname>"
        "<forename>Jacob</forename>"
        "</persName></author></titleStmt><publicationStmt>"
        '<date type="publication">2019</date></publicationStmt>'
        "<sourceDesc><biblFull><publicationStmt>"
        '<date type="publication">{}</date></publicationStmt>'
        "</biblFull></sourceDesc></fileDesc></teiHeader>"
    )
    works = "".join(f"<TEI>{header.format(year)}<text>Bär</text></TEI>" for year in (1812, 1815))
    text = f'<?xml version="1.0" encoding="{encoding}"?><teiCorpus>{HEADER}{works}</teiCorpus>'
    (tmp_path / "a.xml").write_text(text, encoding)
    metadata = {"title": "Märchen", "author": "Jacob Grimm", "year": 1815, "file": "a.xml"}
    assert read(tmp_path / "a.xml", where={"year": {"min": 1813}}) == [("Bär", metadata)]


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ({"author": "*Lessing"}, ["Emilia Galotti"]),
        (
            {"author": ["janitschek, maria", "*kleist*"]},
            ["Die Amazonenschlacht", "Der zerbrochne Krug"],
        ),
        ({"year": 1897}, ["Die Amazonenschlacht"]),
        ({"year": {"max": 1820}}, ["Der zerbrochne Krug", "Emilia Galotti"]),
        ({"year": {"max": 1820}, "genre": "Tragedy"}, ["Emilia Galotti"]),
    ],
)
def test_filtering_published_tei(where, expected):
    files = sorted(shared("data/formats").glob("*/*.xml"))
    assert [
        found[0][1]["title"] for file in files if (found := read(file, where=where))
    ] == expected


@pytest.mark.parametrize("case", ["external", "bomb", "deep", "unclosed"])
def test_hostile_or_broken_xml_is_refused(tmp_path, case):
    (tmp_path / "secret").write_text("Geheim")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    definitions, body = {
        "external": (f'<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">', "&x;"),
        "bomb": (f'<!ENTITY e0 "ha">{laughs}', "&e9;"),
        "deep": ("", "<hi>" * 300 + "</hi>" * 300),
        "unclosed": ("", "<p>"),
    }[case]
    (tmp_path / "a.xml").write_text(f"<!DOCTYPE TEI [{definitions}]><TEI><text>{body}</text></TEI>")
    with pytest.raises(InputError, match=r"a.xml, line \d+: broken XML"):
        read(tmp_path / "a.xml")


def test_metadata_from_records_stays_with_each_sentence(tmp_path, punkt, caplog):
    records = [
        {"text": "Eins. Zwei.", "year": "1772-03-13"},
        {"text": "Ohne."},
        {"text": "Drei.", "year": 1900},
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    passages = read_passages(
        tmp_path / "a.jsonl", Reading(where={"year": {"min": 1700}}), TextSettings()
    )
    write_shard(
        passages, SentenceSplitter(read_parameters(punkt, "german")), tmp_path / "s", tmp_path / "c"
    )
    found = [(text, metadata["year"]) for text, metadata in sentences_with_metadata(tmp_path / "s")]
    assert found == [("Eins.", "1772-03-13"), ("Zwei.", "1772-03-13"), ("Drei.", 1900)]
    assert read(tmp_path / "a.jsonl", where={"jahr": 1}) == []
    assert "has no 'jahr', only: file, year" in caplog.text


@pytest.mark.parametrize("key", ["Bücher/Bär.txt", "Bär"])
def test_metadata_from_a_side_table(tmp_path, key):
    (tmp_path / "Bär.txt").write_text("Text")
    table = f"Meine Bücher\nFile;Author;Year\n{key};Böll, H.;1953\nanderes.txt;X;1\n"
    (tmp_path / "side.csv").write_text(table, "cp1252")
    metadata = {"file": "Bär.txt", "author": "Böll, H.", "year": "1953"}
    assert read(tmp_path / "Bär.txt", tmp_path / "side.csv", where={"year": 1953}) == [
        ("Text", metadata)
    ]
    (tmp_path / "side.csv").write_text(table + "anderes.txt;Y;2\n", "cp1252")
    with pytest.raises(InputError, match="line 5: the file is missing or repeated"):
        read(tmp_path / "Bär.txt", tmp_path / "side.csv")
