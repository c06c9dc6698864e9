"""Reading: a folder of small files, word-tagged TEI, and a file past the unpacking limit."""

import gzip
import itertools
import json
import random
import resource
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from benchmarks import inputs
from benchmarks.harness import apart, race, require, row
from typetoken.config.sources import Reading
from typetoken.config.text import TextSettings
from typetoken.core.errors import InputError
from typetoken.corpus.tokens.tokenise import tokenise
from typetoken.files.arrow import read_facts, read_table
from typetoken.files.workspace import Workspace
from typetoken.plan.study import PUNKT
from typetoken.sources.locate import Locator

LETTERS, LETTER_WORDS = 10_000, 250
TAGGED_BYTES, UNPACKED_BYTES = 250_000_000, 1_000_000_000


def _sentences() -> Iterator[str]:
    return itertools.cycle([passage.text for passage in inputs.passages(LETTERS * LETTER_WORDS)])


def _write_letters(count: int) -> None:
    sentences = _sentences()
    for number in range(count):
        lines: list[str] = []
        while sum(line.count(" ") + 1 for line in lines) < LETTER_WORDS:
            lines.append(next(sentences))
        path = Path(f"letters/{1800 + number % 50}/{number}.txt")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(lines), encoding="utf-8")
    shutil.make_archive("letters", "zip", "letters")


def counting(source: str) -> Callable[[], Any]:
    """A whole run on one core, from planning to the word counts."""
    folder = Path(f"study-of-{source}")
    config = {"corpus": [{"path": f"../{source}"}], "encoders": []}
    punkt = folder / Locator().locate_one(PUNKT, "").path
    command = [sys.executable, "-m", "typetoken", "run", Workspace.COUNTS, "--cores", "1"]

    def work() -> dict[str, Any]:
        shutil.rmtree(folder, ignore_errors=True)
        punkt.parent.mkdir(parents=True)
        shutil.copy("punkt.whl", punkt)
        (folder / "study.yaml").write_text(json.dumps(config))
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        require(not done.returncode, done.stderr[-2000:])
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return {
            "words": read_facts(folder / Workspace.COUNTS, "counts")["words"],
            "cpu": after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime,
        }

    return work


def letters(count: int = LETTERS, rounds: int = 3) -> Iterator[str]:
    apart(_write_letters, count)
    packed, loose = race([counting, "letters.zip"], [counting, "letters"], rounds=rounds)
    require(packed.result["words"] == loose.result["words"], "words")
    cost = loose.result["cpu"] / packed.result["cpu"]
    yield row(f"{count:,} letters in a folder, against a zip: {cost:.2f}× the CPU", packed, loose)


def _write_novel(size: int) -> None:
    """With and without word tags, each as one work in one division."""
    with (
        Path("tagged.xml").open("w", encoding="utf-8") as tagged,
        Path("plain.xml").open("w", encoding="utf-8") as plain,
    ):
        for file in (tagged, plain):
            file.write('<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/><text><body><div>')
        for sentence in _sentences():
            words = [word for word in sentence.split() if word.isalpha()]
            tags = (f"<w lemma={quoteattr(w.lower())} pos='X'>{escape(w)}</w>" for w in words)
            size -= tagged.write(f"<p><s>{''.join(tags)}<pc pos='PUNCT'>!</pc></s></p>\n")
            plain.write(f"<p>{' '.join(words)}!</p>\n")
            if size <= 0:
                break
        for file in (tagged, plain):
            file.write("</div></body></text></TEI>")


def tokenising(name: str) -> Callable[[], Any]:
    sentences, counts = Path(f"{name}.sentences"), Path(f"{name}.counts")

    def work() -> int | str:
        try:
            tokenise(
                Path(name),
                [],
                Path("punkt.whl"),
                sentences,
                counts,
                Reading(),
                None,
                TextSettings(),
            )
        except InputError as error:
            return str(error)
        return int(read_table(counts, "counts")["count"].to_numpy().sum())

    return work


def tagged_tei(size: int = TAGGED_BYTES) -> Iterator[str]:
    apart(_write_novel, size)
    plain, tagged = race([tokenising, "plain.xml"], [tokenising, "tagged.xml"], rounds=1)
    require(plain.result == tagged.result, "words")
    yield row(f"{size / 1e6:.0f} MB of word-tagged TEI, against it without tags", plain, tagged)


def _write_trap(size: int) -> None:
    """Real sentences, repeated so often that they shrink to just under a 200th."""
    draw, sentences = random.Random(0), _sentences()
    with gzip.open("trap.txt.gz", "wb") as file:
        while size > 0:
            line = f"{next(sentences)[:60]}\n".encode()
            size -= file.write(line * draw.randint(1500, 2500))


def unpacking() -> Callable[[], Any]:
    def work() -> None:
        with gzip.open("trap.txt.gz") as file:
            while file.read(1 << 20):
                pass

    return work


def refusal(size: int = UNPACKED_BYTES) -> Iterator[str]:
    _write_trap(size)
    unpacked, refused = race([unpacking], [tokenising, "trap.txt.gz"])
    require("times its size" in str(refused.result), "the file was not refused")
    yield row(f"refusing a gzip file of {size / 1e6:,.0f} MB, against unpacking", unpacked, refused)
