"""A made-up language, a random encoder for it, and small studies of both."""

import csv
import json
import os
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar

import numpy as np
import pytest
import yaml

from typetoken.corpus.documents import Passage
from typetoken.embeddings.encoders.adapters import DESCRIPTION, WEIGHTS, Adapter
from typetoken.embeddings.encoders.families import Card
from typetoken.embeddings.encoders.fetch import fetch_encoder
from typetoken.files.vectors import read_vectors

ROOT = Path(__file__).parents[2]
# Another checkout to run, such as an earlier release on which a test must fail.
CHECKOUT = Path(os.environ.get("TYPETOKEN_CHECKOUT", ROOT))
# Tests of the study with two encoders and three groups are too long for each run, and for CI.
EXPLORED = [pytest.mark.slow, pytest.mark.studies]
RELEASES = {"0.2.0": "498a91e", "0.3.0": "0be79cf"}
SYLLABLES = ["ba", "de", "fi", "go", "ku", "lö", "ma", "nü"]
WORDS = [a + b for a in SYLLABLES for b in SYLLABLES]  # those that start alike share a topic
SCORES = ("results/scores.tsv", "results/grid.tsv")


def shared(path):
    reference = ROOT.parent / "shared" / path
    if not reference.exists():
        pytest.skip(f"needs the reference data in ../shared/{path}")
    return reference


def sentences(count, seed, words=WORDS):
    draw = random.Random(seed)
    lines = []
    for _ in range(count):
        topic = draw.choice(words)[:2]
        near = [word for word in words if word.startswith(topic)]
        chosen = [
            draw.choice(near if draw.random() < 0.7 else words) for _ in range(draw.randint(4, 12))
        ]
        lines.append(" ".join(chosen) + ".")
    return "\n".join(lines) + "\n"


def passages(lines):
    return [Passage(line, "{}") for line in lines]


def ratings(count, seed, words=WORDS[:48]):
    draw = random.Random(seed)
    pairs = [draw.sample(words, 2) for _ in range(count)]
    rows = [f"{a}\t{b}\t{5 * (a[:2] == b[:2]) + 5 * draw.random():.2f}\n" for a, b in pairs]
    return "word1\tword2\tscore\n" + "".join(rows)


def save_encoder(folder, seed=0):
    """A BERT of four small layers. Half of the words are one piece, the others two."""
    import torch
    from transformers import BertConfig, BertModel

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", "[", "]", "SEP", *WORDS[::2]]
    pieces += SYLLABLES + [syllable.title() for syllable in SYLLABLES]
    pieces += [f"##{syllable}" for syllable in SYLLABLES]
    torch.manual_seed(seed)
    config = BertConfig(
        vocab_size=len(pieces), hidden_size=16, num_hidden_layers=4, num_attention_heads=2,
        intermediate_size=32, initializer_range=0.3,
    )  # fmt: skip
    BertModel(config).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(pieces), encoding="utf-8")


def save_adapter(folder, base):
    """Random weights for the last layer of that encoder."""
    import torch
    from safetensors.torch import save_file

    torch.manual_seed(0)
    shapes = {"head.weight": (16, 16), "head.bias": (16,)}
    shapes |= {
        "encoder.layer.3.output.dense.up": (16, 2),
        "encoder.layer.3.output.dense.down": (2, 32),
    }
    folder.mkdir()
    save_file({name: torch.randn(shape) / 4 for name, shape in shapes.items()}, folder / WEIGHTS)
    Adapter(base=str(base), revision="", summed=2).write(folder / DESCRIPTION)


def card_of(folder, model, content):
    fetch_encoder(folder / "card.json", str(model), None, content)
    return Card.read(folder / "card.json")


@dataclass
class Run:
    code: int
    output: str

    @property
    def jobs(self):
        return Counter(re.findall(r"Finished jobid: \d+ \(Rule: (\w+)\)", self.output))

    @property
    def encoded(self):
        counts = re.findall(r"encoded ([\d,]+) sentences", self.output)
        return sum(int(count.replace(",", "")) for count in counts)


