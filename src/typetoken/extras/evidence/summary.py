"""The step that gathers the axes, associations, word fields, senses and neighbours."""

from functools import partial
from pathlib import Path

import pandas as pd
from pydantic import TypeAdapter

from typetoken.config.extras import Evidence
from typetoken.core.neighbours import as_rows
from typetoken.corpus.counts import read_counts
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.selections.variants import true_groups
from typetoken.corpus.terms.table import Terms, WordClasses
from typetoken.explore.draws import of_corpus, of_groups
from typetoken.explore.neighbours import OWN_WORDS, nearest_in_files, neighbour_candidates
from typetoken.explore.text.contexts import Sense
from typetoken.extras.evidence.axes_section import AxesSection, if_possible, methods
from typetoken.extras.evidence.word_fields import draw_maps, map_points
from typetoken.files.group_index import read_groups
from typetoken.files.vectors import read_vectors
from typetoken.files.versioned_json import read_stored, read_words
from typetoken.report.section import Section
from typetoken.report.tables import stacked

TYPICAL = 5
_MAP = (
    "Words that are used alike lie close together. A flat map keeps only the stated share of how "
    "they differ, so a line joins each word to the one in the field that is truly nearest."
)


def summarise(
    corpus: Corpus,
    counts: Path,
    words: Path,
    vectors: dict[str, Path],
    shared_by_all: list[Path],
    trained: dict[str, dict[str, Path]],
    distilled: dict[str, Path],
    folder: Path,
    section: Path,
    options: Evidence,
    titles: dict[str, str | None],
    named: list[str],
    measured: list[str],
    seed: int,
    terms: Terms,
    compared: Path | None = None,
    senses: Path | None = None,
    classes: Path | None = None,
) -> None:
    """`titles` are the comparisons' names in the report, and `compared` is their results."""
    out = Section("evidence", "Words", folder)
    named, options = terms.each(named), options.with_words(lambda words, _: terms.each(words))
    if measured := terms.each(measured):
        folders = trained | {
            model: {variant.name: variant for variant in parent.iterdir()}
            for model, parent in distilled.items()
        }
        for comparison, title in titles.items():
            groups = corpus.groups(comparison)
            draws = {
                model: of_groups(groups, comparison, folders[model], measured)
                for model in vectors
                if true_groups(comparison).name in folders.get(model, {})
            }
            AxesSection(out.part(title), options, draws).by_group(groups)
        draws = {
            model: of_corpus(corpus, path, folders.get(model, {}), measured)
            for model, path in vectors.items()
        }
        whole = corpus.groups(None)
        AxesSection(out, options, draws).in_corpus(whole, seed, asks=not titles)
        out.data("methods", methods(options, whole, list(map(corpus.groups, titles))))
    spaces = {"": {model: {"": path} for model, path in vectors.items()}}
    for group in read_groups(compared) if compared else ():
        for model in (model for model in vectors if model in group.vectors):
            models = spaces.setdefault(f"+{group.comparison or 'groups'}", {})
            models.setdefault(model, {})[group.name] = group.vectors[model]
    _fields(out, options, spaces)
    if senses:
        by_word = TypeAdapter(dict[str, list[Sense]]).validate_python(read_stored(senses)["words"])
        _senses(out, by_word)
    among = WordClasses(classes).wanted(neighbour_candidates(counts, shared_by_all))
    listed = read_counts(counts, read_words(words))
    chosen = list(dict.fromkeys([*(w for w in named if w in listed), *listed, *among]))
    if shown := out.mention(read_counts(counts, chosen[: options.page_words])):
        shared = f"Neighbours come from the {len(among):,} words that all models know."
        out.heading("Neighbours")
        out.say(
            f"The search box at the top finds {len(shown):,} words and their neighbours. "
            + (shared if shared_by_all else OWN_WORDS)
        )
        out.rests_on(vectors)
        near = nearest_in_files(vectors, shown, among)
        rows = [row for model, nearest in near.items() for row in as_rows(model, nearest)]
        out.table("neighbours", "Neighbours", pd.DataFrame(rows), shown=30)
    out.write(section)


def _senses(out: Section, senses: dict[str, list[Sense]]) -> None:
    out.heading("Senses")
    if missing := [word for word, clusters in senses.items() if not clusters]:
        out.say("No senses, since the corpus or the encoder lacks the word:", missing)
    rows = [
        {"word": word, "sense": number, "share": sense.share, "silhouette": sense.silhouette}
        | {"sentence": str(context), "source": context.source}
        for word, clusters in senses.items()
        for number, sense in enumerate(clusters, 1)
        for context in sense.contexts[:TYPICAL]
    ]
    title = "Clusters of occurrences, with their most typical sentences"
    out.table("senses", title, pd.DataFrame(rows))


def _fields(out: Section, options: Evidence, spaces: dict[str, dict[str, dict[str, Path]]]) -> None:
    """`spaces` has the vector files by the ending of the figure's name, by model and by group."""
    for field in options.fields:
        out.heading(f"The word field “{field.name}”")
        for ending, models in spaces.items():
            points = {}
            for model, files in models.items():
                with if_possible(out, field.name, model):
                    groups = {name: read_vectors(path, field.words) for name, path in files.items()}
                    points[model] = map_points(groups, field.words)
            if not points:
                continue
            rows = stacked(points)
            out.figure(f"field-{field.name}{ending}", _MAP, partial(draw_maps, rows))
            out.rests_on(points)
            everywhere = set.intersection(*(set(table["word"]) for table in points.values()))
            if missing := [word for word in field.words if word not in everywhere]:
                out.say("Missing from the map above, for want of a vector:", missing)
