import bz2
import csv
import gzip
import json
import lzma
import re
import textwrap
import zipfile

import formats
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import toy
from as_read import read_passages
from backports import zstd
from hypothesis import given
from hypothesis import strategies as st
from toy import shared

from typetoken.config.sources import Reading
from typetoken.config.text import TextSettings
from typetoken.core.errors import InputError
from typetoken.files import text
from typetoken.files.inputs import InputFile

PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}
RECORD = {"content": "Ja\nNein", "warc_headers": {"warc-type": "conversion"}, "metadata": {}}


def passages(path, **reading):
    return [passage for passage, *_ in read_passages(path, Reading(**reading), TextSettings())]


@pytest.fixture
def lines(tmp_path):
    def read(name, content, **reading):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return passages(tmp_path / name, **reading)

    return read


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end(lines, encoding, end):
    assert lines("a.txt", f"Grüße{end}„aus“ Köln{end}".encode(encoding)) == ["Grüße", "„aus“ Köln"]


@given(
    rows=st.lists(st.text("ab äß€", max_size=9).map(lambda row: f"xx{row}x"), min_size=1),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-16"]),
    block=st.integers(4, 12),
)
def test_block_boundaries_change_nothing(tmp_path_factory, rows, end, encoding, block):
    path = tmp_path_factory.mktemp("text") / "a.txt"
    path.write_bytes(end.join(rows).encode(encoding))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "BLOCK_BYTES", block)
        assert list(text.read_lines(InputFile(path, encoding=encoding))) == rows


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Grüße\n".encode() + "Grüße".encode("cp1252"), "mixes UTF-8 with another encoding"),
        (b"%PDF-1.7\n%\xe2\xe3", "is a damaged or locked PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\0\1\2", "is a scan or another image"),
        (b"\x7fELF\2\1\1\0\0\0\0\0\0\0\0\0\3\0>\0\1", "document, image or archive"),
        (b'<?xml version="1.0"?><html/>', "is XML, but not TEI"),
    ],
)
def test_ambiguous_files_are_refused(lines, content, message):
    with pytest.raises(InputError, match=f"a.txt.*{message}"):
        lines("a.txt", content)


def test_a_named_encoding_overrules_the_detected_one(lines):
    assert lines("a.txt", "Grüße".encode("cp1252"), encoding="cp1251") == ["GrьЯe"]
    with pytest.raises(InputError, match="line 2: this is not valid utf-8"):
        lines("a.txt", "Ja\nGrüße".encode("cp1252"), encoding="utf-8")


@pytest.mark.parametrize(
    ("language", "encoding", "sentence"),
    [
        ("german", "mac-roman", "Die Bären grüßen schön."),
        ("german", "cp850", "Die Bären grüßen schön."),
        ("german", "cp1252", "Ja. " * 300_000 + "Die Bären grüßen schön."),
        ("russian", "cp1251", "Наша собака любит снег."),
        ("russian", "koi8-r", "Наша собака любит снег."),
        ("polish", "iso8859-2", "Gęś śpi już w ciepłym sianie."),
        ("polish", "cp1250", "Gęś śpi już w ciepłym sianie."),
        ("turkish", "cp1254", "Güneş dağın ardından doğdu."),
        ("greek", "cp1253", "Η θάλασσα είναι ήσυχη σήμερα."),
    ],
    ids=lambda value: value[:12],
)
def test_the_language_tells_a_files_code_page(tmp_path, language, encoding, sentence):
    (tmp_path / "a.txt").write_bytes(sentence.encode(encoding))
    assert list(text.read_lines(InputFile(tmp_path / "a.txt", language=language))) == [sentence]


def test_an_endless_line_is_refused(lines, monkeypatch):
    monkeypatch.setattr(text, "MAX_LINE_CHARACTERS", 100)
    monkeypatch.setattr(text, "BLOCK_BYTES", 64)
    with pytest.raises(InputError, match="line 2: the line has over 100"):
        lines("a.txt", "kurz\n" + "a" * 1000)


