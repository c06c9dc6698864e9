"""Annotated corpora, documents and archives: their text is read, and their markup never."""

import gzip
import io
import json
import tarfile

import docx
import formats
import pytest
from as_read import documents, passages, texts, words, written
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_BREAK
from hypothesis import given
from hypothesis import strategies as st

from typetoken.core.errors import InputError
from typetoken.files.inputs import InputFile


def rows(text):
    return "".join(f"{line if line[:1] in '#<' else line.replace(' ', chr(9))}\n" for line in text)


CONLLU = rows([
    "# newdoc id = a", "# meta::year = 1850", "# sent_id = 1",
    "1 Kater Kater NOUN NN _ 0 root _ _", "2-3 im _ _ _ _ _ _ _ _", "2 in in ADP _ _ 4 case _ _",
    "3 dem der DET _ _ 4 det _ _", "3.1 x x X _ _ _ _ _ _", "4 Körben Korb _ NN _ 1 nmod _ _",
    "5 . . PUNCT _ _ 1 punct _ _", "",
    "# newdoc id = b", "1 Ja _ _ _ _ _ _ _ SpaceAfter=No", "2 - _ _ _ _ _ _ _ SpaceAfter=No",
    "3 so _ _ _ _ _ _ _ _",
])  # fmt: skip
VERTICAL = rows([
    '<text id="a" title="R &amp; B">', "<s>", "Kater NN Kater", "schnurren VVFIN schnurren",
    ", $, ,", "<note>", "Rand NN Rand", "</note>", "Quorx NE <unknown>", "<g/>", "s X s", "</s>",
    "</text>", '<text id="b">', "Tür NN Tür", "&amp; KON &amp;", "Tor NN Tor", "</text>",
])  # fmt: skip
HTML = (
    '<!DOCTYPE html><html><head><title>Titel</title><meta name="author" content="Ada">'
    "<style>p {}</style></head><body><nav>Menü</nav><h1>Eins</h1><p>Die T&uuml;r<br>kl<i>e</i>mmt"
    '<span class="pagenum">7</span>.<script>x()</script><!-- c --><table><td>a<td>b</table>'
    "</body></html>Nachsatz"
)
RTF = (
    r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Times;}}{\info{\author Ada}}"
    r"\f0 Die T\'fcr {\b klemmt}.\par Gr\u252?n.}"
)
MARKDOWN = "---\nauthor: 'Ada'\n---\n# Eins\n\nDie *Tür*\n[klemmt](https://a.invalid/b).\n"


