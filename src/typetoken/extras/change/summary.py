"""The step that measures each comparison with every model, reports it and exports its groups."""

from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import BaseModel

from typetoken.config.extras import COLLOCATES
from typetoken.core.cells import state_names
from typetoken.core.errors import InputError
from typetoken.core.outline import ModelInfo
from typetoken.core.vectors import unit
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.selections.variants import true_groups
from typetoken.corpus.terms.table import Terms, WordClasses
from typetoken.embeddings.distil.variants import PassFiles, StoredSample
from typetoken.explore.contrast import Divisions
from typetoken.explore.design import is_testable
from typetoken.explore.meaning.clusters import clusters
from typetoken.explore.meaning.ranking import Measurement, Ranking
from typetoken.explore.meaning.senses import SenseShares
from typetoken.explore.text.contexts import Context
from typetoken.extras.change.collocates import company_rows, measure_collocates
from typetoken.extras.change.comparison import Asked, ComparedWords
from typetoken.extras.change.measures import measure_distilled, measure_static, read_trained
from typetoken.extras.change.planting import taken_over
from typetoken.extras.change.section import ChangeSection
from typetoken.files.arrow import read_table
from typetoken.files.group_index import Group, write_groups
from typetoken.files.workspace import Workspace
from typetoken.report.section import Section
from typetoken.report.tables import write_frame


class Files(BaseModel):
    """The stored inputs of one comparison."""

    words: Path
    quotes: Path
    collocates: Path
    trained: dict[str, dict[str, Path]]  # by model and variant, the true groups first


def summarise(
    compared: dict[str, Files],
    encoded: dict[str, dict[str, PassFiles]],
    corpus: Corpus,
    classes: Path,
    folder: Path,
    section: Path,
    models: list[ModelInfo],
    comparisons: dict[str, Asked],
    seed: int,
    terms: Terms,
) -> None:
    out = Section("change", "The groups compared", folder)
    kinds = WordClasses(classes)
    # The kind that agrees best with people comes first.
    distilled, static = [m for m in models if m.distilled], [m for m in models if not m.distilled]
    models = [*distilled, ModelInfo(name=COLLOCATES, algorithm=COLLOCATES), *static]
    index: list[Group] = []
    for key, asked in comparisons.items():
        stored = {encoder: StoredSample(files) for encoder, files in encoded[key].items()}
        comparison = _Comparison(key, compared[key], asked, stored, corpus, seed)
        ordered = sorted(models, key=lambda model: model.name not in asked.leading)
        rankings = comparison.rankings([model for model in ordered if model.name in asked.models])
        used = [model for model in ordered if model.name in rankings]
        part = out.part(asked.options.name)
        design = asked.options, comparison.groups, comparison.divisions, comparison.chosen
        report = ChangeSection(part, *design, rankings, terms.each(asked.shown))
        ratings = {terms(word): rating for word, rating in asked.ratings.items()}
        reaches = {encoder: sample.store.reach for encoder, sample in stored.items()}
        report.write(used, reaches, *comparison.senses(used[0]), kinds, ratings)
        index += comparison.export(folder, rankings)
    write_groups(folder, index)
    out.write(section)


