"""Every table, page and command counts the same words for a group."""

import csv
import json
import re
from collections import Counter
from itertools import permutations

import pytest
import toy
import warm

import typetoken

# Texts of 20 sentences with 8 words each, no sentence in two of them.
_SENTENCES = [
    " ".join(["baba", *words, *toy.WORDS[8 + n % 20 : 12 + n % 20]]) + "."
    for n, words in enumerate(permutations(toy.WORDS[1:8], 3))
]
TEXTS = ["\n".join(_SENTENCES[20 * n : 20 * n + 20]) for n in range(10)]
# The late texts reprint two early ones, and one of their own.
RECORDS = [
    {"id": f"t{number}", "text": TEXTS[text], "period": period, "genre": genre}
    for number, (text, period, genre) in enumerate(
        [
            *((text, "early", "Lyrik") for text in (0, 1, 2, 3)),
            *((text, "late", "Prosa") for text in (0, 1, 4, 5)),
            *((text, "reprints", "lyrik") for text in (6, 7)),
            *((text, "reprints", "Prosa") for text in (8, 8, 9, 9)),
        ]
    )
]
GROUPS = {
    "genre/Lyrik": [r for r in RECORDS if r["genre"].lower() == "lyrik"],
    "genre/Prosa": [r for r in RECORDS if r["genre"] == "Prosa"],
} | {f"period/{p}": [r for r in RECORDS if r["period"] == p] for p in ("early", "late", "reprints")}
WORDS = {
    label: sum(len(line.split()) for line in {s for r in records for s in r["text"].splitlines()})
    for label, records in GROUPS.items()
}


@pytest.fixture(scope="module")
def study(once, with_punkt):
    def run(path):
        folder = with_punkt(toy.Folder(path))
        folder.write("texts.jsonl", "".join(json.dumps(record) + "\n" for record in RECORDS))
        folder.write("pairs.tsv", toy.ratings(20, 3, toy.WORDS[:28]))
        options = {"models": ["collocates"], "min_count": 2, "words": ["baba"]}
        folder.configure(
            corpus=[{"path": "texts.jsonl"}],
            testsets=[{"name": "pairs", "task": "relatedness", "path": "pairs.tsv"}],
            static=[{"name": "m", "algorithm": "ppmi", "dim": 4, "min_count": 1}],
            encoders=[],
            faithfulness=False,
            deduplicate=True,
            change=[
                options | {"name": "genre", "by": "genre"},
                options | {"name": "period", "by": "period", "models": ["m"], "shuffles": 4},
            ],
            evidence={"resamples": 3, "page_words": 0},
        )
        folder.variables = warm.BLANK_FIGURES
        folder.run()

    return toy.Folder(once("groups-agree", run))


def summed(study, table):
    words = Counter()
    for comparison in ("genre", "period"):
        for row in study.table(f"change/{comparison}/{table}"):
            words[f"{comparison}/{row['group']}"] += int(row["words"])
    return words


@pytest.mark.parametrize("table", ["groups.tsv", "texts.tsv"])
def test_the_tables_of_change_have_the_plain_counts(study, table):
    assert list(WORDS.values()) == [960, 960, 640, 640, 640]
    assert summed(study, table) == WORDS


def test_the_word_pages_have_the_plain_counts(study):
    pages = json.loads(study.read("work/extras/word-pages.json"))
    groups, baba = pages["parts"][1:], pages["words"].index("baba")
    assert {part["name"]: part["total"] for part in groups} == WORDS
    assert [part["counts"][baba] for part in groups] == [words // 8 for words in WORDS.values()]


def test_half_of_a_groups_texts_have_half_of_its_words(study):
    files = [file for file in (study.path / "work").rglob("counts.json") if "half-" in str(file)]
    halves = Counter(
        (file.parent.name, json.loads(file.read_text())["words"])
        for file in files
        if "period" in str(file.relative_to(study.path)) and file.parent.name in "01"
    )
    assert halves == {("0", 320): 3, ("1", 320): 3}


def test_a_groups_contexts_come_from_all_its_documents(study):
    results = typetoken.Results(study.path)
    assert results.groups == list(GROUPS)
    for label, records in GROUPS.items():
        contexts = results.contexts("baba", 1000, group=label)
        assert len(contexts) == WORDS[label] // 8
        assert {c.metadata["id"] for c in contexts} <= {record["id"] for record in records}
    chosen = results.contexts("baba", 1000, {"period": "reprints"}, group="genre/Lyrik")
    assert {context.metadata["id"] for context in chosen} == {"t8", "t9"}


def test_check_has_the_plain_counts(study):
    output = study.typetoken("check").output
    rows = re.findall(r"^  words +([\d ]+)$", output, re.M)
    assert [int(cell) for row in rows for cell in row.split()] == list(WORDS.values())


@pytest.mark.parametrize("by", ["genre", "period"])
def test_frequency_has_the_plain_counts(study, by, tmp_path):
    study.typetoken("frequency", "baba", "--by", by, "--export", str(tmp_path / "baba"))
    rows = csv.DictReader((tmp_path / "baba.tsv").read_text().splitlines(), delimiter="\t")
    counted = {f"{by}/{row['group']}": (int(row["words"]), int(row["count"])) for row in rows}
    assert counted == {label: (n, n // 8) for label, n in WORDS.items() if label.startswith(by)}
