import csv

import pytest

from typetoken.files.spreadsheets import write_tsv


def written(path, columns, rows):
    write_tsv(path, columns, rows)
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t"))


@pytest.mark.parametrize("text", ["=2+2", "+1", "-a", "@SUM(A1)", "\t=1"])
def test_neither_header_nor_cell_is_a_formula(tmp_path, text):
    rows = written(tmp_path / "a.tsv", ["n", text], [[-1, text]])
    assert rows == [["n", f"'{text}"], ["-1", f"'{text}"]]


@pytest.mark.parametrize("separator", ["\r", "\n", "\t"])
def test_no_formula_breaks_out_of_its_cell(tmp_path, separator):
    text = f"a{separator}=2+2"
    assert written(tmp_path / "a.tsv", [text], [[text]]) == [[text.replace("\r", "\n")]] * 2
