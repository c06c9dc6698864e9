"""Changes planted in a real corpus must be found, and shuffled groups must raise few alarms."""

import gzip
import json
import random
import re
from collections import Counter

import pytest
from toy import Folder, shared

pytestmark = [pytest.mark.slow, pytest.mark.planted]
WORD = re.compile(r"[\w-]+")


def plant(folder, seed=1):
    """In a random half of the articles, ten words stand in for the next commonest ones too."""
    with gzip.open(shared("data/corpora/klexikon/klexikon-00.jsonl.gz"), "rt") as file:
        articles = [json.loads(line) for line in file]
    draw = random.Random(seed)
    draw.shuffle(articles)
    counts = Counter(word for article in articles for word in WORD.findall(article["text"]))
    common = [word for word, _ in counts.most_common() if word.isalpha()]
    replaced = {common[rank + 1]: common[rank] for rank in draw.sample(range(0, 800, 2), 10)}
    for number, article in enumerate(articles):
        article["half"] = "ab"[number % 2]
        if number % 2:
            article["text"] = WORD.sub(lambda w: replaced.get(w[0], w[0]), article["text"])
    folder.write("halves.jsonl", "".join(json.dumps(article) + "\n" for article in articles))
    folder.configure(
        corpus=[{"path": "halves.jsonl"}],
        static=[{"name": "word2vec", "algorithm": "word2vec", "threads": 1}],
        change={"by": "half"},
    )
    return set(replaced.values())


def check(folder, planted):
    ranking, controls = folder.table("change/ranking.tsv"), folder.table("change/control.tsv")
    assert [(row["model"], row["words"]) for row in controls] == [
        ("word2vec", "1000"),
        ("gbert-sum-median-median", "1000"),
    ]
    for control in controls:
        top = {
            r["word"] for r in ranking if r["model"] == control["model"] and int(r["rank"]) <= 20
        }
        assert len(top & planted) >= 8
        assert float(control["share_flagged_in_shuffles"]) <= float(control["error_rate"])


def test_planted_changes_are_found(tmp_path, with_punkt):
    folder = with_punkt(Folder(tmp_path))
    planted = plant(folder)
    folder.run("results/change")
    check(folder, planted)
