"""Annotated corpora, documents and archives: their text is read, and their markup never."""

import gzip
import io
import tarfile

import docx
import formats
import pytest
from as_read import documents, passages, texts, words, written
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


def test_an_archive_in_an_archive_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\(b.tar\) is an archive"):
        texts(formats.archive(tmp_path / "a.zip", {"b.tar": tar({"a.txt": "eins"})}))


@pytest.mark.parametrize(
    "text", ["<Vorwort> Ja", "<<Ja>>, so", "# 1\nJa", "a" * 255 + " mustard", "1\tJa, so.\n2\tSo."]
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
