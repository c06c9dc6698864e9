"""A finished study, for notebooks and the command line."""

import math
import os
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import chdir
from dataclasses import replace
from functools import cached_property, partial
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typetoken.config.load import validated
from typetoken.config.questions import USAGES, WINDOW, Scope, checked_count, question_of
from typetoken.core.errors import InputError, suggestion
from typetoken.core.neighbours import NEIGHBOURS, Neighbour
from typetoken.core.vectors import Vectors
from typetoken.corpus.counts import read_counts
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.terms.forms import Forms
from typetoken.evaluation.disguise.caution import most_faithful
from typetoken.evaluation.testsets.tables import read_word_list
from typetoken.explore import associations
from typetoken.explore.associations import Sides, Weat, nouns_for
from typetoken.explore.draws import Draws, of_corpus
from typetoken.explore.opened import Finished, Opened
from typetoken.explore.questions.table import answer
from typetoken.explore.study_files import NO_VECTORS, ComparedGroups, StudyFiles
from typetoken.explore.text.concordance import drawn_contexts
from typetoken.explore.text.contexts import Context, Documents, Sense
from typetoken.explore.text.found_forms import forms_of
from typetoken.explore.text.query import is_one_term
from typetoken.explore.text.sampled_contexts import find_contexts
from typetoken.explore.text.search import Search, wanted_documents
from typetoken.files.inputs import InputFile
from typetoken.files.vectors import VectorFile
from typetoken.files.workspace import Workspace

if TYPE_CHECKING:
    import pandas as pd

    from typetoken.explore.axes import Measured
    from typetoken.explore.questions.passages import Passage
    from typetoken.explore.questions.reply import Reply

Where = Mapping[str, Any] | None


