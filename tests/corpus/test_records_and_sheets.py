"""JSON, CSV and workbooks, as a corpus and as a side table, the way people save them."""

import base64
import datetime
import json
import lzma
import zipfile

import formats
import openpyxl
import pytest
from as_read import documents, texts, written

from typetoken.core.errors import InputError
from typetoken.evaluation.testsets.tables import read_items
from typetoken.files.inputs import InputFile

RECORDS = [{"year": 1850, "text": "Der Bär."}, {"year": 1851, "text": "Die Mühle."}]
TEXTS = [["year", "text"], [1850, "Der Bär."], [1851, "Die Mühle."]]
NOTES = [["Typed in May."]]
# Written by xlwt: a sheet of notes, and one of two texts whose author's cells are merged.
XLS = (
    "/Td6WFoAAATm1rRGAgAhARYAAAB0L+Wj4BX/Ao9dAGgzvhyGMHdg9KSEKkAMHHYngvKRhtyIyie64aC3xgQTZ5vNmLlp"
    "NRUqmeED08XozNH0Sz/ZqCLxYNmwx+4v1UI+paOKIneBVRFwGzT6D/ujymYAx2HNK6igkCGXYQa6acGNE53j3AJ0RT5n"
    "ICFqJsgiAmHzQQ6RS72aaGFB7AQMzE1VFJIDdRhHg7FayNXPrztdBF0nWuaP3iMZI5IGUsrn9w02TrnF4o0q7y3Q1tY7"
    "1fAjCb2WBUT33zK8H7oDGsmLSPsTrucyoJYU0y5UvXAWnVso/zXbwsag+rPLFys4O0UgTgzLHNed3anlu757C798eF6Z"
    "eFL8ONpVG8ZFF3lYNDhhq6RBVKDdxf+0ItnrCcAqE7YxQvLodL9yI/4KiGqj3W/V19t59RNfLJMJjq/Ac3QQ2vxMZJg3"
    "cYdozl798q086vKJt5Sv4tk8vajcPsX5pfYJFc+tSEP26W4r1f1EsuQaVohz2O2jypVupE2bQ+LQ9i4/eYyvVwUzwlSF"
    "vMF05Q4nTstx6iwj+Rs1yG72x/5UgviGGJSQ3pCk0nBPKGRGkHDnAkjUUjo+51nFKbHhShD0V9dtMol/kS9/g0ubJka3"
    "ENnzjKZINN6td0BobUeGxV9MDM/xxDtzwDv8FDWQZBWKg4QKAozZ3gKY1g6zvWTwIzBciyxye+sKyJgfk7wwrmprcboc"
    "93jUGKTQIG8b/XJYmf0MZuzokF82Ilmk9C+upfQBkV4fk8ork+IWYBSQTRFwDRVH6EGJzoD762aM12/xfUKpacAjYmWI"
    "0uqhOMy83zRfQiwk3bGjPYlA5O3BKn72qqkPDT3acTijHDKqBwq/4CqoaUdSJa8pdJZBf/gw9YyfErQ09/wdfQAAAF48"
    "4TKPmPFPAAGrBYAsAAA/s2CkscRn+wIAAAAABFla"
)


