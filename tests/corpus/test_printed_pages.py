"""OCR, PDF and text from print: whole words, whole sentences, and no page furniture."""

import os
import tarfile
from pathlib import Path

import formats
import pytest
from as_read import documents, texts, words, written

from typetoken.config.sources import CorpusSource
from typetoken.core.errors import InputError
from typetoken.plan.corpus import CorpusPlan
from typetoken.sources.local import find_texts
from typetoken.sources.locate import Locator

FIRST = ["Die alte Stadt am Fluss verteidigte ihre Frei-", "heit viele Jahre lang gegen den Bi-"]
SECOND = ["schof und seine Leute."]
SENTENCE = (
    "Die alte Stadt am Fluss verteidigte ihre Freiheit viele Jahre lang gegen den Bischof und "
    "seine Leute."
)


def alto_block(lines, attributes=""):
    def line(text):
        strings = "<SP/>".join(f'<String CONTENT="{word}"/>' for word in text.rstrip("-").split())
        hyphen = '<HYP CONTENT="-"/>' if text.endswith("-") else ""
        return f"<TextLine>{strings}{hyphen}</TextLine>"

    return f"<TextBlock {attributes}>{''.join(map(line, lines))}</TextBlock>"


def alto(*pages, head=""):
    margin = f"<TopMargin>{alto_block(['Kolumnentitel'])}</TopMargin>"
    bodies = (page if isinstance(page, str) else alto_block(page) for page in pages)
    layout = "".join(f"<Page>{margin}<PrintSpace>{body}</PrintSpace></Page>" for body in bodies)
    return (
        '<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description><processingDateTime>'
        f"2019-01-01</processingDateTime></Description>{head}<Layout>{layout}</Layout></alto>"
    )


def equivalent(text, index=""):
    return f"<TextEquiv {index}><Unicode>{text}</Unicode></TextEquiv>"


def region(lines, attributes=""):
    inner = "".join(f"<TextLine>{equivalent(line)}</TextLine>" for line in lines)
    return f"<TextRegion {attributes}>{inner}{equivalent(' '.join(lines))}</TextRegion>"


def page_xml(*regions):
    body = "".join(part if isinstance(part, str) else region(part) for part in regions)
    return f"<PcGts><Metadata><Created>2017-06-01</Created></Metadata><Page>{body}</Page></PcGts>"


def hocr(*pages):
    def line(text):
        inner = "".join(f"<span class='ocrx_word'>{word}</span>" for word in text.split())
        return f"<span class='ocr_line'>{inner}</span>"

    number = "<div class='ocr_pageno'><span class='ocr_line'>S. 7</span></div>"
    paragraphs = (f"<p class='ocr_par'>{''.join(map(line, page))}</p>" for page in pages)
    body = "".join(f"<div class='ocr_page'>{paragraph}{number}</div>" for paragraph in paragraphs)
    return f"<!DOCTYPE html><html><head><title>OCR</title></head><body>{body}</body></html>"


PRINTED = {
    "alto.xml": alto(FIRST, SECOND),
    "page.xml": page_xml(FIRST, SECOND),
    "a.hocr": hocr(FIRST, SECOND),
    "hocr.html": hocr(FIRST, SECOND),
    "a.pdf": formats.pdf([*FIRST, "12"], ["- 13 -", *SECOND]),
    "download": formats.pdf(FIRST, SECOND),
    "a.html": f"<p>{'<br>'.join(FIRST)}\n  {SECOND[0]}</p>",
    "a.md": "\n".join(FIRST + SECOND),
    "a.txt": "\n".join([*FIRST, "", "12", "", "\fERSTES BUCH", "", *SECOND]),
}


