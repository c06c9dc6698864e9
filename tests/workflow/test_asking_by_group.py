"""Asking a finished study by group, from Python and with the commands."""

import re

import numpy as np
import pytest
import toy
from gensim.models import KeyedVectors

import typetoken
from typetoken.cli.main import main

DISTILLED = "toy-sum-median-median"


def test_a_groups_neighbours_equal_gensims_on_its_exported_vectors(extras):
    study, path = (
        typetoken.Results(extras.path),
        extras.path / "results/change/vectors/counts/2.bin",
    )
    assert study.groups == ["1800–1849", "1850–1899"]
    peer = KeyedVectors.load_word2vec_format(path, binary=True)
    assert np.array_equal(study.vectors("counts", "1850-1899").matrix, peer.vectors)
    near = study.neighbours("baba", 5, group="1850-1899")["counts"]
    assert [other.word for other in near] == list(dict(peer.most_similar("baba", topn=5)))


def test_contexts_come_from_the_documents_asked_for(extras):
    study = typetoken.Results(extras.path)
    records = [r for r in toy.chronicle() if r["id"].startswith("t1") and r["year"] >= 1850]
    contexts = study.contexts("fifi", 1000, where={"ID": "t1*"}, group="1850-1899")
    assert len(contexts) == sum(record["text"].count("fifi") for record in records)
    assert {c.metadata["id"] for c in contexts} == {record["id"] for record in records}
    phrase = study.contexts("fifi fiku", 1000, where={"id": "t1*", "year": {"min": 1850}})
    assert len(phrase) == sum(record["text"].count("fifi fiku") for record in records) > 0


@pytest.mark.slow
@pytest.mark.studies
def test_only_the_word_that_one_circle_uses_otherwise_differs(explored):
    rows = [r for r in explored.table("evidence/axis_differences.tsv") if r["model"] == "counts"]
    flagged = {(row["group"], row["word"]) for row in rows if float(row["q"]) <= 0.05}
    words = {pair for pair in flagged if not pair[1].startswith("(")}
    assert words == {(toy.CIRCLES[2], "baku")}
    # The mean truly moves too, by a third of that, but that is too little to be flagged here.
    moved = {r["word"]: float(r["difference"]) for r in rows if r["group"] == toy.CIRCLES[2]}
    mean = (moved["baku"] + moved["bafi"] + moved["löma"]) / 3
    assert moved["(mean)"] == pytest.approx(mean, rel=1e-3)  # the table has four digits
    # Five further rows have no true difference. At 5 % each, two flags have a chance of 2 %.
    assert len(flagged - words - {(toy.CIRCLES[2], "(mean)")}) <= 1
    assert "1 of 3 by counts" in explored.read("results/report.html")
    (row,) = [r for r in explored.table("evidence/associations.tsv") if r["model"] == "counts"]
    assert float(row["controlled"]) > 1.5 > abs(float(row["placebo_controlled"]))


@pytest.mark.parametrize("model", ["counts", DISTILLED])
def test_python_agrees_with_the_tables(grouped, model):
    study = typetoken.Results(grouped.path)
    (axis,), (test,) = (grouped.config["evidence"][key] for key in ("axes", "associations"))
    for by_group, name in ((False, "axes"), (True, "axes_by_group")):
        rows = [row for row in grouped.table(f"evidence/{name}.tsv") if row["model"] == model]
        values = study.axis(axis["words"], axis["poles"], model, by_group).values[: len(rows)]
        for column in {"low", "controlled_high"} & set(values):
            expected = [float(row[column] or "nan") for row in rows]
            assert list(values[column]) == pytest.approx(expected, 5e-4, 1e-6, nan_ok=True)
        assert (values["high"] > values["low"]).mean() > 0.9
    rows = [r for r in grouped.table("evidence/associations_by_group.tsv") if r["model"] == model]
    values = study.association(test["targets"], test["attributes"], model, True).values
    assert list(values["value"]) == pytest.approx(
        [float(row[column]) for row in rows for column in ("effect", "placebo") if column in row],
        rel=5e-4,
        abs=1e-6,
    )


def test_project_and_weat_by_group_agree_with_the_tables(grouped):
    study = typetoken.Results(grouped.path)
    (axis,), (test,) = (grouped.config["evidence"][key] for key in ("axes", "associations"))
    for row in grouped.table("evidence/associations_by_group.tsv")[:2]:
        weat = study.weat(test["targets"], test["attributes"], "counts", row["group"])
        assert weat.effect == pytest.approx(float(row["effect"]), 5e-4, 1e-4)
    for row in grouped.table("evidence/axes_by_group.tsv"):
        if (row["model"], row["word"]) == ("counts", "baku"):
            placed = study.project(["baku"], axis["poles"], "counts", group=row["group"])
            assert placed["baku"] == pytest.approx(float(row["position"]), 5e-4, 1e-4)


@pytest.mark.parametrize(
    ("arguments", "code", "expected"),
    [
        ("neighbours baku --group 1800-1849 -n 1", 0, r"counts\n.* [01]\.\d\d ba\w+\n"),
        ("contexts baku --group 1800-1849 --where id=t0 -n 1", 0, r"\[baku\](.|\n)*1800"),
        (
            "axis baku,fehlt --poles baba deba",
            0,
            r"baku +-0\.\d\d \(-.* to .*\)(.|\n)*vector: fehlt",
        ),
        (
            "axis baku --poles baba deba --by-group",
            0,
            r"1899 minus 1800–1849 +by chance +q\n +baku",
        ),
        (
            "association --targets bago,bama dego --attributes baba deba",
            0,
            r"\(effect\) +\+1",
        ),
        ("neighbours baku --group y", 1, "no group 'y'"),
        ("axis baku --poles baba fehlt", 1, "none of these pole words has a vector: fehlt"),
        ("axis baku --poles baba baba,deba", 1, "'baba' is in both lists"),
        ("axis baku --poles baba deba --by-group x", 1, "no comparison 'x'"),
        ("axis baku --poles baba deba --model count", 1, "Did you mean 'counts'"),
    ],
)
def test_commands(extras, capfd, arguments, code, expected):
    assert main([*arguments.split(), "-d", str(extras.path)]) == code
    assert re.search(expected, "".join(capfd.readouterr()))


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ({"yaer": 1800}, "No document has a 'yaer'. Did you mean 'year'"),
        ({"year": 1500}, "No document meets"),
        ({"year": {"min": 2, "max": 1}}, "where, year: 'min' lies above 'max'"),
        ("year=1800", "must map fields to conditions"),
    ],
)
def test_a_slip_in_where_is_named(extras, where, message):
    with pytest.raises(typetoken.InputError, match=message):
        typetoken.Results(extras.path).contexts("baba", where=where)