class Results:
    """A word may be given in any form that counts as its term. Faults raise InputError."""

    def __init__(self, folder: str | os.PathLike[str] = ".") -> None:
        self.folder = Path(folder).expanduser().absolute()
        has_run = (self.folder / Workspace.MANIFEST).exists()
        is_checked = not has_run and (self.folder / Workspace.PREPARED).exists()
        self._files = self._checked if is_checked else Finished(self.folder)
        self._compared = ComparedGroups(self._files)
        self._config = self._files.config
        self._vectors: dict[Path, Vectors] = {}
        self.models: list[str] = self._config.vector_files
        self.has_distilled = bool(self._config.distilled_encoders)
        self.whole_vocabulary = bool(self._config.vocabulary.run)

    @property
    def groups(self) -> list[str]:
        """The names that `group` takes: those of the groups that `change` compares."""
        return self._compared.labels

    def vectors(self, model: str | None = None, group: str | None = None) -> Vectors:
        """By default the recommended model's or, without one, the first's."""
        files = self._vector_files(group)
        file = files[self._chosen(model, files, group is not None)]()
        if file.path not in self._vectors:
            self._vectors[file.path] = file.read()
        return self._vectors[file.path]

    def caution(self, models: Iterable[str] | None = None) -> str:
        """A warning of those of the models, or of all, that fail in disguise. It may be empty."""
        asked = [models] if isinstance(models, str) else self.models if models is None else models
        return self._files.caution(asked)

    def count(self, word: str) -> int:
        if self._is_term(word):
            return self._counted(self.term(word))
        return sum(count for _, count in self.forms(word).counted)

    def forms(self, word: str) -> Forms:
        """The forms behind its count, and like ones that count as other terms."""
        with chdir(self.folder):
            search = Search(self._files.index)
            return forms_of(search, [search.query(word)])[0]

    def term(self, word: str) -> str:
        """What the word counts as."""
        return self._files.terms(word)

    def word_class(self, word: str) -> str:
        """One of content, function and name."""
        return self._files.classes.of(self.term(word))

    def ask(self, kind: str, **keys: Any) -> "Reply":
        """Any command's question, with its options as keys. The reply has `table` and `said`."""
        return self._ask(kind, **keys)

    def collocates(
        self,
        word: str,
        by: str | None = None,
        width: int | None = None,
        where: Where = None,
        window: int = WINDOW,
    ) -> "pd.DataFrame":
        """Every word that stands near it in each group, the strongest first."""
        return self._ask(
            "collocates", word=word, by=by, width=width, where=where, window=window
        ).whole

    def keywords(
        self, by: str | None = None, width: int | None = None, where: Where = None
    ) -> "pd.DataFrame":
        """The words that each group has more often than the others, the flagged ones first."""
        return self._ask("keywords", by=by, width=width, where=where).whole

    def compare(
        self,
        words: str | Iterable[str],
        by: str | None = None,
        width: int | None = None,
        where: Where = None,
    ) -> "pd.DataFrame":
        """A word that is too rare in a group is left out."""
        return self._ask("compare", words=_listed(words), by=by, width=width, where=where).table

    def passages(self, text: str, count: int = 10, where: Where = None) -> list["Passage"]:
        """Where the corpus speaks of this, the best first."""
        return self._ask("passages", text=text, count=count, where=where).passages

    def senses(
        self,
        word: str,
        count: int = USAGES,
        encoder: str | None = None,
        where: Where = None,
        labels: str | os.PathLike[str] | None = None,
    ) -> list[Sense]:
        """Those of `count` occurrences, as clusters or by labels. The commonest comes first."""
        keys = {"encoder": encoder, "where": where, "labels": labels and os.path.abspath(labels)}
        return self._ask("senses", word=word, count=count, **keys).senses

    def neighbours(
        self,
        word: str | Iterable[str],
        count: int = NEIGHBOURS,
        content_only: bool = False,
        group: str | None = None,
        minus: str | Iterable[str] = (),
    ) -> dict[str, list[Neighbour]]:
        """Of one word or several, by model. One that lacks a word has an empty list."""
        keys = {"count": count, "content": content_only, "group": group, "minus": _listed(minus)}
        table = self._ask("neighbours", words=_listed(word), **keys).table
        by_model: dict[str, list[Neighbour]] = {model: [] for model in table["model"]}
        for row in table[table["neighbour"] != ""].itertuples():
            share = None if math.isnan(row.share) else row.share
            by_model[row.model].append(Neighbour(row.neighbour, row.cosine, share))
        return by_model

    def contexts(
        self, word: str, count: int | None = None, where: Where = None, group: str | None = None
    ) -> list[Context]:
        """By default those that the first encoder's vector is made of."""
        from typetoken.explore.questions.neighbours import unknown  # pandas is slow to import

        encoders, files = self._config.encoders, self._files
        count = checked_count(
            count if count is not None else encoders[0].contexts if encoders else 10
        )
        among, seed, text = (
            self._documents(where, group),
            self._config.seed,
            self._config.text_settings,
        )
        with chdir(self.folder):
            if self._is_term(word):
                shards, word = files.prepared.term_shards, self.term(word)
                contexts = find_contexts(shards, [word], count, seed, text, among)[word]
            else:
                search = Search(files.index, among=among)
                contexts = drawn_contexts(search, search.query(word), count)
            if contexts:
                return contexts
            if among is not None and self.count(word):
                raise InputError(f"'{word}' does not occur in those documents.")
            raise unknown(word, files)

    def project(
        self, words: Sequence[str], poles: Sides, model: str | None = None, group: str | None = None
    ) -> dict[str, float]:
        """From -1 at the first pole to 1 at the second. Words without a vector are left out."""
        vectors = self._warned_vectors(model, group)
        return associations.project(vectors, self._spelled([words])[0], self._spelled(poles))

    def weat(
        self, targets: Sides, attributes: Sides, model: str | None = None, group: str | None = None
    ) -> Weat:
        lists = self._spelled(targets), self._spelled(attributes)
        return associations.weat(self._warned_vectors(model, group), *lists, self._config.seed)

    def axis(
        self,
        words: Sequence[str],
        poles: Sides,
        model: str | None = None,
        by_group: bool | str = False,
    ) -> "Measured":
        """As `project`, with intervals and the gender control, and `by_group` with a test.

        Of several comparisons, `by_group` names one.
        """
        from typetoken.explore.axes import measure_axis  # pandas is slow to import

        (placed,), ends = self._spelled([words]), self._spelled(poles)
        measure = partial(measure_axis, words=placed, poles=ends, nouns=self._nouns)
        return self._measured(measure, [placed, *ends], model, by_group)

    def association(
        self,
        targets: Sides,
        attributes: Sides,
        model: str | None = None,
        by_group: bool | str = False,
    ) -> "Measured":
        """As `axis`, for the effect of `weat`."""
        from typetoken.explore.axes import measure_association

        aims, ends = self._spelled(targets), self._spelled(attributes)
        measure = partial(measure_association, targets=aims, attributes=ends, nouns=self._nouns)
        return self._measured(measure, [*aims, *ends], model, by_group)

    def models_by_group(self, comparison: bool | str = True) -> list[str]:
        """Those that `axis` and `association` can compare the groups with."""
        return self._compared.models(comparison)

    def _ask(self, kind: str, **keys: Any) -> Any:
        question = question_of({"ask": kind} | keys, kind)
        with chdir(self.folder):
            return answer(question, self._files if question.needs_vectors else self._checked)

    @cached_property
    def _checked(self) -> StudyFiles:
        with chdir(self.folder):
            return Opened.as_checked(self.folder)

    def _evidence(self, model: str | None, among: Collection[str], for_groups: bool) -> str:
        """By default the model that tells most about these texts."""
        if not among:
            raise InputError(NO_VECTORS)
        tables = Workspace.TABLES
        advised = most_faithful(self._files.locate(tables)) if self._files.has(tables) else None
        usual = [name for name in ("faithful", advised, *self.models, *among) if name in among]
        usual.sort(key=lambda name: bool(self.caution(name)))
        return self._chosen(model or usual[0], among, for_groups)

    def _warned_vectors(self, model: str | None, group: str | None) -> Vectors:
        model = self._evidence(model, self._vector_files(group), group is not None)
        if warning := self.caution(model):
            warnings.warn(warning, stacklevel=3)
        return self.vectors(model, group)

    def _measured(
        self,
        measure: Callable[[Draws], "Measured"],
        lists: Sides,
        model: str | None,
        by_group: bool | str,
    ) -> "Measured":
        words = list(dict.fromkeys(word for side in (*lists, *self._nouns) for word in side))
        if not by_group:
            model, files = self._evidence(model, self.models, False), self._files
            corpus = Corpus([], files.locate(Workspace.STRETCHES))
            draws = of_corpus(corpus, files.vectors(model).path, files.variants(model), words)
        elif usable := self._compared.models(by_group):
            model = self._evidence(model, usable, True)
            draws = self._compared.draws(by_group, model, words)
        else:
            raise InputError(
                "The comparison has no static model. "
                "For a distilled model, name the axis or association under 'evidence'."
            )
        return replace(measure(draws), model=model, caution=self.caution(model))

    def _documents(self, where: Mapping[str, Any] | None, group: str | None) -> Documents:
        """Those of the group that meet the conditions."""
        members = None if group is None else self._compared.documents(group)
        if where in (None, {}):
            return members
        with chdir(self.folder):
            stretches = Corpus(self._files.prepared.term_shards).stretches
        wanted = wanted_documents(stretches, validated({"where": where}, "contexts", Scope).where)
        meeting = frozenset(compress(stretches.described, wanted))
        return meeting if members is None else meeting & members

    def _is_term(self, word: str) -> bool:
        """Whether the study has counted it. Other phrases and patterns must be searched for."""
        return is_one_term(word, self._files.terms) or bool(self._counted(word))

    def _counted(self, term: str) -> int:
        return sum(read_counts(self._files.existing(Workspace.COUNTS), [term]).values())

    @cached_property
    def _nouns(self) -> Sides:
        language, lists = self._config.language, []
        for side in nouns_for(self._config.evidence, language):
            if isinstance(side, str):
                with chdir(self.folder):
                    side = read_word_list(InputFile(Path(side).expanduser(), language=language))
            lists.append(self._files.terms.each(side))
        return lists

    def _vector_files(self, group: str | None) -> dict[str, Callable[[], VectorFile]]:
        if group is None:
            return {model: partial(self._files.vectors, model) for model in self.models}
        paths = self._compared.find(group).vectors
        return {model: partial(VectorFile, path) for model, path in paths.items()}

    def _chosen(self, model: str | None, among: Collection[str], for_groups: bool) -> str:
        if not among:
            raise InputError(NO_VECTORS)
        if model and model not in among:
            scope = " for groups" if for_groups else ""
            raise InputError(f"The study has no model '{model}'{scope}. {suggestion(model, among)}")
        recommended = self.models[-1:] if self._config.recommend.run else []
        usual = [*recommended, *self.models, *among]
        return model or next(name for name in usual if name in among)

    def _spelled(self, lists: Sides) -> list[list[str]]:
        return [list(map(self.term, [side] if isinstance(side, str) else side)) for side in lists]


def _listed(words: str | Iterable[str]) -> list[str]:
    return [words] if isinstance(words, str) else list(words)