@dataclass
class _Comparison:
    key: str
    files: Files
    asked: Asked
    stored: dict[str, StoredSample]  # by encoder
    corpus: Corpus
    seed: int

    def __post_init__(self) -> None:
        self.groups, texts = self.corpus.groups(self.key), self.corpus.stretches
        self.chosen = ComparedWords.read(self.files.words)
        self.divisions = Divisions.of(self.groups, self.seed)
        self._quotes: pd.DataFrame = read_table(self.files.quotes, "quotes").to_pandas()
        self._quotes["unit"] = self.groups.units[self._quotes["stretch"]]
        documents = texts.document[self._quotes["stretch"]]
        self._quotes["metadata"] = [texts.metadata[document] for document in documents]

    def rankings(self, models: list[ModelInfo]) -> dict[str, Ranking[Measurement]]:
        words, rate, rankings = list(self.chosen.words), self.asked.options.error_rate, {}
        can_flag = is_testable(self.groups, rate)
        for model in models:
            ranking = Ranking(self._measure(model), words, rate, can_flag, self.chosen.named)
            if len(ranking.table):
                rankings[model.name] = ranking
            elif model.algorithm != COLLOCATES or len(models) == 1:
                raise InputError(
                    f"{self.asked.config_key}: {model.name} has no word in all groups. "
                    "Make the groups larger, or leave the model out with 'models'."
                )
        return rankings

    def _measure(self, model: ModelInfo) -> Measurement:
        files, chosen, divisions = self.files, self.chosen, self.divisions
        if model.distilled:
            rows, further = self._rows(str(model.encoder), str(model.cell))
            given = zip(taken_over(self._quotes, chosen.donors).index, further, strict=True)
            planted = {quote: row for quote, row in given if row.any()}
            return measure_distilled(rows, self._quotes, planted, chosen, divisions)
        if model.name in files.trained:
            runs = read_trained(list(files.trained[model.name].values())[: len(divisions.labels)])
            return measure_static(runs, list(chosen.words), self.asked.options.min_count)
        return measure_collocates(files.collocates, len(chosen.words), divisions)

    def _rows(self, encoder: str, cell: str) -> list[np.ndarray]:
        """A vector for each quote and one for each planted sentence, or zeros.

        The cell's aggregation is not used: a median would hide a sense until it is the commonest.
        """
        stored = self.stored[encoder]
        rows = stored.pooled(cell, stored.members(true_groups(self.key))["occurrence"].to_numpy())
        return np.split(rows, [len(self._quotes)])

    def senses(self, model: ModelInfo) -> tuple[SenseShares, dict[str, dict[Hashable, np.ndarray]]]:
        """Only an encoder tells senses apart, best in its last layer. Collocates find sentences."""
        quotes, divided = self._quotes, dict[str, dict[Hashable, np.ndarray]]()
        if store := model.encoder and self.stored[model.encoder].store:
            rows = self._rows(str(model.encoder), f"{state_names(store.depth)[-1]}-mean-mean")[0]
        else:
            rows = company_rows(self.files.collocates, quotes["company"])
        words, readable = list(self.chosen.words), quotes[rows.any(axis=1)] if store else quotes
        for word, numbers in readable.groupby("word").groups.items():
            own = np.array(numbers)
            senses = [own[m] for m in clusters(rows[own], store.tuned)[0]] if store else [own]
            divided[words[word]] = dict(enumerate(senses, 1))
        printed = quotes[["printed", "printed_start", "printed_end", "metadata"]]
        quotes = quotes.assign(context=[Context(*q) for q in printed.itertuples(index=False)])
        return SenseShares(quotes, unit(rows), self.groups.names, set(self.chosen.context)), divided

    def export(self, folder: Path, rankings: dict[str, Ranking[Measurement]]) -> list[Group]:
        """Writes each group's vectors and the table of its texts. Returns their index."""
        title, groups = self.asked.options.name or "", self.groups
        texts, index, rows = Path(title, Workspace.GROUP_TEXTS).as_posix(), [], []
        words = self.corpus.words_by_document(groups)
        for number, name in enumerate(groups.names):
            files = {}
            for model, ranking in rankings.items():
                file = Path(title, Workspace.GROUP_VECTORS.format(model=model, number=number + 1))
                (folder / file).parent.mkdir(parents=True, exist_ok=True)
                ranking.measured.vectors[number].write(folder / file)
                files[model] = file
            index.append(Group(comparison=title, name=name, texts=texts, vectors=files))
            for document in groups.members(number):
                row = {"group": name, "words": int(words[document])}
                fields = groups.stretches.metadata[document].items()
                rows.append(row | {f"its_{k}" if k in row else k: value for k, value in fields})
        write_frame(folder / texts, pd.DataFrame(rows, dtype=object))
        return index