def workbook(path, hidden=(), merged=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    if merged:
        sheet.merge_cells(merged)
    book.save(path)
    return path


def open_document(path, **sheets):
    def cell(value):
        kind = f'"float" office:value="{value}"' if isinstance(value, int) else '"string"'
        shown = f"<text:p>{value}</text:p>"
        return f"<table:table-cell office:value-type={kind}>{shown}</table:table-cell>"

    def table(name, rows):
        body = "".join(f"<table:table-row>{''.join(map(cell, r))}</table:table-row>" for r in rows)
        return f'<table:table table:name="{name}">{body}</table:table>'

    tables = "".join(table(*sheet) for sheet in sheets.items())
    return formats.open_document(path, "spreadsheet", tables)


def dated(path, **options):
    years = [int(document["year"]) for document in documents(path, **options)]
    return list(zip(years, texts(path, **options), strict=True))


EXPECTED = [(1850, "Der Bär."), (1851, "Die Mühle.")]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.txt"])
@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        json.dumps({"schema": {}, "keys": ["year"], "data": RECORDS}, indent=1),
        json.dumps({"articles": RECORDS}),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
        ",\n".join(map(json.dumps, RECORDS)),
    ],
)
def test_json_in_any_layout(tmp_path, name, content):
    assert dated(written(tmp_path / name, content)) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[\n{"text": "a"},\n{"body": "b"}\n]', "line 3: there is no field"),
        ('[\n{"text": "a"},\n{"text": b}\n]', "line 3: broken JSON"),
        ('[\n{"text": "a"},\n', "never closed"),
        ('["a", "b"]', "line 1: not a record"),
        ('{"text": {"0": "a", "1": "b"}}', "'text' is not text"),
        ('{"train": [{"text": "a"}], "test": [{"text": "b"}]}', "only: train, test"),
    ],
)
def test_json_that_is_broken_or_ambiguous(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        texts(written(tmp_path / "a.json", content))


def test_entities_are_letters_but_an_ampersand_stays(tmp_path):
    record = {"author": "Bront&euml;", "text": "caf&eacute; it&amp;#39;s R&D; Sinn&noten &x;"}
    path = written(tmp_path / "a.jsonl", json.dumps(record))
    assert texts(path) == ["café it's R&D; Sinn&noten &x;"]
    assert documents(path)[0]["author"] == "Brontë"


def test_a_column_of_names_is_not_the_corpus(tmp_path, caplog):
    prose = "Der Bär schläft im Wald und träumt vom Sommer und von der Mühle am Bach."
    path = written(tmp_path / "a.csv", f"text,body\n1850-a,{prose}\n")
    assert texts(path, field="text") == ["1850-a"]
    assert not caplog.text
    assert texts(path) == [prose]
    assert "'body' holds far more text than 'text'. 'body' is read" in caplog.text
    assert texts(written(path, f"text,body\nEin kurzer Satz.,{prose}\n")) == ["Ein kurzer Satz."]
    assert "'text' is read" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,year,Year\nJa,1850,1900\n", "line 2: two columns are called 'year'"),
        ("text,year\nJa,1850\nJa, so,\n", "line 3: there are 3 cells under 2 columns"),
    ],
)
def test_cells_that_may_lie_in_the_wrong_column(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        texts(written(tmp_path / "a.csv", content))


def test_joined_tables_missing_values_and_untidy_names(tmp_path):
    header = "author,year,text\n"
    rows = " Mu\u0308ller\xa0 Eva ,1850.0,Ja\nNA,1851,So\nAda,1852,#NAME?\n"
    path = written(tmp_path / "a.csv", (header + rows) * 2)
    assert texts(path) == ["Ja", "So"] * 2
    found = [(d.get("author"), d["year"]) for d in documents(path)]
    assert found == [("Müller Eva", "1850"), (None, "1851")]


@pytest.mark.parametrize(("name", "write"), [("a.xlsx", workbook), ("a.ods", open_document)])
def test_the_sheet_that_has_the_columns(tmp_path, caplog, name, write):
    path = write(tmp_path / name, Notes=NOTES, Texts=TEXTS)
    assert dated(path) == EXPECTED
    write(path, Early=TEXTS[:2], Late=TEXTS[::2])
    with pytest.raises(InputError, match=r"several sheets \(Early, Late\). .* 'sheet'"):
        texts(path)
    assert dated(path, sheet="late") == EXPECTED[1:]
    with pytest.raises(InputError, match=r"no sheet 'Lat'.*Late"):
        texts(path, sheet="Lat")
    assert not caplog.text
    assert dated(write(path, Early=TEXTS[:2], Late=TEXTS[2:])) == EXPECTED[:1]
    assert "If 'Late' continues it" in caplog.text


def test_a_stray_cell_far_from_the_table(tmp_path):
    gap = '<table:table-row table:number-rows-repeated="1000000"><table:table-cell/>'
    stray = '<table:table-cell table:number-columns-repeated="999"><text:p>x</text:p>'
    rows = f"{gap}</table:table-row><table:table-row>{stray}</table:table-cell></table:table-row>"
    path = tmp_path / "a.ods"
    with pytest.raises(InputError, match="spans over 5,000,000 cells"):
        texts(formats.open_document(path, "spreadsheet", f"<table:table>{rows}</table:table>"))


def test_an_old_excel_file(tmp_path):
    path = written(tmp_path / "a.xls", lzma.decompress(base64.b64decode(XLS)))
    assert dated(path) == [(1910, "Der Bär."), (1851, "Die Mühle.")]
    assert [document["author"] for document in documents(path)] == ["Ada", "Ada"]
    with pytest.raises(InputError, match=r"a\.xls is no whole workbook"):
        texts(written(path, path.read_bytes()[:900]))


def test_what_excel_does_to_cells(tmp_path, caplog):
    rows = [
        ["text", "author", "date"],
        ["# 1 ist Ja_x000D_\nso", "Ada", datetime.date(1910, 3, 2)],
        ["#Nein", None, 1851.0],
        ["a" * 32_767, None, 1852],
    ]
    path = workbook(tmp_path / "a.xlsx", ["Draft"], "B2:B3", Draft=TEXTS, Texts=rows)
    assert texts(path)[:3] == ["# 1 ist Ja", "so", "#Nein"]
    found = [(document.get("author"), document["year"]) for document in documents(path)]
    assert found == [("Ada", 1910), ("Ada", 1851), (None, 1852)]
    assert "line 4: the text ends where Excel cuts a cell short" in caplog.text


def test_a_sheet_that_understates_its_size(tmp_path):
    with zipfile.ZipFile(path := workbook(tmp_path / "a.xlsx", Texts=TEXTS)) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    assert b'ref="A1:B3"' in parts["xl/worksheets/sheet1.xml"]
    parts = {name: part.replace(b'ref="A1:B3"', b'ref="A1:B2"') for name, part in parts.items()}
    assert dated(formats.archive(path, parts)) == EXPECTED


@pytest.mark.parametrize("name", ["m.xlsx", "m.ods", "m.jsonl", "m.json"])
def test_side_tables(tmp_path, name):
    rows, side = [["File", "Year"], ["b.txt", 1900], ["a.txt", 1850]], tmp_path / name
    records = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    if name == "m.json":
        written(side, json.dumps(records, indent=1))
    elif name == "m.jsonl":
        written(side, "\n".join(map(json.dumps, records)))
    else:
        (workbook if name == "m.xlsx" else open_document)(side, Notes=NOTES, Texts=rows)
    assert dated(written(tmp_path / "a.txt", "Ja"), side=side) == [(1850, "Ja")]


def test_the_key_names_the_sheet_of_whichever_workbook_has_it(tmp_path):
    tables = {
        name: [["file", "year"], ["a.txt", year]] for name, year in (("A", 1850), ("B", 1900))
    }
    side, text = workbook(tmp_path / "m.xlsx", **tables), written(tmp_path / "a.txt", "Ja")
    assert dated(text, side=side, sheet="b") == [(1900, "Ja")]
    corpus = workbook(tmp_path / "c.xlsx", Early=TEXTS[:2], Late=TEXTS[::2])
    workbook(side, Facts=[["file", "genre"], ["c.xlsx", "Fabel"]])
    assert documents(corpus, side=side, sheet="Late")[0]["genre"] == "Fabel"


def test_the_sheet_of_a_test_set(tmp_path):
    def items(sheet=None, **sheets):
        file = InputFile(workbook(tmp_path / "a.xlsx", **sheets), sheet=sheet)
        return [(*item.words, item.label) for item in read_items(file, "similarity")]

    pair, header = ["Ufer", "Fluss", 8.1], ["word1", "word2", "score"]
    assert items(Notes=NOTES, Pairs=[pair]) == [tuple(pair)]
    assert items(Raters=[["Ada", "May", 3]], Pairs=[header, pair]) == [tuple(pair)]
    assert items("B", A=[header, ["Kahn", "Korn", 1]], B=[header, pair]) == [tuple(pair)]


def test_a_cell_that_is_merged_downwards_in_an_ods_sheet(tmp_path):
    def cell(text, more=""):
        shown = f"<text:p>{text}</text:p>"
        return f'<table:table-cell office:value-type="string" {more}>{shown}</table:table-cell>'

    rows = (
        cell("id") + cell("text") + cell("year"),
        cell("a") + cell("Der Bär.") + cell(1850, 'table:number-rows-spanned="2"'),
        cell("b") + cell("Die Mühle.") + "<table:covered-table-cell/>",
    )
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    table = f'<table:table table:name="a">{body}</table:table>'
    path = formats.open_document(tmp_path / "a.ods", "spreadsheet", table)
    assert dated(path) == [(1850, "Der Bär."), (1850, "Die Mühle.")]
