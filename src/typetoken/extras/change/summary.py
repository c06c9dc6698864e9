"""The step that measures each comparison with every model, and fills the section of the report."""

from pathlib import Path

import pandas as pd
from pydantic import BaseModel

from typetoken.config.change import COLLOCATES
from typetoken.config.schema import TextSettings
from typetoken.core.errors import InputError
from typetoken.core.outline import ModelInfo
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.selections.stretches import Stretches
from typetoken.corpus.shards import Shards
from typetoken.corpus.terms.table import Terms
from typetoken.corpus.terms.word_classes import WordClasses
from typetoken.embeddings.distil.selected import PassFiles, StoredSample
from typetoken.extras.change.asked import Asked
from typetoken.extras.change.chosen import ComparedWords
from typetoken.extras.change.counted import company_rows, measure_collocates
from typetoken.extras.change.distilled import (
    measure_distilled,
    quoted_rows,
    read_planted,
    sense_cell,
)
from typetoken.extras.change.exports import export_groups
from typetoken.extras.change.measured import FREE_SHUFFLES
from typetoken.extras.change.ranking import Ranking
from typetoken.extras.change.senses import Senses
from typetoken.extras.change.shown import ChangeSection
from typetoken.extras.change.spaces import measure_static
from typetoken.files.arrow import read_table
from typetoken.files.groups import Group, write_groups
from typetoken.files.workspace import Workspace
from typetoken.report.section import Section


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
    write_groups(folder / Path(Workspace.GROUPS_INDEX).name, index)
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