@pytest.mark.parametrize("suffix", PACKERS)
def test_oscar_records_in_any_compression(lines, suffix):
    frame = PACKERS[suffix](json.dumps(RECORD).encode() + b"\n")
    assert lines(f"de_meta_part_1.jsonl.{suffix}", frame + frame) == ["Ja", "Nein"] * 2


@pytest.mark.parametrize("suffix", PACKERS)
@pytest.mark.parametrize("kept", [0.5, 0.999])
def test_a_truncated_file_is_never_a_shorter_corpus(lines, suffix, kept):
    packed = PACKERS[suffix]("".join(f"Zeile {n}\n" for n in range(50_000)).encode())
    with pytest.raises(InputError, match="cut short"):
        lines(f"a.txt.{suffix}", packed[: int(len(packed) * kept)])


def test_oscar_2109_metadata_is_skipped_with_a_note(lines, caplog):
    record = json.dumps({"headers": {}, "offset": 0, "nb_sentences": 2})
    assert lines("de_meta_part_1.jsonl.gz", gzip.compress(record.encode())) == []
    assert "metadata and no text" in caplog.text


def test_published_oscar_samples():
    old = shared("data/formats/oscar/2019/de_part_1.txt.gz")
    assert len(" ".join(passages(old)).split()) == 47
    new = shared("data/formats/oscar/22.01/de_meta.jsonl")
    contents = [json.loads(line)["content"] for line in new.read_bytes().splitlines()]
    assert " ".join(passages(new)).split() == " ".join(contents).replace("\u00ad", "").split()


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ('{"id": 1, "body": "x"}', "line 2: there is no field 'content' or 'text', only: id, body"),
        ('{"text": "x"', "line 2: broken JSON"),
        ('{"text": 3}', "line 2: 'text' is not text"),
        ("[1]", "line 2: not a record"),
    ],
)
def test_bad_records_name_their_line(lines, second, message):
    with pytest.raises(InputError, match=re.escape(message)):
        lines("a.jsonl", '{"text": "gut"}\n' + second)


def test_parquet(lines, tmp_path):
    pq.write_table(pa.table({"id": [1, 2, 3], "body": ["Ja\nNein", None, "Doch"]}), tmp_path / "t")
    content = (tmp_path / "t").read_bytes()
    assert lines("a.parquet", content, field="body") == ["Ja", "Nein", "Doch"]
    with pytest.raises(InputError, match="only: id, body"):
        lines("a.parquet", content)
    with pytest.raises(InputError, match="no whole Parquet file"):
        lines("a.parquet", content[:-20], field="body")


def test_glosses(lines):
    assert lines("g.txt", "Bank\tSitz | Geldhaus\n", format="glosses") == ["Bank: Sitz", "Geldhaus"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'id,text\n1,"Ja, Grüße\nNein"\n2,\n3,"Er: ""so"""\n',
        'Mein Korpus\r\n\r\nID;Text;Jahr\r\n1;"Ja, Grüße\r\nNein";1,5\r\n'
        ';;\r\n3;"Er: ""so""";2\r\n',
        'text\tid\nJa, Grüße\t1\nNein\t2\nEr: "so"\t3\n',
        'text\nJa, Grüße\nNein\nEr: "so"\n',
    ],
)
def test_tables_as_people_save_them(lines, text, encoding):
    assert lines("a.csv", text.encode(encoding)) == ["Ja, Grüße", "Nein", 'Er: "so"']


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('id,text\n1,"Ja\n2,Nein\n', "line 2: its quotes do not match"),
        ("id,text\n1,Ja\n2,Nein, doch\n", "line 3: there are 3 cells under 2 columns"),
        ("id,body\n1,Ja\n", "line 1: there is no field .* only: id, body"),
    ],
)
def test_ambiguous_tables_are_refused(lines, text, message):
    with pytest.raises(InputError, match=message):
        lines("a.csv", text)