@pytest.mark.parametrize("name", ["a.conllu", "a.txt"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_conllu(tmp_path, name, encoding):
    path = written(tmp_path / name, CONLLU.encode(encoding))
    assert texts(path) == ["Kater im Körben.", "Ja-so"]
    assert passages(path)[0].tags == [
        ("Kater", "Kater", "NOUN"), ("im", "in", "ADP"), ("Körben", "Korb", "NN"),
    ]  # fmt: skip
    assert documents(path) == [{"id": "a", "year": "1850", "file": name}, {"id": "b", "file": name}]
    with pytest.raises(InputError, match="line 6: CoNLL-U has 10 columns"):
        texts(written(path, CONLLU.replace("ADP\t", "")))


@pytest.mark.parametrize("name", ["a.vrt", "a.txt", "a.xml"])
def test_vertical_files(tmp_path, name):
    path = written(tmp_path / name, VERTICAL)
    assert texts(path, skip="note") == ["Kater schnurren, Quorxs", "Tür & Tor"]
    assert passages(path, skip="note")[0].tags[1:3] == [
        ("schnurren", "schnurren", "VVFIN"), ("Quorx", "", "NE"),
    ]  # fmt: skip
    assert [own.get("title") for own in documents(path)] == ["R & B", None]


@pytest.mark.parametrize("row", ["{0} {1} {2}", "{0} {2} {1}", "{0} {2} {1}-n", "1 {0} {1} {2}"])
def test_the_columns_of_a_vertical_file_come_in_any_order(tmp_path, row):
    tags = [("Die", "der", "ART"), ("Bären", "Bär", "NN"), ("sind", "sein", "VAFIN")]
    path = written(tmp_path / "a.txt", rows(row.format(*tag) for tag in tags))
    assert [(passage.text, passage.tags) for passage in passages(path)] == [
        ("Die Bären sind", tags)
    ]


def conllu_sentences(*comments):
    return "".join(f"{head}1\tJa\t_\t_\t_\t_\t_\t_\t_\t_\n\n" for head in comments)


@pytest.mark.parametrize(
    ("comments", "years"),
    [
        (["# year = 1850\n", "", "# date = 1900-01-02\n"], [1850, None, 1900]),
        (["# newdoc\n# year = 1850\n", "# date = 1900\n", ""], [1850, 1900, 1850]),
        (["# meta::year = 1850\n", "", "# meta::year = 1900\n", ""], [1850, 1850, 1900, 1900]),
        (["# year = 1850\n\n", "", "# newdoc id = b\n"], [1850, 1850, None]),
    ],
)
def test_which_sentences_a_conllu_year_holds_for(tmp_path, comments, years):
    found = passages(written(tmp_path / "a.conllu", conllu_sentences(*comments)))
    given = [json.loads(passage.document).get("year") for passage in found]
    assert [year and int(year) for year in given] == years


@pytest.mark.parametrize(
    "lines",
    [
        '<doc year="1850">|<text n="1">|A|</text>|</doc>|<doc year="1900">|<text n="2">|B',
        '<session year="1850">|<speech n="1">|A|</speech>|<speech date="1900-01-02">|B|</speech>',
        "<text>|<text_year 1850>|A|</text_year>|</text>|<text>|<text_year 1900>|B",
        "<text_id a>|<text_year 1850>|A|</text_id>|</text_year>|<text_id b>|<text_year 1900>|B",
        '<text datefrom="18500101" dateto="18501231">|A|<text datefrom="19000101">|B',
        '<letter year="1850">|A|<name date="1492">|</name>|</letter>|<letter year="1900">|B',
    ],
)
def test_where_a_vertical_file_has_its_years(tmp_path, lines):
    path = written(tmp_path / "a.vrt", lines.replace("|", "\n"))
    assert texts(path) == ["A", "B"]
    assert [int(document["year"]) for document in documents(path)] == [1850, 1900]


def test_a_vertical_text_does_not_get_the_year_of_the_one_before(tmp_path):
    path = written(tmp_path / "a.vrt", '<text year="1850">\nA\n</text>\n<text>\nB\n</text>')
    assert [document.get("year") for document in documents(path)] == ["1850", None]


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("", "{0} {0} {1} {2}"),
        ("", "{0} {3} {1} {2}"),
        ("", "4001 900 {0} {1} {2}"),
        ("", "{0} 7 {1} Xy-z {2}"),
        ("@@10\t\t\n", "{0} {1} {2}"),
        ("pos\tword\tlemma\n", "{2} {0} {1}"),
        ("<!-- #vrt positional-attributes: msd word pos lemma/ -->\n", "X {0} {2} |{1}|"),
    ],
)
def test_a_vertical_files_further_columns(tmp_path, head, row):
    tags = [("Die", "der", "DET"), ("Bären", "Bär", "NOUN"), ("schliefen", "schlafen", "VERB")]
    path = written(tmp_path / "a.txt", head + rows(row.format(*t, t[0].lower()) for t in tags))
    assert [(p.text, p.tags) for p in passages(path)] == [("Die Bären schliefen", tags)]


def test_tcf(tmp_path):
    def tcf(layers):
        content = f"<D-Spin><TextCorpus><text>Sie aß's. Ja</text>{layers}</TextCorpus></D-Spin>"
        return passages(written(tmp_path / "a.xml", content))

    forms = ["Sie", "aß", "'s", ".", "Ja"]
    tokens = "".join(f'<token ID="t{n}">{form}</token>' for n, form in enumerate(forms))
    first, second = tcf(
        f'<tokens>{tokens}</tokens><sentences><sentence tokenIDs="t0 t1 t2 t3"/></sentences>'
        '<lemmas><lemma tokenIDs="t1">essen</lemma><lemma tokenIDs="t4">&lt;unknown></lemma>'
        '</lemmas><POStags><tag tokenIDs="t1">VVFIN</tag></POStags>'
    )
    assert (first.text, first.tags[1]) == ("Sie aß's.", ("aß", "essen", "VVFIN"))
    assert (second.text, second.tags) == ("Ja", [("Ja", "", "")])
    assert [passage.text for passage in tcf("")] == ["Sie aß's. Ja"]


@pytest.mark.parametrize("name", ["a.html", "a.txt", "a.xml"])
def test_html(tmp_path, name):
    path = written(tmp_path / name, HTML)
    assert texts(path) == ["Eins", "Die Tür klemmt.", "a", "b", "Nachsatz"]
    assert documents(path) == [{"title": "Titel", "author": "Ada", "file": name}]


