"""Numbers for people, on the page and in the tables."""

import csv
import re

import numpy as np
import pandas as pd
import pytest

from typetoken.report.tables import shown, write_frame


def written(tmp_path, rows):
    write_frame(tmp_path / "t.tsv", rows)
    with (tmp_path / "t.tsv").open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_a_table_has_four_significant_digits(tmp_path):
    values = [0.123456789, -1.23456789e-5, 12.3456789, 123456.789, 0.5, -0.0, np.nan]
    rows = written(tmp_path, pd.DataFrame({"score": values, "count": 1234567}))
    assert [row["score"] for row in rows] == [
        "0.1235", "-1.235e-05", "12.35", "123457", "0.5", "0", "",
    ]  # fmt: skip
    assert {row["count"] for row in rows} == {"1234567"}


@pytest.mark.parametrize("study", ["finished", "extras"])
def test_only_the_tables_for_programs_have_more_digits(request, study):
    long = re.compile(r"(?m)(?:^|\t)-?(?=\d*\.)[0.]*[1-9](?:\.?\d){4}")
    tables = (request.getfixturevalue(study).path / "results").rglob("*.tsv")
    precise = {table.name for table in tables if long.search(table.read_text(encoding="utf-8"))}
    for_programs = {name for name in precise if name == "grid.tsv" or name.endswith(".tensor.tsv")}
    assert precise - for_programs == {"scores.tsv"}


def test_metadata_are_not_rounded(tmp_path):
    assert written(tmp_path, pd.DataFrame({"id": [1850.12]}, dtype=object)) == [{"id": "1850.12"}]


@pytest.mark.parametrize("rate", [0.01, 0.025, 0.05, 0.1])
def test_a_rounded_q_lies_on_the_side_of_its_verdict(tmp_path, rate):
    steps = np.array([0, 1e-17, 1e-9, 4e-6, 4e-5, 4e-4, 4e-3])
    q = np.concatenate([rate - steps, rate + steps])
    in_file = [float(row["q"]) for row in written(tmp_path, pd.DataFrame({"q": q}))]
    on_page = [float(shown(value, "q")) for value in q.tolist()]
    for rounded in (in_file, on_page):
        assert (np.array(rounded) <= rate).tolist() == (q <= rate).tolist()
        assert rounded == pytest.approx(q, abs=1.001e-3)


@pytest.mark.parametrize(
    ("value", "column", "text"),
    [
        (0.0002, "p", "< 0.001"),
        (0.0, "q", "< 0.001"),
        (0.02, "p", "0.020"),
        (-1e-5, "x", "0.000"),
        (0.00031, "low", "0.0003"),
        (-0.00004, "gain_high", "-0.00004"),
        (0.0046, "lead_low", "0.004"),
        (52.345, "per_million", "52.3"),
        (1234.5678, "per_million", "1,235"),
    ],
)
def test_a_number_on_the_page(value, column, text):
    assert shown(value, column) == text