@dataclass
class Folder:
    """A study's folder, with the checkout that runs it.

    Its commands start warm (see warm.py), unless it is `cold` or a command gets an environment
    or other options of its own, which a library may read when it is imported.
    """

    path: Path
    root: Path = CHECKOUT
    cold: bool = False
    variables: dict[str, str] = field(default_factory=dict)  # those that a warm start heeds
    warm_python: ClassVar[str] = sys.executable

    def write(self, name, text):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_text(text, encoding="utf-8")

    def read(self, name):
        return (self.path / name).read_text(encoding="utf-8")

    @property
    def config(self):
        return yaml.safe_load(self.read("study.yaml"))

    @property
    def environment(self):
        return os.environ | self.variables | {"PYTHONPATH": str(self.root / "src")}

    def configure(self, **keys):
        earlier = self.config if (self.path / "study.yaml").exists() else {}
        self.write("study.yaml", yaml.safe_dump(earlier | keys))

    def configure_encoder(self, **keys):
        self.configure(encoders=[self.config["encoders"][0] | keys])

    def command(self, *options):
        snakefile = ["--snakefile", str(self.root / "Snakefile"), "--configfile", "study.yaml"]
        return [sys.executable, "-m", "snakemake", *snakefile, "--cores", "2", *options]

    def call(self, command, ok=True, **options):
        if command[0] == sys.executable and not (self.cold or options):
            command = [self.warm_python, *command[1:]]
        options.setdefault("env", self.environment)
        done = subprocess.run(
            command, cwd=self.path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
            **options,
        )  # fmt: skip
        assert (done.returncode == 0) == ok, done.stdout[-5000:]
        assert "Traceback" not in done.stdout, done.stdout[-5000:]
        return Run(done.returncode, done.stdout)

    def run(self, *options, ok=True, **keywords):
        return self.call(self.command(*options), ok, **keywords)

    def typetoken(self, *arguments, ok=True, **environment):
        options = {"env": self.environment | environment} if environment else {}
        return self.call([sys.executable, "-m", "typetoken", *arguments], ok, **options)

    def copy(self, target):
        return replace(self, path=shutil.copytree(self.path, target, dirs_exist_ok=True))

    def contents(self, below):
        files = (self.path / below).rglob("*")
        return {file.relative_to(self.path): file.read_bytes() for file in files if file.is_file()}

    def table(self, name):
        rows = self.read(f"results/{name}").splitlines()
        return list(csv.DictReader(rows, delimiter="\t"))


def toy_study(path):
    folder = Folder(path)
    folder.write("texts/a.txt", sentences(300, 1))
    folder.write("texts/b.txt", sentences(300, 2))
    folder.write("pairs.tsv", ratings(40, 3))
    save_encoder(path / "encoder")
    folder.configure(
        corpus=[{"path": "texts/*.txt"}],
        testsets=[{"name": "pairs", "task": "relatedness", "path": "pairs.tsv"}],
        static=[{"name": "w2v", "algorithm": "word2vec", "dim": 8, "threads": 1, "epochs": 5}],
        encoders=[{"name": "toy", "model": "encoder", "contexts": 4}],
        grid="centroids",
        faithfulness=False,
    )
    return folder


HOSTILE = "=1+1</script><img src=x onerror=alert(1)>\x1b[31m"


def chronicle(documents=24, lines=50):
    """Texts by year. From 1850 on, baba also stands wherever nünü would."""
    records = []
    for number in range(documents):
        year, text = 1800 + 100 * number // documents, sentences(lines, 10 + number)
        text = text.replace("nünü", "baba") if year >= 1850 else text
        records.append({"id": f"t{number}", "title": HOSTILE, "year": year, "text": text})
    return records


def study_with_extras(path):
    folder = toy_study(path)
    # Release 0.2.0 runs this study too, and lacks the key.
    folder.write("study.yaml", folder.read("study.yaml").replace("faithfulness: false\n", ""))
    folder.write("chronicle.jsonl", "".join(json.dumps(record) + "\n" for record in chronicle()))
    folder.write("synonyms.txt", "".join(f"{s}ba;{s}de;{s}fi\n" for s in SYLLABLES))
    folder.write("changed.csv", "word;change\nbaba;3\nfifi;1\ngogo;0\nkuku;0,5\nfehlt;2\n")
    male, female = ["baba", "bade", "bafi"], ["deba", "dede", "fehlt"]
    folder.configure(
        corpus=[{"path": "chronicle.jsonl"}],
        static=[{"name": "counts", "algorithm": "ppmi", "dim": 8}],
        grid="none",
        derived=[{"name": "both", "of": ["counts", "toy-sum-median-median"], "retrofit": 1}],
        thesaurus={"name": "mine", "path": "synonyms.txt"},
        vocabulary=True,
        recommend=True,
        curves={"sizes": [2500, 10**9]},
        stability={"runs": 2},
        change={
            "by": "year",
            "width": 50,
            "shuffles": 4,
            "ratings": "changed.csv",
            "words": ["baba"],
        },
        evidence={
            "senses": ["baba", "fehlt"],
            "axes": [{"name": "a", "poles": [male, female], "words": ["baku", "deku", "maku"]}],
            "associations": [
                {"name": "w", "targets": [WORDS[3:8], WORDS[11:16]], "attributes": [male, female]}
            ],
        },
    )
    return folder