def test_html_that_never_closes_its_tags_is_read_whole_or_refused(tmp_path):
    assert len(words(written(tmp_path / "a.html", "<font>Ja " * 1000))) == 1000
    try:
        assert len(words(written(tmp_path / "a.html", "<font>Ja " * 5000))) == 5000
    except InputError as error:
        assert "broken HTML" in str(error)


def test_markdown_and_rtf(tmp_path):
    path = written(tmp_path / "a.md", MARKDOWN)
    assert (texts(path), documents(path)[0]["author"]) == (["Eins", "Die Tür klemmt."], "Ada")
    for name in ("a.rtf", "a.doc"):
        assert texts(written(tmp_path / name, RTF)) == ["Die Tür klemmt.", "Grün."]
    with pytest.raises(InputError, match="no whole RTF"):
        texts(written(tmp_path / "a.rtf", RTF[:-3]))


def epub(path, **changed):
    page = '<?xml version="1.0"?><html><head><title/></head><body>{}</body></html>'
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="b/c.opf"/></container>',
        "b/c.opf": "<package><metadata><title>Buch</title><creator>Ada</creator><date>2020</date>"
        '</metadata><manifest><item id="1" href="z%20z.html" media-type="text/html"/>'
        '<item id="2" href="../a" media-type="text/html"/>'
        '<item id="n" href="n" media-type="text/html" properties="nav"/></manifest>'
        '<spine><itemref idref="n"/><itemref idref="1"/><itemref idref="2"/></spine></package>',
        "a": page.format('<p>Zwei</p><aside epub:type="footnote">Note</aside>'),
        "b/z z.html": page.format("<p>Tür</p>"),
        "b/n": page.format("Inhalt"),
    }
    return formats.archive(path, parts | changed)


def test_epub(tmp_path):
    path = epub(tmp_path / "a.epub")
    assert texts(path) == ["Tür", "Zwei"]
    assert documents(path) == [{"title": "Buch", "author": "Ada", "file": "a.epub"}]
    with pytest.raises(InputError, match="'a' is locked"):
        texts(epub(path, a=b"\xf3\x99\x01\xfe\xaa"))


def test_an_e_books_illustrator_and_its_pages_out_of_the_sequence(tmp_path):
    package = (
        '<package xmlns:opf="o"><metadata><creator id="a">Ada</creator><creator id="b">Bea'
        '</creator><creator opf:role="trl">Cora</creator><creator opf:role="aut">Dora</creator>'
        '<meta refines="#b" property="role">ill</meta></metadata><manifest>'
        '<item id="1" href="n" media-type="text/html"/><item id="2" href="../a" '
        'media-type="text/html"/></manifest><spine><itemref idref="1" linear="no"/>'
        '<itemref idref="2"/></spine></package>'
    )
    path = epub(tmp_path / "a.epub", **{"b/c.opf": package})
    assert (texts(path), documents(path)[0]["author"]) == (["Zwei"], "Ada; Dora")


def test_words_page_breaks_and_hidden_text(tmp_path):
    document = docx.Document()
    document.styles.add_style("Aside", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    paragraph = document.add_paragraph()
    paragraph.add_run("Die").add_break(WD_BREAK.PAGE)
    paragraph.add_run("Frei-").add_break(WD_BREAK.LINE)
    paragraph.add_run("heit")
    paragraph.add_run(" versteckt").font.hidden = True
    paragraph.add_run(" beiseite", "Aside")
    paragraph.add_run(" siegt.", "Aside").font.hidden = False
    document.save(tmp_path / "a.docx")
    assert texts(tmp_path / "a.docx") == ["Die Freiheit siegt."]


@pytest.mark.parametrize("name", ["a.odt", "download"])
def test_odt(tmp_path, name):
    body = (
        "<text:tracked-changes><text:p>gestrichen</text:p></text:tracked-changes>"
        "<text:table-of-content><text:p>Inhalt</text:p></text:table-of-content>"
        "<text:h>Eins</text:h><text:p>Die<text:s/>Frei-<text:line-break/>h<text:span>ei</text:span>"
        "t<text:note><text:p>Note</text:p></text:note><text:tab/>sie<text:soft-page-break/>gt"
        '<text:span text:style-name="h"> versteckt</text:span>.<office:annotation><text:p>Rand'
        "</text:p></office:annotation></text:p><table:table-cell><text:p>Zelle</text:p>"
        "</table:table-cell>"
    )
    style = '<style:style style:name="h"><style:text-properties text:display="none"/></style:style>'
    path = formats.open_document(tmp_path / name, "text", body, style)
    assert texts(path) == ["Eins", "Die Freiheit siegt.", "Zelle"]
    with pytest.raises(InputError, match="is locked, or no OpenDocument text"):
        texts(formats.archive(tmp_path / "b.odt", {"content.xml": b"\xf3\x99\x01"}))


def word_document():
    document, content = docx.Document(), io.BytesIO()
    paragraph = document.add_paragraph("Die T")
    paragraph.add_run("ür").bold = True
    for change, text in (("del", " quietscht"), ("ins", " klemmt.")):
        run = paragraph.add_run(text)._r
        run.addprevious(tracked := run.makeelement(run.tag.removesuffix("r") + change))
        tracked.append(run)
    document.add_table(1, 1).cell(0, 0).text = "Zelle\tzwei"
    document.save(content)
    return content.getvalue()


def test_docx(tmp_path):
    path = written(tmp_path / "a.docx", word_document())
    assert texts(path) == ["Die Tür klemmt.", "Zelle zwei"]
    with pytest.raises(InputError, match="no whole Word document"):
        texts(written(path, path.read_bytes()[:-30]))
    with pytest.raises(InputError, match="is no Word document"):
        texts(epub(path))


def tar(members, mode="w"):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode=mode) as archive:
        for name, text in members.items():
            data, member = text.encode() if isinstance(text, str) else text, tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


