"""Terms against what people have annotated, and in real plays."""

import csv
import gzip
import io
import json
import zipfile
from collections import Counter

from termed import Termed
from toy import shared

from typetoken.corpus.normalise import as_printed


def usages():
    with zipfile.ZipFile(shared("data/eval/usage/dwug_de.zip")) as archive:
        for name in (name for name in archive.namelist() if name.endswith("/uses.csv")):
            lines = io.StringIO(archive.read(name).decode())
            yield from csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)


def targets_missed(folder, punkt):
    """Those that no context of their lemma has at their place, and how many there are in all."""
    uses = list(usages())
    corpus = Termed(folder, punkt, [u["context"] for u in uses], lemmas=True, spelling="modern")
    contexts = corpus.contexts(*corpus.term_of.each(use["lemma"] for use in uses))
    missed = []
    for use in uses:
        start, end = map(int, use["indexes_target_token"].split(":"))
        before, form = as_printed(use["context"][:start]), as_printed(use["context"][start:end])
        if not any(
            c.form == form
            and before.endswith(c.sentence[: c.start])
            and c.sentence in as_printed(use["context"])
            for c in contexts[corpus.term_of(use["lemma"])]
        ):
            missed.append((use["lemma"], form))
    return missed, len(uses)


def test_judged_usages_are_found_under_their_lemma(tmp_path, punkt):
    missed, total = targets_missed(tmp_path, punkt)
    print(f"found: {1 - len(missed) / total:.1%}")
    assert total == 9125
    assert len(missed) <= 0.03 * total, Counter(missed).most_common(20)


def test_todays_spelling_stays(tmp_path, punkt):
    records = gzip.decompress(shared("data/corpora/wikipedia/wikipedia-02.jsonl.gz").read_bytes())
    lines = [line for r in records.splitlines() for line in json.loads(r)["text"].splitlines()]
    corpus = Termed(tmp_path, punkt, lines, spelling="modern")
    changed = sum(int(row["count"]) for row in corpus.listed() if row["by"])
    print(f"changed: {changed / sum(corpus.counts.values()):.3%}")
    assert 0 < changed < 0.0005 * sum(corpus.counts.values())


def test_in_plays_a_word_has_its_old_and_inflected_forms(tmp_path, punkt):
    records = gzip.decompress(shared("data/corpora/gerdracor/gerdracor-00.jsonl.gz").read_bytes())
    lines = [line for r in records.splitlines() for line in json.loads(r)["text"].splitlines()]
    lines = [line for line in lines if "heit" in line or "nädige" in line or "Th" in line]
    corpus = Termed(tmp_path, punkt, lines, lemmas=True, spelling="modern")
    found = corpus.contexts("Freiheit")["Freiheit"]
    assert {"Freiheit", "Freyheit", "Freyheiten"} <= {context.form for context in found}
    assert all(
        any(context.sentence in as_printed(line) for line in lines) for context in found[:30]
    )
    assert {"gnädige Frau", "Gnädige Frau"} <= {c.form for c in corpus.phrase("gnädige Frau")[0]}
    assert corpus.term_of.each(["Thron", "Theater", "Theil"]) == ["Thron", "Theater", "Teil"]
