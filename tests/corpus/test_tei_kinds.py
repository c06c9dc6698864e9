"""TEI as editions write it: word tags, apparatus, letters, casts, and files of any size."""

import gzip
import re

import pytest
from as_read import documents, passages, texts, written
from hypothesis import given
from hypothesis import strategies as st
from toy import shared

from typetoken.config.sources import Reading
from typetoken.config.text import TextSettings
from typetoken.core.errors import InputError
from typetoken.corpus.reading.reader import read_portion, split
from typetoken.files import xml
from typetoken.files.inputs import InputFile


def tei(body, header=""):
    return f"<TEI><teiHeader>{header}</teiHeader><text><body>{body}</body></text></TEI>"


def tokens(text, between=""):
    return between.join(f"<w>{t}</w>" if t[-1].isalnum() else f"<pc>{t}</pc>" for t in text.split())


@pytest.fixture
def file(tmp_path):
    return lambda body, header="": written(tmp_path / "a.xml", tei(body, header))


BODIES = [
    (tokens("» Ja , so ! « sagte er ( leise ) ."), ["»Ja, so!« sagte er (leise)."]),
    (tokens('„ Ja “ , " so " geht \'s', "\n  "), ['„Ja“, "so" geht\'s']),
    (f"<s>{tokens('» Ja .')}</s><s>{tokens('Nein . «')}</s>", ["»Ja.", "Nein.«"]),
    ('<w>wir</w><w join="left">s</w><w join="right">a</w> <w>b</w>', ["wirs ab"]),
    ("<w>Mor-\n<lb/>\ngen</w><w><hi>R</hi>ot</w><w><w>zu</w><w>m</w></w>", ["Morgen Rot zum"]),
    ("<choice><orig><w>Theil</w></orig><reg><w>Teil</w></reg></choice><w>da</w>", ["Teil da"]),
    ("Die <w>Häuser</w>, die <w>da</w> stehen.", ["Die Häuser, die da stehen."]),
    ("<app><rdg>Hund</rdg><lem>Kater</lem></app> <app><lem/><rdg>x</rdg></app>", ["Kater"]),
    ("<app><rdgGrp><rdg>Hund</rdg></rdgGrp><note>n</note></app>", ["Hund"]),
    ('Kater<app from="#a"><rdg>y</rdg></app><listApp><app><lem>x</lem></app></listApp>', ["Kater"]),
    ("<persName><forename>Eva</forename><surname>Roth</surname></persName>s", ["Eva Roths"]),
    ("<placeName>Jena</placeName><date>Mai</date><addrLine>Am Tor</addrLine>", ["Jena Mai Am Tor"]),
    ("Ende.<note>n</note>Anfang erhal<note>n</note>ten", ["Ende. Anfang erhalten"]),
    ('Zei<lb rendition="#hyphen"/>chen Con<g ref="char:EOLhyphen">|</g>sul', ["Zeichen Consul"]),
    ("Baͤ-<lb/>ren U=<lb/>fer Nord=<lb/>See", ["Baͤren Ufer Nord-See"]),
    ('a <gap extent="2 letters"/>nd b<gap unit="word"/>c gar<gap/>en', ["a […] b c […]"]),
    ('<div1 type="Title-Page">x</div1><div type="table_of_contents">y</div>Ja', ["Ja"]),
    ('<div type="commentary">Auslegung</div>', ["Auslegung"]),
]  # fmt: skip


@pytest.mark.parametrize("block", [7, 1 << 18])
@pytest.mark.parametrize(("body", "expected"), BODIES)
def test_text_as_it_would_be_printed(file, monkeypatch, block, body, expected):
    monkeypatch.setattr(xml, "BLOCK_BYTES", block)
    assert texts(file(f"<p>{body}</p>")) == expected


_NESTED = st.recursive(
    st.sampled_from(["Ja ", "so", " ", "<lb/>", "<w>da</w>", "<!--c-->", "&amp;"]),
    lambda inner: st.builds(
        lambda name, parts: f"<{name}>{''.join(parts)}</{name}>",
        st.sampled_from(["p", "hi", "note", "choice", "s", "div", "l", "name"]),
        st.lists(inner, max_size=5),
    ),
    max_leaves=30,
)