@pytest.mark.parametrize("kind", ["w", "w:gz", "w:xz", "zip"])
def test_archives_of_any_formats(tmp_path, kind):
    members = {
        "früh/a.txt": "eins", "spät/a.txt": "zwei", "b.docx": word_document(), "README.md": "Über",
        "c.txt.gz": gzip.compress(b"drei"), "d.epub": epub(tmp_path / "e").read_bytes(),
        "früh/._a.txt": b"\0\5",
    }  # fmt: skip
    if kind == "zip":
        path = formats.archive(tmp_path / "t.zip", members)
    else:
        path = written(tmp_path / "download", tar({f"./{n}": t for n, t in members.items()}, kind))
    expected = ["Die", "Tür", "Tür", "Zelle", "Zwei", "drei", "eins", "klemmt", "zwei", "zwei"]
    assert sorted(words(path)) == expected
    assert [own["folder"] for own in documents(path, where={"file": "a.txt"})] == ["früh", "spät"]
    assert texts(path, member="README.md") == ["Über"]
    with pytest.raises(InputError, match="has no member"):
        texts(path, member="*.xml")


@pytest.mark.parametrize("kept", [515, 1024, 1100, 2048])
def test_a_tar_archive_cut_short_is_never_a_shorter_corpus(tmp_path, kept):
    with pytest.raises(InputError, match="cut short"):
        texts(written(tmp_path / "a.tar", tar({"a.txt": "eins", "b.txt": "zwei"})[:kept]))


def test_a_trap_is_refused_before_it_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr("typetoken.files.inputs.WINDOW_BYTES", 100_000)
    monkeypatch.setattr("typetoken.files.inputs.FREE_BYTES", 20_000_000)
    lines = b"Ja, ja.\n" * 1000
    with pytest.raises(InputError, match="over 200 times"):
        texts(written(tmp_path / "a.txt.gz", gzip.compress(lines * 3000)), encoding="utf-8")
    with (
        pytest.raises(InputError, match="over 200 times"),
        InputFile(tmp_path / "a.txt.gz").open() as stream,
    ):
        stream.read(500_000)
    assert len(texts(written(tmp_path / "b.txt.gz", gzip.compress(lines * 30)))) == 30_000


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("% mine\n\\documentclass{book}\nJa", "LaTeX"),
        ('<doc id="1" title="Ja">\nJa, so ist es.\n</doc>', "markup"),
        ("Der/ART Kater/NN schläft/VVFIN gut/ADJD ./$.\n", "a tag on each word"),
        ("Title\n\n\tThe/at old/jj-tl horses/nns ran/vbd ,/, so/rb\n", "a tag on each word"),
        ("The_AT0 old_AJ0 horses_NN2 ran_VVD ._PUN", "a tag on each word"),
        ("0:00:01.000,0:00:03.000\nJa", "subtitles"),
        ("[Script Info]\nScriptType: v4.00+", "subtitles"),
        ("{0}{25}Ja", "subtitles"),
        ("1 of 9 DOCUMENTS\n\nLENGTH: 12 words\n\nJa", "news database Nexis"),
        ("Ja\n312 words\nSo\nDocument GRDN000020050427e14r0001a", "news database Factiva"),
        ("Full text: Ja\n\nProQuest document ID: 12345", "news database ProQuest"),
        ("<s> Ja, so </s>", "markup"),
        ("1\n00:00:01,000 --> 00:00:02,000\nJa", "subtitles"),
        ("From: a\nMIME-Version: 1.0\n\nJa", "e-mail"),
        ('<?xml version="1.0"?><svg/>', "XML, but not TEI"),
    ],
)
def test_other_markup_is_refused_unless_it_is_called_text(tmp_path, content, kind):
    with pytest.raises(InputError, match=f"a.txt is .*{kind}"):
        texts(path := written(tmp_path / "a.txt", content))
    assert texts(path, format="text")