@pytest.mark.parametrize("name", PRINTED)
def test_broken_words_are_joined_unless_the_config_says_no(tmp_path, name):
    path = written(tmp_path / name, PRINTED[name])
    assert texts(path) == [SENTENCE]
    assert documents(path) == [{"file": name}]  # no year of scanning, and no typist
    assert {"Frei", "heit", "Bi", "schof"} <= set(words(path, text={"dehyphenate": False}))


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("a well-known and well-\nknown man", "a well-known and well-known man"),
        ("dit-il, fit-il, cria-\nil", "dit-il, fit-il, cria-il"),
        ("self-made self-help self-\nrule", "self-made self-help self-rule"),
        ("vor-Ort vorher vorn vor-\nnehm", "vor-Ort vorher vorn vornehm"),
        ("dennoch den-\nnoch", "dennoch dennoch"),
        ("Obst-\nund Wein", "Obst- und Wein"),
        ("materi-\nals.", "materials."),
        ("FREI-\nHEIT", "FREIHEIT"),
        ("Frei⸗\nheit Nord⸗\nAmerika", "Freiheit Nord-Amerika"),
        ("Frei-\n\n- 12 -\n\nheit", "Freiheit"),
        ("Covid-\n19", "Covid-|19"),
        ("Aber ich-\n\n12\n\nNein.", "Aber ich-|12|Nein."),
    ],
)
def test_what_a_hyphen_at_a_lines_end_is(tmp_path, lines, expected):
    assert "|".join(texts(written(tmp_path / "a.txt", lines))) == expected


def test_where_each_line_is_a_paragraph_a_hyphen_is_a_dash(tmp_path):
    lines = ["Ich bin der Gärtner."] * 200 + ["Ich will-", "leise.", "Du Gärt-", "ner!"]
    found = texts(written(tmp_path / "a.txt", "\n".join(lines)))
    assert found[200:] == ["Ich will-", "leise.", "Du Gärtner!"]


def test_a_text_that_breaks_no_words_keeps_its_hyphens(tmp_path):
    lines = ["All is well in the house, and in the garden too, and"] * 200 + ["well-", "defined."]
    assert texts(written(tmp_path / "a.txt", "\n".join(lines)))[0].endswith(" well-defined.")


def test_a_long_text_is_mended_in_stretches_that_cut_no_word(tmp_path, monkeypatch):
    monkeypatch.setattr("typetoken.corpus.reading.paragraphs.PARAGRAPH_CHARACTERS", 100)
    path = written(tmp_path / "a.txt", "\n".join((FIRST + SECOND) * 20))
    assert texts(path, wrapped=False) == [SENTENCE] * 20


def test_running_heads_go_but_headings_stay(tmp_path):
    bodies = [f"Hier steht nun der Text, der zur Seite {name} gehört." for name in "ABCDEFGH"]
    heads = [f"Die Reise {n + 11}" if n % 2 else f"{n + 11} Ada Muster" for n in range(8)]
    pages = [
        [head, body, "Digitized by a library"] for head, body in zip(heads, bodies, strict=True)
    ]
    assert texts(written(tmp_path / "a.pdf", formats.pdf(*pages))) == bodies
    assert texts(written(tmp_path / "a.pdf", formats.pdf(*[bodies[:1]] * 3))) == bodies[:1] * 3
    chapters = [[f"Kapitel {n}", bodies[n]] for n in (1, 3, 6)]
    path = written(tmp_path / "a.pdf", formats.pdf(*chapters))
    assert texts(path) == [line for chapter in chapters for line in chapter]


def test_a_sentence_goes_on_over_a_page_but_a_heading_ends(tmp_path):
    pages = [
        ["Erstes Buch", "Die alte Stadt am Fluss verteidigte lange ihre"],
        ["Freiheit gegen den Bischof und seine Leute."],
    ]
    assert texts(written(tmp_path / "a.pdf", formats.pdf(*pages))) == [
        "Erstes Buch",
        f"{pages[0][1]} {pages[1][0]}",
    ]


def test_a_scan_without_text(tmp_path, caplog):
    stamped = [["A cover sheet of the library."], *[["Digitized by a library"]] * 4]
    for pages in ([[], []], stamped):
        with pytest.raises(InputError, match=r"a\.pdf is a scan without text"):
            texts(written(tmp_path / "a.pdf", formats.pdf(*pages, pictures=True)))
    with pytest.raises(InputError, match=r"a\.tif is a scan"):
        texts(written(tmp_path / "a.tif", b"II*\0"))
    path = written(tmp_path / "a.pdf", formats.pdf(FIRST, [], SECOND, pictures=True))
    assert texts(path) == [SENTENCE]
    assert "1 of 3 pages are pictures without text" in caplog.text


