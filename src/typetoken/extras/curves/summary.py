"""The step that scores every model at every size and number of contexts."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from typetoken.config.schema import StaticModel
from typetoken.core.outline import ModelInfo
from typetoken.corpus.selections.selection import within_share
from typetoken.embeddings.distil.selected import PassFiles, StoredSample
from typetoken.embeddings.static.algorithms import algorithm_of
from typetoken.evaluation.analysis.scores import described
from typetoken.evaluation.scoring.judge import Scorer
from typetoken.evaluation.testsets.items import Items
from typetoken.extras.curves.figures import curves
from typetoken.extras.curves.scores import FIXED, OWN, by_size, context_counts, crossings, told
from typetoken.extras.curves.sizes import epochs_at, share_of
from typetoken.files.arrow import read_facts
from typetoken.files.vectors import read_vectors
from typetoken.report.section import Section


def summarise(
    trained: dict[str, dict[float, Path]],
    vectors: dict[str, Path],
    encoded: dict[str, PassFiles],
    shared: dict[str, Path],
    counts: Path,
    folder: Path,
    section: Path,
    models: list[ModelInfo],
    sizes: list[float],
    static: list[StaticModel],
    max_epochs: int,
    seed: int,
) -> None:
    """`trained` is by model and size."""
    items = {name: Items.read(path) for name, path in shared.items()}
    wanted = {word for own in items.values() for word in own.words}
    whole = {name: read_vectors(path, wanted) for name, path in vectors.items()}
    stored = {encoder: StoredSample(files) for encoder, files in encoded.items()}
    distilled = {m.name: (stored[str(m.encoder)], str(m.cell)) for m in models if m.distilled}
    total, at = read_facts(counts, "counts")["words"], {}
    for size in sorted(sizes, key=lambda size: share_of(size, counts)):
        if (share := share_of(size, counts)) < 1:
            at[round(share * total)] = (
                whole
                | {
                    name: read_vectors(trained[name][size] / "vectors.bin", wanted)
                    for name in trained
                }
                | {
                    name: own.distil(cell, within_share(own.sample.hashes, share, seed), wanted)
                    for name, (own, cell) in distilled.items()
                }
            )
    scorer, out = Scorer(seed), Section("curves", "Curves", folder)
    _sizes(out, *by_size(items, at | {total: whole}, distilled, scorer))
    passes = pd.DataFrame(
        {"model": model.name, "words": words, "epochs": epochs, "words_read": words * epochs}
        for model in static
        if algorithm_of(model.algorithm).iterative
        for words in (*at, total)
        for epochs in [epochs_at(max(words, 1) / total, model, counts, max_epochs)]
    )
    title = f"Smaller samples get more passes, up to {max_epochs}, so that each is trained as long"
    out.table("epochs", title, passes)
    if not (rows := pd.DataFrame(_by_contexts(items, distilled, scorer))).empty:
        caption = "Scores from each word's first contexts, with 95 % intervals."
        out.figure("contexts", caption, partial(curves, rows, "contexts", "contexts per word"))
        out.table("contexts", "Scores by number of contexts", rows)
    out.write(section)


def _sizes(out: Section, scores: pd.DataFrame, leads: pd.DataFrame) -> None:
    if scores.empty:
        out.say("No test set has enough covered items for a curve. Analogies are left out.")
        return
    out.say(
        "Each size is a random sample of the corpus's sentences that contains the smaller ones. "
        "Imported vectors stay as they are."
    )
    if not leads.empty:
        found = crossings(leads)
        for row in found[found["scored_on"] == OWN].to_dict("records"):
            out.say(told(row))
        out.table("crossings", "Where static models overtake distilled ones", found)
    for name, scored_on in (("size", OWN), ("size_fixed_items", FIXED)):
        if len(rows := scores[scores["scored_on"] == scored_on]):
            caption = f"Scores on the items {scored_on}, with 95 % intervals."
            out.figure(name, caption, partial(curves, rows, "words", "words of text"))
    out.table("scores", "Scores by size", scores)
    out.table("leads", "The best static model minus the best distilled one", leads)


def _by_contexts(
    testsets: dict[str, Items], distilled: dict[str, tuple[StoredSample, str]], scorer: Scorer
) -> Iterator[dict[str, object]]:
    wanted = {word for items in testsets.values() for word in items.words}
    for model, (stored, cell) in distilled.items():
        rank = np.arange(len(stored.known)) - stored.sample.bounds[stored.sample.owners]
        for contexts in context_counts(int(rank.max(initial=0)) + 1):
            vectors = stored.distil(cell, rank < contexts, wanted)
            for testset, items in testsets.items():
                if not (covered := items.covered_by(vectors.row)).why_unscored:
                    point = {"testset": testset, "model": model, "contexts": contexts}
                    yield point | described(scorer.main_score(covered, vectors))