def test_a_news_export_in_words_format(tmp_path):
    document = docx.Document()
    for line in ("Length:\xa0512 words", "Body", "Ja", "Load-Date:\xa0May 3, 1994"):
        document.add_paragraph(line)
    document.save(tmp_path / "a.docx")
    with pytest.raises(InputError, match="news database Nexis"):
        texts(tmp_path / "a.docx")


def test_an_archive_in_an_archive_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\(b.tar\) is an archive"):
        texts(formats.archive(tmp_path / "a.zip", {"b.tar": tar({"a.txt": "eins"})}))


@pytest.mark.parametrize(
    "text",
    [
        "Herr/ vnd Gott/ hilff/ mir/ bald/ ja",
        "Er/sie ist ein/e Leser/in und/oder so",
        "https://a.invalid/de\n" * 5,
        "Length: 12 words",
        "<Vorwort> Ja",
        "<<Ja>>, so",
        "# 1\nJa",
        "a" * 255 + " mustard",
        "1\tJa, so.\n2\tSo.",
    ],
)
def test_prose_is_not_taken_for_markup(tmp_path, text):
    assert texts(written(tmp_path / "a.txt", text)) == text.splitlines()


def book(text, end="*** END OF THIS PROJECT GUTENBERG EBOOK B ***"):
    return (
        "The Project Gutenberg eBook\n\nTitle: Buch\n\n*** START OF THIS PROJECT GUTENBERG EBOOK B"
        f" ***\n\nProduced by Ada\nand others\n\n{text}\n\n{end}\n\nTerms\n\nnew eBooks.\n\n"
    )


def test_gutenbergs_licence(tmp_path):
    path = tmp_path / "a.txt"
    assert texts(written(path, book("Ja", "End of Project Gutenberg's B") + book("So"))) == [
        "Ja",
        "So",
    ]
    assert documents(path) == [{"title": "Buch", "file": "a.txt"}]
    assert words(written(path, book("Ja") + "So\n" * 1500)) == ["Ja"] + ["So"] * 1500
    page = "".join(f"<p>{paragraph}</p>" for paragraph in book("Ja").split("\n\n"))
    assert texts(written(tmp_path / "a.html", page)) == ["Ja"]


def test_quotes_in_a_tab_separated_corpus(tmp_path):
    path = written(tmp_path / "a.tsv", 'id\ttext\n1\t"Ja\n2\tso"\n3\t"Nein", doch\n')
    assert texts(path) == ['"Ja', 'so"', '"Nein", doch']
    late = "id\ttext\n" + "1\ta\n" * 20 + '2\t"Ja\n""so"""\n'
    assert texts(written(path, late))[20:] == ["Ja", '"so"']


SAMPLES = {
    "a.conllu": CONLLU.encode(), "a.vrt": VERTICAL.encode(), "a.html": HTML.encode(),
    "a.rtf": RTF.encode(), "a.md": MARKDOWN.encode(), "a.tgz": tar({"a.txt": "Ja"}, "w:gz"),
    "a.tar": tar({"a.txt": "Ja"}), "a.docx": word_document(), "a.epub": None,
    "a.pdf": formats.pdf(["Ja, so."]), "a.json": b'[{"text": "Ja"},\n{"text": "So"}]',
}  # fmt: skip


@pytest.mark.parametrize("name", SAMPLES)
@given(share=st.floats(0, 1), cut=st.integers(0, 4), patch=st.binary(max_size=3))
def test_a_mangled_file_gives_text_or_a_message(tmp_path_factory, name, share, cut, patch):
    path = tmp_path_factory.mktemp("mangled") / name
    content = SAMPLES[name] or epub(path).read_bytes()
    place = int(share * len(content))
    try:
        assert all(texts(written(path, content[:place] + patch + content[place + cut :])))
    except InputError as error:
        assert name in str(error)
