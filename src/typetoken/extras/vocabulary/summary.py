"""Says what the whole vocabulary cost, compares the models' neighbours, and exports the vectors."""

import itertools
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from typetoken.core.neighbours import NEIGHBOURS, nearest
from typetoken.core.vectors import Vectors
from typetoken.corpus.counts import read_counts
from typetoken.corpus.sampling.occurrences import Sample
from typetoken.evaluation.scoring.evaluation import BANDS, band_of
from typetoken.explore.neighbours import neighbour_candidates
from typetoken.files.spreadsheets import write_tsv
from typetoken.files.vectors import read_vectors
from typetoken.report.drawing import Drawn, legend_above, marks, panels
from typetoken.report.section import Section

MAX_POINTS = 100_000  # the projector shows no more
WORDS_COMPARED = 2000


def write_projector(folder: Path, model: str, vectors: Vectors, counts: Mapping[str, int]) -> None:
    tensor, metadata = f"{model}.tensor.tsv", f"{model}.metadata.tsv"
    words = vectors.words[:MAX_POINTS]
    np.savetxt(folder / tensor, vectors.matrix[:MAX_POINTS], "%.5g", "\t")
    write_tsv(folder / metadata, ("word", "count"), ((word, counts[word]) for word in words))
    with (folder / "projector_config.pbtxt").open("a", encoding="utf-8") as config:
        config.write(
            f'embeddings {{\n  tensor_name: "{model}"\n  tensor_path: "{tensor}"\n'
            f'  metadata_path: "{metadata}"\n}}\n'
        )


def summarise(
    vectors: dict[str, Path],
    counts: Path,
    samples: dict[str, Path],
    further: dict[str, Path],
    folder: Path,
    section: Path,
) -> None:
    """Each encoder has a sample of the test words and one of all further words."""
    out = Section("vocabulary", "The whole vocabulary", folder)
    shared = neighbour_candidates(counts, vectors.values())
    frequency = read_counts(counts, shared)
    out.say(
        f"All models share {len(shared):,} words. Neighbours and analogies compete over these, and "
        "the folder vocabulary/ has them for the TensorFlow projector."
    )
    costs = [_cost(encoder, sample, further[encoder]) for encoder, sample in samples.items()]
    title = "Sentences encoded, against encoding each word's contexts apart"
    out.table("cost", title, pd.DataFrame(costs))
    asked, neighbours = shared[:: len(shared) // WORDS_COMPARED + 1], {}
    for name, path in vectors.items():
        model = read_vectors(path, set(shared)).only(shared)
        write_projector(folder, name, model, frequency)
        lists = nearest(model, asked, shared)
        neighbours[name] = {word: {n.word for n in near} for word, near in lists.items()}
    if len(vectors) > 1 and len(shared) > 1:
        rows = _agreement(neighbours, frequency)
        caption = (
            f"The share of a word's {NEIGHBOURS} nearest neighbours on which two models agree."
        )
        out.figure("agreement", caption, lambda: _draw(rows))
        out.table("agreement", "Agreement on neighbours", rows)
    out.write(section)


def _cost(encoder: str, *paths: Path) -> dict[str, object]:
    samples = list(map(Sample.read, paths))
    words = sum(int(np.count_nonzero(np.diff(sample.bounds))) for sample in samples)
    encoded = sum(len(np.unique(sample.hashes)) for sample in samples)
    uses = (np.stack([sample.owners.astype(np.uint64), sample.hashes]) for sample in samples)
    apart = sum(np.unique(pairs, axis=1).shape[1] for pairs in uses)
    return {
        "encoder": encoder,
        "words": words,
        "occurrences": sum(len(sample.hashes) for sample in samples),
        "sentences": encoded,
        "sentences_word_by_word": apart,
        "saving": apart / max(encoded, 1),
    }


def _agreement(neighbours: dict[str, dict[str, set[str]]], counts: dict[str, int]) -> pd.DataFrame:
    rows = [
        {"first": first, "second": second, "band": int(band_of(counts[word]))}
        | {"agreement": len(near & neighbours[second][word]) / len(near)}
        for first, second in itertools.combinations(neighbours, 2)
        for word, near in neighbours[first].items()
    ]
    groups = pd.DataFrame(rows).groupby(["first", "second", "band"], as_index=False)
    table = groups["agreement"].agg(words="size", agreement="mean")
    return table.assign(band=[list(BANDS)[band] for band in table["band"]])


def _draw(rows: pd.DataFrame) -> Drawn:
    figure, (panel,) = panels(1, 1, 2.6)
    pairs = rows["first"] + " and " + rows["second"]
    bands = [band for band in BANDS if band in set(rows["band"])]
    for pair, mark in marks(pairs).items():
        of_pair = rows[pairs == pair]
        panel.plot(of_pair["band"].map(bands.index), of_pair["agreement"], label=pair, **mark)
    panel.set_xticks(range(len(bands)), bands)
    panel.set(xlabel="occurrences of the word", ylabel="shared neighbours", ylim=(0, None))
    panel.grid(axis="y")
    legend_above(figure, panel, 2)
    return figure, rows