@given(body=st.lists(_NESTED, max_size=5).map("".join), block=st.integers(4, 40))
def test_streaming_changes_nothing(tmp_path_factory, body, block):
    path = written(
        tmp_path_factory.mktemp("tei") / "a.xml", f"<teiCorpus>{tei(body) * 2}</teiCorpus>"
    )
    whole = passages(path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(xml, "BLOCK_BYTES", block)
        assert passages(path) == whole


def test_what_lies_behind_is_forgotten(tmp_path, monkeypatch):
    monkeypatch.setattr(xml, "BLOCK_BYTES", 100)
    path = written(tmp_path / "a.xml", f"<a><b>{'<c><d/></c>' * 500}</b>{'<c/>' * 500}</a>")
    with path.open("rb") as stream:
        tree = xml.GrowingTree(InputFile(path), stream, ["a"])
        sizes = [len(list(tree.root.iter())) for _ in tree.contents(tree.root)]
    assert (len(sizes), max(sizes) < 60) == (501, True)


@pytest.mark.parametrize("block", [64, 1 << 18])
def test_a_file_cut_short_is_refused(tmp_path, monkeypatch, block):
    monkeypatch.setattr(xml, "BLOCK_BYTES", block)
    monkeypatch.setattr("typetoken.corpus.formats.tei.LOOKAHEAD_CHARACTERS", 10)
    content = tei("".join(f"<p>Satz {n}</p>" for n in range(5000))).encode()
    with pytest.raises(InputError, match="broken XML"):
        texts(written(tmp_path / "a.xml", content[:-3]))
    with pytest.raises(InputError, match="cut short"):
        texts(written(tmp_path / "a.xml.gz", gzip.compress(content)[:-9]))


PLAY = (
    "<castList><castItem><role>Eva Roth,</role><roleDesc>Witwe.</roleDesc></castItem>"
    "<castItem>Kuno, ihr Sohn.</castItem><castItem>Ein Bote.</castItem></castList>"
    "<head>Akt</head><sp><speaker>KUNO und ADA.</speaker><p>Ada, der Wirt<stage>leise</stage>"
    "kommt.</p></sp><sp><speaker>WIRT.</speaker>"
    '<p><w lemma="Waſſer" pos="NN">Waſſers</w><pc pos="$.">!</pc></p></sp>'
)


def test_names_and_tags_also_through_portions(file, tmp_path):
    found = passages(file(PLAY), wrapped=True, text={"dehyphenate": True})
    assert [list(passage.names) for passage in found] == [["Eva Roth", "Kuno", "Ada"], *[[]] * 4]
    assert (found[-1].text, found[-1].tags) == ("Waſſers!", [("Waſſers", "Waſſer", "NN")])
    split(file(PLAY), [], tmp_path / "portions", Reading(), TextSettings())
    assert list(read_portion(tmp_path / "portions", 0)) == found


def test_skipped_elements(file):
    assert texts(file(PLAY), skip=["stage", "<head>"]) == ["Ada, der Wirt kommt.", "Waſſers!"]
    assert texts(file("<p><l>a</l><l>b<foreign>c</foreign></l></p>"), skip="foreign") == ["a b"]


def test_a_letter(file):
    header = (
        "<fileDesc><sourceDesc><bibl><author>Edit Or</author><date>1987</date></bibl></sourceDesc>"
        '</fileDesc><correspDesc><correspAction type="sent"><persName>Ada</persName>'
        '<placeName>Jena</placeName>{}</correspAction><correspAction type="received">'
        '<persName>Kuno</persName><date when="1803"/></correspAction></correspDesc>'
    )
    body = '<p>Gruß</p><div type="comment">Überlieferung</div>'
    facts = {"author": "Ada", "recipient": "Kuno", "place": "Jena", "file": "a.xml"}
    assert documents(file(body, header.format(""))) == [facts]
    dated = file(body, header.format('<date when="1802-12-30"/>'))
    assert documents(dated) == [facts | {"year": 1802, "date": "1802-12-30"}]
    assert texts(dated) == ["Gruß"]


@pytest.mark.parametrize(
    ("created", "note", "year"),
    [
        ('notBefore="1750" notAfter="1830"', "", None),
        ('notBefore="1750" notAfter="1830"', "Erstdruck: Berlin 1776.", 1776),
        ('notBefore="1774" notAfter="1775"', "Erstdruck: Berlin 1776.", 1775),
    ],
)
def test_a_life_span_is_no_date(file, created, note, year):
    header = (
        f"<fileDesc><notesStmt><note>{note}</note></notesStmt><sourceDesc><date>1970</date>"
        f"</sourceDesc></fileDesc><creation><date {created}/></creation>"
    )
    assert documents(file("Ja", header))[0].get("year") == year


@pytest.mark.parametrize(
    "doctype", ['SYSTEM "own.dtd"', 'PUBLIC "-//TEI//DTD" "own.dtd" [<!ENTITY x "y">]']
)
def test_standard_entities_stand_in_for_a_dtd(tmp_path, monkeypatch, doctype):
    monkeypatch.chdir(tmp_path)
    written(tmp_path / "own.dtd", '<!ENTITY uuml "geladen"><!ENTITY tier "Kater">')
    path = written(tmp_path / "a.xml", f"<!DOCTYPE TEI {doctype}>{tei('T&uuml;r &lt; &oelig;')}")
    assert texts(path) == ["Tür < œ"]
    with pytest.raises(InputError, match=re.escape("'tier' not defined")):
        texts(written(path, f"<!DOCTYPE TEI {doctype}>{tei('&tier;')}"))


def test_a_transcript_counts_unless_a_reading_text_follows(tmp_path):
    pages = "<sourceDoc><surface><line>Der Ka-</line><line>ter</line></surface></sourceDoc>"
    assert texts(written(tmp_path / "a.xml", f"<TEI>{pages}</TEI>")) == ["Der Kater"]
    assert texts(written(tmp_path / "a.xml", f"<TEI>{pages}<text>Ja</text></TEI>")) == ["Ja"]


def test_works_inside_a_work(tmp_path):
    path = written(tmp_path / "a.xml", f"<TEI><teiHeader/>{tei('Ja')}{tei('So')}</TEI>")
    assert texts(path) == ["Ja", "So"]


MEETINGS = [
    ('Haus<pb break="yes"/>und<cb break="yes"/>Hof', ["Haus und Hof"]),
    ("Ende.<pb/>Anfang am<cb/>See", ["Ende. Anfang am See"]),
    ("ja<pause/>nein<vocal><desc>lacht</desc></vocal>so<kinesic>nickt</kinesic>", ["ja nein so"]),
    ('ja<milestone unit="section"/>so Ka<milestone unit="page"/>ter', ["ja so Kater"]),
    ('Ka<milestone unit="section" break="no"/>ter', ["Kater"]),
    ("<seg>der</seg><seg>Kater</seg> <seg>S</seg>onne", ["der Kater Sonne"]),
    ('<seg type="syll">Ka</seg><seg type="syll">ter</seg>', ["Kater"]),
    ("<w><seg>Ka</seg><seg>ter</seg></w>", ["Kater"]),
    ("der <restore><del>alte</del></restore> <del>graue</del> Kater", ["der alte Kater"]),
    ("der <del>ganz <restore>alte</restore></del> Kater", ["der alte Kater"]),
    ("<restore><subst><del>alt</del><add>neu</add></subst></restore>e", ["alte"]),
    ('Ja <delSpan spanTo="#e"/>weg <hi>fort<anchor xml:id="e"/></hi> so', ["Ja so"]),
    ('Ja<delSpan spanTo="#e"/>x</p><p>y</p><p>z<anchor xml:id="e"/>So', ["Ja", "So"]),
    ('Ja<delSpan to="e"/>x</p><p id="e">y</p><p>So', ["Ja", "So"]),
    ('Haus<ref target="#n">1</ref> und Hof.<ref>a</ref>Da <ref>[2]</ref>', ["Haus und Hof. Da"]),
    ("Kapitel <ref>3</ref> im <ref>Anhang</ref>", ["Kapitel 3 im Anhang"]),
    ("<choice><expan/><abbr>Sept</abbr></choice> <choice><sic>x</sic><corr/></choice>", ["Sept"]),
    ("<l>Frei¬</l> <l>heit, Herr-</l><l>Gott</l>", ["Freiheit, Herr- Gott"]),
    ("dit-elle, dit-<lb/>elle, Mor-<lb/>gen", ["dit-elle, dit-elle, Morgen"]),
    ('Frei<pc force="weak">-</pc><lb/>heit, Nord<pc>-</pc>See', ["Freiheit, Nord-See"]),
]


@pytest.mark.parametrize("block", [7, 1 << 18])
@pytest.mark.parametrize(("body", "expected"), MEETINGS)
def test_breaks_revisions_and_signs_of_notes(file, monkeypatch, block, body, expected):
    monkeypatch.setattr(xml, "BLOCK_BYTES", block)
    assert texts(file(f"<p>{body}</p>")) == expected


def test_a_deletion_without_an_end_loses_nothing(file, caplog):
    assert texts(file('<p>Ja <delSpan spanTo="#e"/>so</p><p>da</p>')) == ["Ja so", "da"]
    assert "a delSpan ends at 'e'" in caplog.text


@pytest.mark.parametrize(
    ("speech", "expected"),
    [
        ("<sp><p>Er</p><stage>x</stage><pb/><p>geht.</p><p>So</p></sp>", "Er geht.|So"),
        ("<sp><lg><l>Er hob</l></lg><stage>x</stage><lg><l>Sie</l></lg></sp>", "Er hob Sie"),
        ("<sp><p>Er hob</p><stage>x</stage></sp><sp><p>die Hand</p></sp>", "Er hob|die Hand"),
        ("<sp><l>Lala</l><p>So</p><l>Lili</l></sp>", "Lala|So|Lili"),
        ("<u><seg>Punkt</seg><seg>Das</seg><vocal/><seg>Haus</seg></u>", "Punkt|Das Haus"),
        ("<u><seg>wir</seg> <seg>hier</seg></u><u>am <seg>See</seg></u>", "wir hier|am See"),
    ],
)  # fmt: skip
def test_a_sentence_runs_on_across_what_is_left_out_of_a_speech(file, speech, expected):
    assert texts(file(speech), skip=["stage"]) == expected.split("|")


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("tei-empty-expansion/a.xml", "Am 3. Septbr kam der Bote an."),
        (
            "stage-direction-cuts-sentence/a.xml",
            "Er hob die Laterne ganz langsam bis an das Fenster.",
        ),
        ("hyphens-in-ocr-markup/c.xml", "Die Stadt schützt die Freiheit ihrer Bürger seit langem."),
        ("hyphens-in-ocr-markup/d.xml", "Die Stadt schützt die Freiheit ihrer Bürger seit langem."),
    ],
)  # fmt: skip
def test_files_that_were_misread(path, expected):
    assert texts(shared(f"cases/misread/{path}"), skip=["stage"]) == [expected]


@pytest.mark.parametrize(
    ("name", "start", "end", "absent"),
    [
        ("eebo-A00002", "TO THE RIGHT HONOVRABLE", "FINIS.", "∣"),
        ("eltec-deu-level2-DEU060", "1 Also das war", "auf seine Stirn.", "Erstdruck"),
        ("eltec-fra-FRA02001", "LE BANQUET Dans", "Jehan Gilbert...", "gallica"),
        ("letter-1803-08-06", "L. 6 Aug. Ungewiß", "ergebensten Diener Sp.", "Kotzebue"),
        ("letter-V_183", "Was werden Sie", "unglaublich vor.", "Erläuterungen"),
        ("textgrid-ndtw", "Salomon Gessner", "Freuden-Fest feyern.", "CHLOE."),
        ("textgrid-r134", "Friedrich Maximilian", "Schön! Herrlich!", "seine Gemahlin."),
    ],
)
def test_real_editions_from_first_word_to_last(name, start, end, absent):
    text = " ".join(texts(shared(f"data/wild/{name}.xml.gz")))
    assert (text[: len(start)], text[-len(end) :], absent in text) == (start, end, False)