def test_a_zip_archive_of_mixed_formats(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Titel"], ["id", "Text"], [1, "vier"]):
        book.active.append(row)
    book.save(tmp_path / "d.xlsx")
    members = {
        "t/a.txt": "eins", "t/b.jsonl.gz": gzip.compress(b'{"text": "zwei"}'),
        "t/c.xml": "<TEI><text>drei</text></TEI>", "t/d.xlsx": (tmp_path / "d.xlsx").read_bytes(),
        "__MACOSX/t/._a.txt": b"\0\5", "t/.DS_Store": b"\0\1",
    }  # fmt: skip
    archive = formats.archive(tmp_path / "texts.zip", members)
    assert passages(archive) == ["eins", "zwei", "drei", "vier"]
    assert passages(archive, member="*.xml") == ["drei"]
    with pytest.raises(InputError, match="has no member"):
        passages(archive, member="*.md")


@pytest.mark.parametrize("suffix", [*PACKERS, "zip"])
def test_a_file_that_unpacks_without_end_is_refused(lines, tmp_path, monkeypatch, suffix):
    monkeypatch.setattr("typetoken.files.inputs.FREE_BYTES", 100_000)
    content = b"a a a a\n" * 500_000
    packed = formats.archive(tmp_path / "z", {"a.txt": content}).read_bytes()
    with pytest.raises(InputError, match="over 200 times its size"):
        lines(f"a.{suffix}", PACKERS[suffix](content) if suffix in PACKERS else packed)


@pytest.mark.parametrize("width", [40, 72, 120])
def test_hard_wrapped_text_is_recognised(lines, width):
    paragraphs = [toy.sentences(20, seed).replace("\n", " ").strip() for seed in range(3)]
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs)
    assert lines("a.txt", wrapped) == paragraphs
    assert len(lines("a.txt", wrapped, wrapped=False)) > 9


@pytest.mark.parametrize("stop", [".", ""])
def test_a_sentence_a_line_is_not_taken_for_wrapped(lines, stop):
    text = toy.sentences(200, 0).replace(".", stop)
    assert lines("a.txt", text) == text.splitlines()


SAMPLES = {
    "a.txt": "Grüße aus Köln.\nZwei.\n".encode(),
    "a.jsonl": b'{"id": 1, "text": "Ja"}\n{"text": "Nein"}\n',
    "a.csv": b'id,text\n1,"Ja, so"\n2,Nein\n',
    "a.xml": b'<?xml version="1.0"?><TEI><teiHeader/><text><p>Ja<lb/>so</p></text></TEI>',
    "a.txt.gz": gzip.compress(b"Ja\nNein\n", mtime=0),
}


@pytest.mark.parametrize("name", SAMPLES)
@given(place=st.integers(0, 70), cut=st.integers(0, 4), patch=st.binary(max_size=3))
def test_a_mangled_file_gives_text_or_a_message(tmp_path_factory, name, place, cut, patch):
    path = tmp_path_factory.mktemp("mangled") / name
    path.write_bytes(SAMPLES[name][:place] + patch + SAMPLES[name][place + cut :])
    try:
        assert all(passages(path))
    except InputError as error:
        assert name in str(error)


@given(
    st.lists(st.text('aä ,;"\t\n#', max_size=12), min_size=1, max_size=5), st.sampled_from(",;\t")
)
def test_no_word_of_a_table_is_lost(tmp_path_factory, texts, delimiter):
    path = tmp_path_factory.mktemp("table") / "a.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    assert " ".join(passages(path)).split() == " ".join(texts).split()


def test_an_archive_is_opened_once_and_again_when_it_changes(tmp_path, monkeypatch):
    def lines(count):
        with real(tmp_path / "many.zip", "w") as archive:
            for number in range(count):
                archive.writestr(f"{number:03}.txt", f"Text {number}.")
        passages = read_passages(tmp_path / "many.zip", Reading(), TextSettings())
        return [text for text, *_ in passages]

    real, opened = zipfile.ZipFile, []
    monkeypatch.setattr(zipfile, "ZipFile", lambda path: opened.append(path) or real(path))
    assert lines(40) == [f"Text {number}." for number in range(40)]
    assert (len(lines(3)), len(opened)) == (3, 2)
