"""A document for each speaker of a play or debate, and how such documents are compared."""

import json
import re
from collections import Counter

import pytest
from as_read import documents, written
from lxml import etree
from toy import shared

from typetoken.config.sources import Reading
from typetoken.config.text import TextSettings
from typetoken.corpus.reading.reader import CorpusReader
from typetoken.files import xml

TEI = 'xmlns="http://www.tei-c.org/ns/1.0"'
PERSONS = (
    '<person xml:id="eva" sex="FEMALE" age="young"><persName>Eva</persName>'
    '<persName type="variant">Die Braut</persName><occupation>Magd</occupation></person>'
    '<person xml:id="ada"><persName>Ada</persName><sex value="2">weiblich</sex></person>'
    '<person xml:id="kuno" sex="M"><persName>Kuno</persName></person>'
    '<person xml:id="kuno2" sex="M"><persName>Kuno</persName></person>'
    '<personGrp xml:id="volk" sex="UNKNOWN"><name>Volk</name></personGrp>'
)


def play(body, persons=PERSONS):
    statement = "<titleStmt><title>Die Probe</title><author>Roth</author></titleStmt>"
    header = f"<fileDesc>{statement}</fileDesc><particDesc>{persons}</particDesc>"
    return f"<TEI {TEI}><teiHeader>{header}</teiHeader><text><body>{body}</body></text></TEI>"


def sp(who, text, label=""):
    pointer = f' who="{who}"' if who else ""
    return f"<sp{pointer}>{label and f'<speaker>{label}</speaker>'}<p>{text}</p></sp>"


def speakers(*paths, side=()):
    """Each document's metadata, with its text."""
    reader, found = CorpusReader(Reading(documents="speakers"), TextSettings(), *side), {}
    for passage in reader.passages(paths):
        found.setdefault(passage.document, []).append(passage.text)
    return [json.loads(facts) | {"text": "|".join(lines)} for facts, lines in found.items()]


def columns(found, *names):
    return [tuple(map(document.get, names)) for document in found]


@pytest.mark.parametrize("block", [7, 1 << 18])
def test_each_speaker_has_their_words_and_facts(tmp_path, monkeypatch, block):
    monkeypatch.setattr(xml, "BLOCK_BYTES", block)
    body = [
        "<head>Akt</head><stage>Wald</stage>",
        sp("#eva", "Ich <stage>leise</stage> komme.", "EVA."),
        sp("#kuno", "Wer da?"),
        sp("#kuno2", "Dein Sohn."),
        sp("#eva", f"Hört:</p>{sp('#volk', 'Hoch!')}<p>So ruft es."),
        sp("#eva #ada", "Wir beide."),
        sp("#kuno #eva", "Ja."),
        sp("#eva  #kuno", "Nein."),
    ]
    found = speakers(written(tmp_path / "a.xml", play("".join(body))))
    assert columns(found, "speaker", "sex", "speaker_type", "text") == [
        ("Eva", "FEMALE", "person", "Ich komme.|Hört:|So ruft es."),
        ("Kuno", "MALE", "person", "Wer da?"),
        ("Kuno", "MALE", "person", "Dein Sohn."),
        ("Volk", None, "group", "Hoch!"),
        ("Ada; Eva", "FEMALE", "group", "Wir beide."),
        ("Eva; Kuno", None, "group", "Ja.|Nein."),
    ]
    assert columns(found[:1], "age", "occupation") == [("young", "Magd")]
    assert set(columns(found, "author", "title", "spoken_in")) == {("Roth", "Die Probe", "a.xml")}


def test_without_who_the_label_tells(tmp_path):
    body = [
        sp("", "Eins.", "DIE BRAUT (leise)."),
        sp("", "Zwei.", "Vater:"),
        sp("#kuno", "Drei.", "VATER."),
        sp("", "Vier.", "KUNO."),  # there are two
        sp("", "Fünf."),
    ]
    found = speakers(written(tmp_path / "a.xml", play("".join(body))))
    assert columns(found, "speaker", "sex", "text") == [
        ("Eva", "FEMALE", "Eins."),
        ("Kuno", "MALE", "Zwei.|Drei."),
        ("Kuno", None, "Vier."),
        (None, None, "Fünf."),
    ]


def test_a_printed_cast_list_may_come_last(tmp_path):
    cast = (
        '<castList><castItem><role xml:id="e" gender="female" title="x">Eva Roth,</role>'
        "<roleDesc>Witwe.</roleDesc></castItem></castList>"
    )
    found = speakers(written(tmp_path / "a.xml", play(sp("#e", "Ja") + cast, "")))
    facts = columns(found, "speaker", "sex", "description", "title")
    assert facts == [("Eva Roth", "FEMALE", "Witwe", "Die Probe")]