def test_a_pdf_whose_letters_have_no_names(tmp_path):
    with pytest.raises(InputError, match="fonts do not name their letters"):
        texts(written(tmp_path / "a.pdf", formats.pdf([r"\1\4\5\6\7 \20\21\22 \23\24"])))


def test_alto_gives_a_broken_word_whole_also_across_files(tmp_path):
    def part(number, text):
        return f'<String CONTENT="{text}" SUBS_TYPE="HypPart{number}" SUBS_CONTENT="Zucker"/>'

    first = f'<TextLine><String CONTENT="Mit"/>{part(1, "Zuk")}<HYP CONTENT="-"/></TextLine>'
    second = f'<TextLine>{part(2, "ker")}<String CONTENT="bestreut"/></TextLine>'
    for lines, expected in (
        (first + second, "Mit Zucker bestreut"), (first, "Mit Zucker"), (second, "bestreut"),
    ):  # fmt: skip
        path = written(tmp_path / "a.xml", alto(f"<TextBlock>{lines}</TextBlock>"))
        assert texts(path) == [expected]


def test_altos_reading_order_and_tags(tmp_path):
    head = (
        '<Tags><OtherTag ID="t" LABEL="RunningTitleZone"/></Tags><ReadingOrder><OrderedGroup>'
        '<ElementRef REF="b"/><ElementRef REF="a"/></OrderedGroup></ReadingOrder>'
    )
    blocks = {'TAGREFS="t"': "Kopf", 'ID="a"': "Zwei.", 'ID="b"': "Eins."}
    body = "".join(alto_block([text], attributes) for attributes, text in blocks.items())
    assert texts(written(tmp_path / "a.xml", alto(body, head=head))) == ["Eins.", "Zwei."]


def test_pages_order_apparatus_and_levels_of_text(tmp_path):
    readings = equivalent("Drai.", 'index="2"') + equivalent("Drei.", 'index="1"')
    content = page_xml(
        '<ReadingOrder><OrderedGroup><RegionRefIndexed index="10" regionRef="c"/>'
        '<RegionRefIndexed index="2" regionRef="b"/><RegionRefIndexed index="1" regionRef="a"/>'
        "</OrderedGroup></ReadingOrder>",
        f'<TextRegion id="c"><TextLine>{readings}</TextLine></TextRegion>',
        f"<TextRegion><TextLine><Word>{equivalent('Vier.')}</Word></TextLine></TextRegion>",
        f"<TextRegion>{equivalent('Fünf.')}</TextRegion>",
        region(["wei."], 'id="b"'),
        region(["Z"], 'id="a" type="drop-capital"'),
        region(["Kopf"], 'type="header"'),
        region(["Rand"], 'type="paragraph" custom="structure {type:marginalia;}"'),
    )
    assert texts(written(tmp_path / "a.xml", content)) == ["Zwei.", "Drei.", "Vier.", "Fünf."]


def test_tesseracts_headings_and_letters_are_text(tmp_path):
    word = "<span class='ocrx_word'>\n <span>J</span>\n <span>a</span>\n</span>"
    content = f"<html><div class='ocr_page'><span class='ocr_header'>{word}</span></div></html>"
    assert texts(written(tmp_path / "a.hocr", content)) == ["Ja"]


