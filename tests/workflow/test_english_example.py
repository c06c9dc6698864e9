"""The manual's example on the State of the Union, with its own config and commands."""

import gzip
import json
import re
import shlex

import pytest
import toy
from toy import ROOT, Folder

pytestmark = [pytest.mark.slow, pytest.mark.studies]


def follow_the_manual(folder, addresses, **changed):
    """Lays out the addresses as their publisher does, and gives each command's output."""
    for number, address in enumerate(addresses):
        folder.write(f"datasets-sotu/data/{number}.json", json.dumps(address))
    folder.write("study.yaml", (ROOT / "studies/state-of-the-union.yaml").read_text())
    folder.configure(**changed)
    commands = re.search(r"```sh\n(.*?)```", (ROOT / "docs/your-corpus.md").read_text(), re.S)[1]
    return [folder.typetoken(*shlex.split(line)[1:]).output for line in commands.splitlines()]


def test_on_made_up_addresses(tmp_path, with_punkt):
    addresses = [
        {
            "year": number + (1800 if record["year"] < 1850 else 1950),
            "name": f"president {number}",
            "text": record["text"].replace("baba", "security").replace("dede", "liberty"),
        }
        for number, record in enumerate(toy.chronicle(16, 100))
    ]
    small = [{"name": "ppmi", "algorithm": "ppmi", "dim": 8}]  # these have only 65 words
    answer, _, _, sentences = follow_the_manual(
        with_punkt(Folder(tmp_path)), addresses, static=small
    )
    assert "security changed in its use beyond chance" in answer
    assert "liberty changed in its use beyond chance" not in answer
    assert len(re.findall(r"\[security\].*\n +.*19\d\d", sentences)) == 5


def test_on_the_real_addresses(tmp_path, with_punkt):
    with gzip.open(toy.shared("data/corpora/sotu/sotu-00.jsonl.gz"), "rt") as lines:
        addresses = [
            {"year": record["year"], "name": record["president"], "text": record["text"]}
            for record in map(json.loads, lines)
        ]
    answer, early, late, _ = follow_the_manual(with_punkt(Folder(tmp_path)), addresses)
    assert "security changed in its use beyond chance" in answer
    assert " safety\n" in early
    assert " social\n" in late
