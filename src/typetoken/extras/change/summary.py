"""The step that measures each comparison with every model, reports it and exports its groups."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import BaseModel

from typetoken.config.change import COLLOCATES
from typetoken.config.schema import TextSettings
from typetoken.core.errors import InputError
from typetoken.core.outline import ModelInfo
from typetoken.core.vectors import Vectors
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.selections.stretches import Stretches
from typetoken.corpus.shards import Shards
from typetoken.corpus.terms.table import Terms, WordClasses
from typetoken.embeddings.distil.variants import PassFiles, StoredSample
from typetoken.extras.change.collocates import company_rows, measure_collocates
from typetoken.extras.change.comparison import Asked, ComparedWords
from typetoken.extras.change.measures import (
    measure_distilled,
    measure_static,
    quoted_rows,
    read_planted,
    sense_cell,
)
from typetoken.extras.change.ranking import FREE_SHUFFLES, Ranking
from typetoken.extras.change.section import ChangeSection
from typetoken.extras.change.word_details import Senses
from typetoken.files.arrow import read_table
from typetoken.files.group_index import Group, write_groups
from typetoken.files.workspace import Workspace
from typetoken.report.section import Section
from typetoken.report.tables import write_frame


def export_groups(
    folder: Path,
    comparison: str,
    groups: Groups,
    document_words: np.ndarray,
    vectors: Mapping[str, Sequence[Vectors]],
) -> Iterator[Group]:
    texts = Path(comparison, Workspace.GROUP_TEXTS)
    for number, name in enumerate(groups.names):
        files = {
            model: Path(comparison, Workspace.GROUP_VECTORS.format(model=model, number=number + 1))
            for model in vectors
        }
        for model, file in files.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            vectors[model][number].write(folder / file)
        yield Group(
            comparison=comparison,
            name=name,
            texts=texts.as_posix(),
            vectors=files,
        )
    write_frame(folder / texts, _texts(groups, document_words))


def _texts(groups: Groups, document_words: np.ndarray) -> pd.DataFrame:
    rows = []
    for number, name in enumerate(groups.names):
        for document in groups.members(number):
            row = {"group": name, "words": int(document_words[document])}
            fields = groups.stretches.metadata[document].items()
            rows.append(row | {f"its_{key}" if key in row else key: value for key, value in fields})
    return pd.DataFrame(rows, dtype=object)


class Files(BaseModel):
    """The stored inputs of one comparison."""

    groups: Path
    words: Path
    quotes: Path
    collocates: Path
    trained: dict[str, dict[str, Path]]  # by model and variant, the true groups first
    planted: dict[str, Path]  # by encoder


def summarise(
    compared: dict[str, Files],
    encoded: dict[str, PassFiles],
    shards: Shards,
    stretches: Path,
    classes: Path,
    folder: Path,
    section: Path,
    models: list[ModelInfo],
    comparisons: dict[str, Asked],
    seed: int,
    deduplicate: bool,
    text: TextSettings,
    terms: Path | None = None,
) -> None:
    out, term_of = Section("change", "Periods or authors", folder), Terms(text, terms)
    stored = {encoder: StoredSample(files) for encoder, files in encoded.items()}
    corpus, kinds = Corpus(shards, stretches), WordClasses(classes)
    # The kind that agrees best with people comes first.
    distilled, static = [m for m in models if m.distilled], [m for m in models if not m.distilled]
    models = [*distilled, ModelInfo(name=COLLOCATES, algorithm=COLLOCATES), *static]
    index: list[Group] = []
    for key, asked in comparisons.items():
        comparison = _Comparison(key, compared[key], asked, stored, corpus.stretches, seed)
        used = [model for model in models if model.name in asked.models]
        rankings = comparison.rankings(used)
        used = [model for model in used if model.name in rankings]
        groups, part = comparison.groups, out.part(asked.options.name)
        report = ChangeSection(part, asked.options, groups, comparison.chosen, rankings)
        report.overview(used)
        report.agreement({term_of(word): rating for word, rating in asked.ratings.items()}, seed)
        report.missing(term_of.each(asked.named))
        senses = comparison.senses(used[0])
        report.words(term_of.each(asked.shown), senses, used[0].distilled, kinds)
        report.controls()
        vectors = {name: ranking.measured.vectors for name, ranking in rankings.items()}
        words = corpus.words_by_document(groups, deduplicate)
        index += export_groups(folder, asked.options.name or "", groups, words, vectors)
    write_groups(folder, index)
    out.write(section)


class _Comparison:
    def __init__(
        self,
        key: str,
        files: Files,
        asked: Asked,
        stored: dict[str, StoredSample],
        texts: Stretches,
        seed: int,
    ) -> None:
        self._key, self._files, self._asked, self._stored = key, files, asked, stored
        self.groups, self.chosen = Groups.read(files.groups, texts), ComparedWords.read(files.words)
        self._divisions = self.groups.shuffles(FREE_SHUFFLES, seed)
        quotes, metadata = read_table(files.quotes, "quotes").to_pandas(), texts.metadata
        self._quotes: pd.DataFrame = quotes.assign(
            metadata=[metadata[document] for document in texts.document[quotes["stretch"]]]
        )

    def rankings(self, models: list[ModelInfo]) -> dict[str, Ranking]:
        files, groups, words = self._files, self.groups, list(self.chosen.words)
        rankings = {}
        for model in models:
            if model.distilled:
                encoder, cell = str(model.encoder), str(model.cell)
                rows = quoted_rows(self._stored[encoder], self._key, cell)
                planted = read_planted(files.planted[encoder], cell)
                measured = measure_distilled(
                    rows, self._quotes, planted, self.chosen, groups, self._divisions
                )
            elif model.name in files.trained:
                runs = list(files.trained[model.name].values())[: len(self._divisions)]
                measured = measure_static(runs, words, groups, self._asked.options.min_count)
            else:
                measured = measure_collocates(files.collocates, len(words), groups, self._divisions)
            ranking = Ranking(
                measured, words, self._asked.options.error_rate, groups.distinct_divisions
            )
            if len(ranking.table):
                rankings[model.name] = ranking
            elif model.algorithm != COLLOCATES or len(models) == 1:
                raise InputError(
                    f"{self._asked.config_key}: {model.name} has no word in all groups. "
                    "Make the groups larger, or leave the model out with 'models'."
                )
        return rankings

    def senses(self, model: ModelInfo) -> Senses:
        """Only an encoder tells senses apart. Collocates can still find typical sentences."""
        if model.distilled:
            stored = self._stored[str(model.encoder)]
            rows = quoted_rows(stored, self._key, sense_cell(stored))
        else:
            rows = company_rows(self._files.collocates, self._quotes["company"])
        return Senses(
            self._quotes, rows, model.distilled, self.groups.names, set(self.chosen.context)
        )