METS = """<mets:mets xmlns:mets="http://www.loc.gov/METS/" xmlns:xlink="http://www.w3.org/1999/xlink">
<mets:metsHdr CREATEDATE="2019-08-09T07:25:35"/>
<mets:dmdSec ID="chapter"><mods><titleInfo><title>Kapitel</title></titleInfo></mods></mets:dmdSec>
<mets:dmdSec ID="book"><mods>
 <relatedItem><originInfo><dateIssued>1790</dateIssued></originInfo></relatedItem>
 <titleInfo><title>Die Stadt</title></titleInfo>
 <name><role><roleTerm>aut</roleTerm></role><namePart>Muster</namePart><namePart>Ada</namePart></name>
 <name type="personal"><role><roleTerm>prt</roleTerm></role><namePart>Drucker</namePart></name>
 <originInfo><edition>[Electronic ed.]</edition><dateIssued>2011</dateIssued></originInfo>
 <originInfo><dateIssued>1824</dateIssued></originInfo>
</mods></mets:dmdSec>
<mets:fileSec>
 <mets:fileGrp USE="FULLTEXT">
  <mets:file ID="t2"><mets:FLocat xlink:href="https://library.invalid/ocr/a.xml"/></mets:file>
  <mets:file ID="t1"><mets:FLocat xlink:href="file://./alto/b.xml"/></mets:file>
 </mets:fileGrp>
 <mets:fileGrp USE="DRAFT"><mets:file ID="d1"><mets:FLocat xlink:href="c.xml"/></mets:file></mets:fileGrp>
 <mets:fileGrp USE="MAX"><mets:file ID="i1"><mets:FLocat xlink:href="1.jp2"/></mets:file></mets:fileGrp>
</mets:fileSec>
<mets:structMap TYPE="LOGICAL"><mets:div DMDID="book"><mets:div DMDID="chapter"/></mets:div></mets:structMap>
<mets:structMap TYPE="PHYSICAL"><mets:div>
 <mets:div ORDER="10"><mets:fptr FILEID="t2"/></mets:div>
 <mets:div ORDER="9"><mets:fptr FILEID="i1"/><mets:fptr FILEID="t1"/><mets:fptr FILEID="d1"/></mets:div>
</mets:div></mets:structMap></mets:mets>"""  # noqa: E501
VOLUME = {
    "book/1.jp2": "\0\0\0\x0cjP",
    "book/alto/a.xml": alto(SECOND),
    "book/alto/b.xml": alto(FIRST),
    "book/c.xml": page_xml(["Entwurf."]),
    "book/volume.xml": METS,
    "loose.jpg": b"\xff\xd8\xff",
    "loose.xml": alto(["Lose."]),
}
FACTS = {"title": "Die Stadt", "author": "Muster, Ada", "year": 1824}


@pytest.fixture
def folder(tmp_path):
    for name, content in VOLUME.items():
        written(tmp_path / "texts" / name, content)
    return tmp_path / "texts"


def test_a_mets_file_stands_for_its_pages(folder, caplog):
    found, left_out = ([Path(p).name for p in paths] for paths in find_texts(str(folder), ""))
    assert (found, left_out) == (["volume.xml", "loose.xml"], ["1.jp2", "c.xml", "loose.jpg"])
    assert texts(mets := folder / "book/volume.xml") == [SENTENCE]
    assert documents(mets)[0].items() >= FACTS.items()
    assert not caplog.text
    (folder / "book/alto/a.xml").unlink()
    assert "Freiheit" in words(mets)
    assert "1 of its 2 pages are missing" in caplog.text
    with pytest.raises(InputError, match="no page with text that it lists"):
        texts(written(folder / "mets.xml", METS))


@pytest.mark.parametrize(
    "dates",
    ["", '<dateIssued point="start">1790</dateIssued><dateIssued point="end">1900</dateIssued>'],
)
def test_neither_its_scans_nor_its_series_date_a_volume(folder, dates):
    mets = written(folder / "book/volume.xml", METS.replace("<dateIssued>1824</dateIssued>", dates))
    assert "year" not in documents(mets)[0]


def test_a_mets_file_reaches_nothing_above_its_folder(folder):
    mets = METS.replace("file://./alto/b.xml", "../loose.xml")
    assert "Lose" not in words(written(folder / "book/volume.xml", mets))


@pytest.mark.parametrize("kind", ["zip", "tar.gz"])
def test_a_volume_in_an_archive(folder, kind):
    path = folder.with_suffix(f".{kind}")
    if kind == "zip":
        formats.archive(path, VOLUME)
    else:
        with tarfile.open(path, "w:gz") as archive:
            archive.add(folder, "texts")
    assert texts(path) == ["Lose.", SENTENCE]
    assert documents(path)[1].items() >= FACTS.items()
    assert texts(path, format="alto") == ["Lose.", SENTENCE]
    with pytest.raises(InputError, match=r"1\.jp2\) is a scan"):
        texts(path, member="*.jp2")


def test_a_corrected_page_is_read_again(folder):
    def shards():
        source = CorpusSource(path=str(folder / "book/volume.xml"))
        return set(CorpusPlan([source], Locator()).shards)

    before = shards()
    os.utime(page := folder / "book/alto/a.xml")
    assert shards() == before
    written(page, alto(["schof."]))
    assert not shards() & before
