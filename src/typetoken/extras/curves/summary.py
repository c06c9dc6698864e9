"""The step that scores every model at every size and number of contexts."""

from collections.abc import Iterator
from functools import partial
from operator import itemgetter
from pathlib import Path

import numpy as np
import pandas as pd

from typetoken.config.schema import StaticModel
from typetoken.core.outline import ModelInfo
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.selections.variants import Variant
from typetoken.embeddings.distil.selected import PassFiles, StoredSample, VariantVectors
from typetoken.embeddings.static.algorithms import algorithm_of, epochs_of
from typetoken.evaluation.analysis.scores import described
from typetoken.evaluation.scoring.judge import Scorer
from typetoken.evaluation.testsets.items import Items
from typetoken.extras.curves.figures import curves
from typetoken.extras.curves.scores import (
    FIXED,
    OWN,
    by_size,
    context_counts,
    crossing_in_words,
    crossings,
)
from typetoken.files.vectors import read_vectors
from typetoken.report.section import Section


def summarise(
    corpus: Corpus,
    trained: dict[str, dict[str, Path]],
    vectors: dict[str, Path],
    encoded: dict[str, PassFiles],
    shared: dict[str, Path],
    folder: Path,
    section: Path,
    models: list[ModelInfo],
    variants: list[Variant],
    static: list[StaticModel],
    seed: int,
) -> None:
    """`trained` is by model and variant."""
    items = {name: Items.read(path) for name, path in shared.items()}
    wanted = {word for testset in items.values() for word in testset.words}
    whole = {name: read_vectors(path, wanted) for name, path in vectors.items()}
    vectors_of, total = VariantVectors(corpus, trained, encoded, seed), corpus.words
    distilled = {
        m.name: (vectors_of.stored[str(m.encoder)], str(m.cell)) for m in models if m.distilled
    }
    remade = [model for model in models if model.name in trained or model.distilled]
    smaller = (variant for variant in variants if variant.share(total) < 1)
    shares = dict(sorted(((round(v.share(total) * total), v) for v in smaller), key=itemgetter(0)))
    by_words = {
        words: whole | {model.name: vectors_of(model, share, wanted)[0] for model in remade}
        for words, share in shares.items()
    }
    scorer, out = Scorer(seed), Section("curves", "Curves", folder)
    _sizes(out, *by_size(items, by_words | {total: whole}, distilled, scorer))
    passes = pd.DataFrame(
        {"model": model.name, "words": words, "epochs": epochs, "words_read": words * epochs}
        for model in static
        if algorithm_of(model.algorithm).iterative
        for words, share in (shares | {total: Variant(kind="share", size=1)}).items()
        for epochs in [share.epochs(epochs_of(model, total), total)]
    )
    most = variants[0].max_epochs
    title = f"Smaller samples get more passes, up to {most}, so that each is trained as long"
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
        overtaking = crossings(leads)
        for row in overtaking[overtaking["scored_on"] == OWN].to_dict("records"):
            out.say(crossing_in_words(row))
        out.table("crossings", "Where static models overtake distilled ones", overtaking)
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