@pytest.mark.parametrize(
    ("content", "warning", "text"),
    [
        (play("<p>Ein Roman.</p>"), "has no speeches", "Ein Roman."),
        (play("<p>Ein Roman.</p>" + sp("#eva", "Ja")), "only 17% of the text is speech", "Ja"),
        (play(sp("#otto", "Ja")), "1 speaker(s) are in no list of persons", "Ja"),
        ("Kein Stück.", "is not TEI, so it is not divided", "Kein Stück."),
    ],
)
def test_what_cannot_be_divided_is_named(tmp_path, caplog, content, warning, text):
    assert columns(speakers(written(tmp_path / "a", content)), "text") == [(text,)]
    assert warning in caplog.text


MEMBERS = (
    f'<listPerson {TEI}><person xml:id="A"><persName to="2004"><surname>Amsel</surname></persName>'
    '<persName from="2005"><surname>Fink</surname><forename>Ada</forename></persName>'
    '<sex value="F"/><birth when="1950-05-07"><placeName>Wels</placeName></birth>'
    '<affiliation role="member" ref="#NR"/><affiliation ref="#o1" to="2005-04-26"/>'
    '<affiliation ref="#o2" from="2005-04-27"/><affiliation ref="#parliamentaryGroup.K"/>'
    "</person></listPerson>"
)
PARTIES = "<listOrg {}>{}</listOrg>".format(
    TEI,
    "".join(
        f'<org xml:id="o{n}" role="politicalParty"><orgName full="yes">Partei</orgName>'
        f'<orgName full="abb">P{n}</orgName></org>'
        for n in (1, 2)
    ),
)


def sitting(day):
    header = (
        "<fileDesc><titleStmt><meeting/></titleStmt></fileDesc>"
        f'<settingDesc><setting><date when="{day}"/></setting></settingDesc>'
    )
    body = '<note>Amsel:</note><u who="#A" ana="#chair"><seg>Ruhe</seg><seg>Bitte</seg></u>'
    return f"<TEI {TEI}><teiHeader>{header}</teiHeader><text>{body}</text></TEI>"


@pytest.mark.parametrize("layout", ["one file", "lists apart", "header apart"])
def test_a_debate_has_its_speakers_as_authors_with_the_party_of_that_day(tmp_path, layout):
    sittings = [sitting("2001-01-01"), sitting("2005-04-27")]
    corpus = f"<teiCorpus {TEI}><teiHeader>{PARTIES}{MEMBERS}</teiHeader>{{}}</teiCorpus>"
    texts, side = {
        "one file": ([corpus.format("".join(sittings))], []),
        "lists apart": ([MEMBERS, *sittings], [MEMBERS, PARTIES]),
        "header apart": (sittings, [corpus.format('<include href="0.xml"/>')]),
    }[layout]
    found = speakers(
        *(written(tmp_path / f"{n}.xml", text) for n, text in enumerate(texts)),
        side=[written(tmp_path / f"list{n}.xml", text) for n, text in enumerate(side)],
    )
    assert columns(found, "author", "speaker", "year", "party") == [
        ("Amsel", "Amsel", 2001, "P1"),
        ("Ada Fink", "Ada Fink", 2005, "P2"),
    ]
    facts = columns(found, "sex", "birth", "parliamentary_group", "role", "text", "spoken_in")
    assert set(facts) == {("FEMALE", 1950, "K", "chair", "Ruhe|Bitte", None)}


def test_a_debate_whose_speeches_name_their_party():
    found = speakers(shared("cases/misread/tei-download-date-as-year/a.xml"))
    assert columns(found, "speaker", "author", "party", "year") == [("Amsel", "Amsel", "A", 1951)]


@pytest.mark.parametrize("name", ["kleist-der-zerbrochene-krug", "lessing-emilia-galotti"])
def test_a_real_plays_speakers_have_just_the_letters_that_xpath_finds(name):
    path, expected = shared(f"data/formats/gerdracor/{name}.xml"), Counter()
    unspoken = " or ".join(f"local-name() = '{tag}'" for tag in ("speaker", "stage", "note"))
    tree = etree.parse(path)
    for speech in tree.iter("{*}sp"):
        text = "".join(speech.xpath(f".//text()[not(ancestor::*[{unspoken}])]"))
        who = " ".join(sorted(speech.get("who").replace("#", "").split()))
        expected[who] += len(re.findall(r"\w", text))
    found = speakers(path)
    assert {d["speaker_id"]: len(re.findall(r"\w", d["text"])) for d in found} == expected
    sexes = {person.values()[0]: person.get("sex") for person in tree.iter("{*}person")}
    assert all(d["sex"] == sexes[d["speaker_id"]] for d in found if d["speaker_id"] in sexes)


def test_a_real_play_without_who():
    found = documents(shared("data/wild/textgrid-ndtw.xml.gz"), documents="speakers")
    assert [d["speaker"] for d in found[:4]] == ["Chloe", "Lamon", "Evander", "Alcimna"]