CIRCLES = ["_x", "plain", "മലയാളം"]


def circles():
    """Texts of three circles. The last one has exchanged baku and deku."""
    records = []
    for number in range(48):
        circle, text = CIRCLES[number % 3], sentences(40, 100 + number)
        if circle == CIRCLES[2]:
            text = re.sub("(ba|de)ku", lambda m: "deku" if m[1] == "ba" else "baku", text)
        text += sentences(1, number, ["zuba", "zude", "zufi"])  # too rare to be compared
        facts = {"id": f"t{number}", "title": HOSTILE, "year": 1800 + 2 * number, "circle": circle}
        records.append(facts | {"text": text})
    return records


def study_to_explore(path):
    """With two encoders, which share their weights and so their states."""
    folder = toy_study(path)
    folder.write("circles.jsonl", "".join(json.dumps(record) + "\n" for record in circles()))
    poles, (encoder,) = [["baba", "bade"], ["deba", "dede"]], folder.config["encoders"]
    folder.configure(
        corpus=[{"path": "circles.jsonl", "where": {"year": {"min": 1800}}}],
        static=[{"name": "counts", "algorithm": "ppmi", "dim": 8}],
        encoders=[encoder, encoder | {"name": "other", "contexts": 2}],
        change={
            "by": "circle", "models": ["counts", "toy-sum-median-median"], "shuffles": 8,
            "max_words": 20, "contexts": 8, "words": ["baku"],
        },
        evidence={
            "page_words": 0, "resamples": 5, "senses": ["baba", "zuba"],
            "gendered_nouns": [WORDS[32:44], WORDS[48:60]],
            "axes": [{"name": "a", "poles": poles, "words": ["baku", "bafi", "löma", "fehlt"]}],
            "associations": [
                {"name": "w", "targets": [WORDS[5:8], WORDS[13:16]], "attributes": poles}
            ],
            "fields": [{"name": "f", "words": [*WORDS[:5], *WORDS[8:13]]}],
        },
    )  # fmt: skip
    return folder


def texts_by_group(folder):
    """Of a study whose corpus is one file of records: each group's texts by their ids."""
    records = map(json.loads, folder.read(folder.config["corpus"][0]["path"]).splitlines())
    texts, groups = {record["id"]: record["text"] for record in records}, {}
    for row in folder.table("change/texts.tsv"):
        groups.setdefault(row["group"], {})[row["id"]] = texts[row["id"]]
    return groups


def assert_same_results(actual, expected, tolerance=1e-4):
    """Equal as the manual defines it: vectors to 1e-4, scores of centroid cells to 0.002."""
    for name in ("scores.tsv", "grid.tsv"):
        if not (expected.path / "results" / name).exists():
            continue
        mine, theirs = actual.table(name), expected.table(name)
        assert len(mine) == len(theirs) > 0
        for a, b in zip(mine, theirs, strict=True):
            assert a | {"score": ""} == b | {"score": ""}
            if "medoid" not in "".join(a.values()):
                assert float(a["score"]) == pytest.approx(float(b["score"]), abs=0.002)
    files = [sorted((folder.path / "results/vectors").iterdir()) for folder in (actual, expected)]
    assert [file.name for file in files[0]] == [file.name for file in files[1]]
    for pair in zip(*files, strict=True):
        a, b = (read_vectors(file) for file in pair)
        assert a.words == b.words
        errors = np.linalg.norm(a.matrix - b.matrix, axis=1) / np.linalg.norm(b.matrix, axis=1)
        assert errors.max() < tolerance
