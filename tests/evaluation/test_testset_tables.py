import csv
import re

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from typetoken.core.errors import InputError
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.tables import read_items, read_word_list
from typetoken.files.inputs import InputFile
from typetoken.files.spreadsheets import write_tsv

PAIRS = [Item(("Löwe", "null"), 7.5), Item(("NA", "nan"), 2.0)]


@pytest.fixture
def items(tmp_path):
    def read(text, task="relatedness", encoding="utf-8"):
        (tmp_path / "mine.tsv").write_bytes(text.encode(encoding))
        return read_items(InputFile(tmp_path / "mine.tsv"), task)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "word1\tword2\tscore\nLöwe\tnull\t7.5\nNA\tnan\t2\n",
        "Löwe\tnull\t7.5\nNA\tnan\t2",
        "Löwe;null;7,5\r\n;;\r\nNA;nan;2,0;\r\n",
        "sep=;\nWort 1;Wort 2;Bewertung\nLöwe;null;7,5\nNA;nan;2\n",
        'word1,word2,score\n"Löwe", "null","7,5"\nNA,nan,2\n',
        "Löwe null 7,5\nNA   nan 2\n",
        "Meine Paare, Stand Mai\n\nword1\tword2\tscore\nLöwe\tnull\t7.5\n\nNA\tnan\t2\n",
        "Meine Paare\nLöwe\tnull\t7.5\nNA\tnan\t2\n",
        "\tScore\tWord1\tWord2\tnote\n0\t7.5\tLöwe\tnull\tja\n1\t2\tNA\tnan\n",
        "# Notiz\n\tLöwe \tnull\t7.5\n\tNA\tnan\t2\n",
    ],
)
def test_tables_as_people_save_them(items, text, encoding):
    assert items(text, encoding=encoding) == PAIRS


def test_an_excel_sheet(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Titel"],
        [],
        ["word1", "word2", "score"],
        ["Löwe", "null", 7.5],
        ["NA", "nan", 2],
    ):
        book.active.append(row)
    book.save(tmp_path / "mine.xlsx")
    assert read_items(InputFile(tmp_path / "mine.xlsx"), "similarity") == PAIRS


def test_a_lone_quote_swallows_no_row(items):
    assert [item.words for item in items('a\t"\t1\nb\tc\t2\n')] == [("a", '"'), ("b", "c")]


def test_analogy_tables(items):
    for header in ("", ": capitals\n", "a a_prime b b_prime\n"):
        assert items(f"{header}Rom Italien Bern Schweiz\n", "analogy") == [
            Item(("Rom", "Italien", "Bern", "Schweiz"))
        ]


def test_choice_and_relation_tables(items):
    questions = [Item(("a", "b", "c", "d")), Item(("e", "f", "g"))]
    for header in ("", "cue\tanswer\tdistractor\n", "cue\tanswer\tdistractor1\tdistractor2\n"):
        assert items(f"{header}a\tb\tc\td\ne\tf\tg\n", "choice") == questions
    for header in ("", "relation\tword1\tword2\n"):
        assert items(f"{header}Teil von\ta\tb\n", "relation") == [Item(("a", "b"), "Teil von")]


@pytest.mark.parametrize(
    ("text", "task", "message"),
    [
        ("a\tb\t1\nc\td\thoch\n", "similarity", "line 2: 'hoch' is not a number"),
        ("c\td\thoch\na\tb\t1\n", "similarity", "line 1: 'hoch' is not a number"),
        ("a\tb\t1\n\nc\td\t\n", "similarity", "line 3: the score is missing"),
        ("c\td\na\tb\t1\n", "similarity", "line 1: the score is missing"),
        ("a b N 1\nc d N 2\ne f N NA\n", "similarity", "line 3: 'NA' is not a number"),
        ("a\tb\tnan\n", "similarity", "line 1: 'nan' is not a number"),
        ("a,b,7,5\n", "similarity", "line 1: there are 4 cells instead of 3"),
        ("a\tb\tc\tb\n", "choice", "line 1: the answer 'b' is also a distractor"),
        ("a\tb\tc\nd\te\n", "choice", "line 2: the distractor is missing"),
        ("answer,distractor1,distractor2\na,b,c\n", "choice", "line 1: the header has no 'cue'"),
        ("word1\tword2\tscore\n", "similarity", "has no items"),
        ("", "relation", "has no items"),
    ],
)
def test_slips_name_file_and_line(items, text, task, message):
    with pytest.raises(InputError, match=f"mine.tsv,? {re.escape(message)}"):
        items(text, task)


@given(st.binary(max_size=60) | st.text('ab1,;\t\n\r" #.', max_size=40).map(str.encode))
def test_any_bytes_give_items_or_a_message(tmp_path_factory, content):
    path = tmp_path_factory.mktemp("table") / "mine.tsv"
    path.write_bytes(content)
    for task in ("similarity", "choice", "relation"):
        try:
            assert all(all(item.words) for item in read_items(InputFile(path), task))
        except InputError as error:
            assert "mine.tsv" in str(error)


def test_word_lists(tmp_path):
    (tmp_path / "words.txt").write_bytes("Löwe \r\n\r\nzu Hause\r\nnull;\r\n".encode("utf-16"))
    assert read_word_list(InputFile(tmp_path / "words.txt")) == ["Löwe", "zu Hause", "null"]


def test_exported_words_are_no_formulas(tmp_path):
    write_tsv(tmp_path / "t.tsv", ["word", "score"], [("=Summe", -0.5), ("a\tb", float("nan"))])
    rows = list(csv.reader((tmp_path / "t.tsv").read_text().splitlines(), delimiter="\t"))
    assert rows[1:] == [["'=Summe", "-0.5"], ["a\tb", ""]]


@pytest.mark.parametrize(
    "text",
    [
        "#W1:W2:GOLD:POS\nLöwe:null:7.5:n\nNA:nan:2:v\n",
        "Löwe\tnull\tN\t7.5\tSYNONYMS\nNA\tnan\tV\t2\tNONE\n",
        "Löwe\tnull\t7.5\t7\t8\nNA\tnan\t2\t1\t2\t3\n",
        "Löwe,null,7,8,7.5\nNA,nan,1,3,2\n",
        "1\tLöwe\tnull\t7.5\n2\tNA\tnan\t2\n",
        "Löwe-n null-j 7.5\nNA-n nan-v 2\n",
    ],
)
def test_published_layouts(items, text):
    assert items(text) == PAIRS


def test_a_score_is_never_guessed(items):
    with pytest.raises(InputError, match="Further columns need a header"):
        items("a\tb\t1\t9\t2\nc\td\t8\t1\t1\n")
    assert items("T-n\tT-Shirt\t1\n")[0].words == ("T-n", "T-Shirt")


def test_stray_quotes_swallow_no_rows_between_them(items):
    assert len(items('a\t"b\t1\nc\td\t2\ne\tf"\t3\n')) == 3
