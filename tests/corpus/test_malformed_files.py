import io
import json
import tarfile
import zipfile

import docx
import openpyxl
import pytest
from backports import zstd

from typetoken.config.sources import Reading
from typetoken.config.text import TextSettings
from typetoken.core.errors import InputError
from typetoken.corpus.reading.reader import CorpusReader
from typetoken.files.inputs import InputFile
from typetoken.files.spreadsheets import parse_number

pytestmark = pytest.mark.filterwarnings("ignore:Duplicate name")
LONG = 1_000_000  # a pattern that takes quadratic time would never finish with this many signs


@pytest.fixture
def read(tmp_path):
    def passages(name, content, **reading):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(CorpusReader(Reading(**reading), TextSettings()).passages([tmp_path / name]))

    return passages


def texts(passages):
    return [passage.text for passage in passages]


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members:
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for name, text in members:
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


def parts_of(document):
    document.save(buffer := io.BytesIO())
    with zipfile.ZipFile(buffer) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def book(repeats=1, page="<p>One.</p>"):
    item = '<item id="a" href="a.html" media-type="application/xhtml+xml"/>'
    spine = '<itemref idref="a"/>' * repeats
    return {
        "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
        "a.opf": f"<package><manifest>{item}</manifest><spine>{spine}</spine></package>",
        "a.html": page,
    }


@pytest.mark.parametrize(("name", "pack"), [("a.zip", zipped), ("a.tar", tarred)])
def test_members_of_one_name(read, name, pack):
    assert texts(read(name, pack([("a.txt", "One.")] * 2))) == ["One."]
    archive = pack([("a.txt", "One."), ("a.txt", "Two."), ("b.txt", "Three.")])
    with pytest.raises(InputError, match=rf"{name} has several members called 'a\.txt'"):
        read(name, archive)
    assert texts(read(name, archive, member="b.txt")) == ["Three."]


@pytest.mark.parametrize(
    ("name", "parts", "part"),
    [
        ("a.epub", book(), "a.html"),
        ("a.docx", parts_of(docx.Document()), "word/document.xml"),
        ("a.xlsx", parts_of(openpyxl.Workbook()), "xl/worksheets/sheet1.xml"),
    ],
)
def test_a_document_with_two_parts_of_one_name(read, name, parts, part):
    with pytest.raises(InputError, match=f"several members called '{part}'"):
        read(name, zipped([(part, "<p>Another.</p>"), *parts.items()]))


def test_a_wheel_with_two_members_of_one_name(tmp_path):
    (tmp_path / "a.whl").write_bytes(zipped([("a.tsv", "1"), ("a.tsv", "2")]))
    wheel = InputFile(tmp_path / "a.whl", "a.tsv")
    with pytest.raises(InputError, match="several members"), wheel.open():
        pass


@pytest.mark.parametrize("middle", ["}", "}}}", r"{\b }}", r"}{\rtf1{\info{\author Ada}}"])
def test_rtf_goes_on_after_a_surplus_brace(read, middle):
    content = rf"{{\rtf1 One \{{.\par {middle}Two.\par}}"
    assert texts(read("a.rtf", content)) == ["One {.", "Two."]


@pytest.mark.parametrize("middle", [r"\u9999999999?", r"\u-9999999999?", r"{\*\unclosed "])
def test_broken_rtf_is_named(read, middle):
    with pytest.raises(InputError, match=r"a\.rtf is .* RTF"):
        read("a.rtf", rf"{{\rtf1 One. {middle} Two.}}")


def test_rtf_with_many_links_on_a_line(read):
    link = r'{\field{\*\fldinst{HYPERLINK "https://a.invalid" }}{\fldrslt One.}\par }'
    assert texts(read("a.rtf", rf"{{\rtf1 {link * 500}}}")) == ["One."] * 500


@pytest.mark.parametrize(
    ("head", "fields"),
    [
        ("---\nabstract: |\n    a\n\n    b\nyear: 1850\n---", {"abstract": "a b", "year": "1850"}),
        ("---\nabstract: >-\n" + "    a\n" * 60 + "\n...", {"abstract": " ".join("a" * 60)}),
        ("\n---\n# note\n\ntitle: A: B\ntags:\n- a\n- b\n--- ", {"title": "A: B"}),
        ('---\n"first seen": "May"\nby:\n  name: Ada\n---', {"first seen": "May"}),
        ('+++\ntitle = "A"\n[extra]\n+++', {"title": "A"}),
    ],
)
def test_front_matter_is_no_prose(read, head, fields):
    (passage,) = read("a.md", f"{head}\nText.\n")
    assert (passage.text, json.loads(passage.document)) == ("Text.", fields | {"file": "a.md"})


def test_prose_between_rules_is_no_front_matter(read):
    content = "---\nAda: Yes.\n\nShe left.\n\n---\nEnd.\n"
    assert texts(read("a.md", content)) == ["Ada: Yes.", "She left.", "End."]


LONG_RUNS = {
    "field.md": f"---\na: b{' ' * LONG}c\n---\nText",
    "tag.vrt": f"<{'a' * LONG}\n<s>\nText\n",
    "attribute.vrt": f"<text {'a' * LONG}>\nText\n",
    "author.xml": "<TEI><teiHeader><sourceDesc><author>"
    f"({'1' * LONG}</author></sourceDesc></teiHeader><text>Text</text></TEI>",
    "word.xml": f"<TEI><text><w>Text{' ' * LONG}<hi/></w></text></TEI>",
    "notes.xml": f"<TEI><text><p>Text{'<note/>' * 300_000}</p></text></TEI>",
}


@pytest.mark.parametrize("name", LONG_RUNS)
def test_long_runs_of_one_sign_are_read(read, name):
    assert texts(read(name, LONG_RUNS[name]))[-1] == "Text"


def test_a_long_run_of_digits_is_no_number():
    with pytest.raises(InputError, match="not a number"):
        parse_number("1" * LONG + "x")


def test_a_page_that_the_spine_repeats(read):
    assert texts(read("a.epub", zipped(book(3).items()))) == ["One."]
    with pytest.raises(InputError, match=r"a\.epub lists over 20,000 pages"):
        read("a.epub", zipped(book(100_000).items()))


@pytest.mark.parametrize("name", ["a.docx", "a.epub", "a.html"])
def test_millions_of_empty_paragraphs_are_refused(read, name):
    content = "<br/>" * 2_000_001
    if name == "a.epub":
        content = zipped(book(page=content).items())
    elif name == "a.docx":
        parts = parts_of(docx.Document())
        body = parts["word/document.xml"].replace(b"<w:body>", b"<w:body>" + b"<w:p/>" * 2_000_001)
        content = zipped((parts | {"word/document.xml": body}).items())
    with pytest.raises(InputError, match=rf"^\S*{name}( \(a.html\))? has over 2,000,000 elements"):
        read(name, content)


def test_zstandard_with_several_frames_a_long_window_or_no_end(read):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 28})
    content = zstd.compress(b"One.\n") + packer.compress(b"Two.\n") + packer.flush()
    assert texts(read("a.txt.zst", content)) == ["One.", "Two."]
    with pytest.raises(InputError, match="cut short"):
        read("a.txt.zst", content[:-2])


def test_a_sheet_that_leaves_out_an_empty_last_cell(read):
    sheet = (workbook := openpyxl.Workbook(write_only=True)).create_sheet()
    for row in (["id", "text"], [1], [2, "Two."]):
        sheet.append(row)
    assert texts(read("a.xlsx", zipped(parts_of(workbook).items()))) == ["Two."]
