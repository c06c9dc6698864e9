"""A finished study, for notebooks and the command line."""

import os
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import chdir
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typetoken.config.encoders import SENSE_ENCODER, ComparingEncoder, Encoder, with_name
from typetoken.config.text import LeaveOut
from typetoken.core.errors import InputError, suggestion
from typetoken.core.neighbours import NEIGHBOURS, Neighbour
from typetoken.core.vectors import Vectors
from typetoken.corpus.counts import read_counts
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.terms.forms import Forms
from typetoken.corpus.terms.table import WordClasses
from typetoken.embeddings.encoders.families import Card
from typetoken.embeddings.encoders.fetch import fetched_now
from typetoken.evaluation.disguise.caution import caution, failing_models, most_faithful
from typetoken.evaluation.testsets.tables import read_word_list
from typetoken.explore import associations
from typetoken.explore.associations import Sides, Weat, nouns_for
from typetoken.explore.draws import Draws, of_corpus
from typetoken.explore.neighbours import nearest_in_file, neighbour_candidates, read_shares
from typetoken.explore.study_files import ComparedGroups, StudyFiles
from typetoken.explore.text.concordance import drawn_contexts
from typetoken.explore.text.contexts import SENSE_CONTEXTS, Context, Documents, Sense, find_contexts
from typetoken.explore.text.found_forms import FoundForms
from typetoken.explore.text.query import Query, is_one_term
from typetoken.explore.text.search import Search, documents_meeting
from typetoken.files.inputs import InputFile
from typetoken.files.vectors import VectorFile
from typetoken.files.workspace import Workspace

if TYPE_CHECKING:
    from typetoken.explore.axes import Measured
    from typetoken.explore.meaning.senses import SenseFinder

MAX_COUNT = 10_000
NO_VECTORS = "No model has vectors of the whole corpus. List one under 'static', and run again."


class Results:
    """A word may be given in any form that counts as its term. Faults raise InputError."""

    def __init__(self, folder: str | os.PathLike[str] = ".") -> None:
        self.folder = Path(folder).expanduser().absolute()
        self._files = StudyFiles(self.folder)
        self._compared = ComparedGroups(self._files)
        self._config = self._files.config
        self._vectors: dict[Path, Vectors] = {}
        self._finders: dict[str, SenseFinder] = {}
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
        folders = (Workspace.TABLES, Workspace.EXTRA.format(extra="recommend"))
        present = (self._files.locate(folder) for folder in folders if self._files.has(folder))
        asked = [models] if isinstance(models, str) else self.models if models is None else models
        return caution(asked, failing_models(*present))

    def count(self, word: str) -> int:
        if self._is_term(word):
            return self._counted(self.term(word))
        search, query = Search(self._files.prepared, {}), Query(word, self._files.terms)
        return sum(len(block.hits(query)) for block in search.blocks())

    def forms(self, word: str) -> Forms:
        """The forms behind its count, and like ones that count as other terms."""
        found = FoundForms(Query(word, self._files.terms))
        for block in Search(self._files.prepared, {}).blocks():
            found.add(block)
        return found.forms

    def term(self, word: str) -> str:
        """What the word counts as."""
        return self._files.terms(word)

    def word_class(self, word: str) -> str:
        """One of content, function and name."""
        return self._files.classes.of(self.term(word))

    def neighbours(
        self,
        word: str,
        count: int = NEIGHBOURS,
        content_only: bool = False,
        group: str | None = None,
    ) -> dict[str, list[Neighbour]]:
        """By model. One that lacks the word has an empty list."""
        word, count = self.term(word), _checked(count)
        if group is None and not self.models:
            raise InputError(NO_VECTORS)
        leaves_out = content_only or self._config.leave_out != LeaveOut()
        classes = self._files.classes if leaves_out else WordClasses(None)
        among = classes.wanted(self._candidates, content_only)
        if group is None:
            by_model = {model: self._nearest(model, word, among, count) for model in self.models}
        else:
            by_model = self._compared.nearest(group, word, among, count)
        if any(by_model.values()):
            return by_model
        if group is not None and self.count(word):
            raise InputError(f"'{word}' is too rare in the group '{group}' to have a vector there.")
        raise self._unknown(word)

    def contexts(
        self,
        word: str,
        count: int | None = None,
        where: Mapping[str, Any] | None = None,
        group: str | None = None,
    ) -> list[Context]:
        """By default those that the first encoder's vector is made of."""
        encoders = self._config.encoders
        count = _checked(count if count is not None else encoders[0].contexts if encoders else 10)
        files, among = self._files, self._documents(where, group)
        if self._is_term(word):
            word, seed, text = self.term(word), self._config.seed, self._config.text_settings
            contexts = find_contexts(files.shards, [word], count, seed, text, among)[word]
        else:
            contexts = drawn_contexts(files.prepared, Query(word, files.terms), count, among)
        if contexts:
            return contexts
        if among is not None and self.count(word):
            raise InputError(f"'{word}' does not occur in those documents.")
        raise self._unknown(word)

    def senses(
        self, word: str, count: int = SENSE_CONTEXTS, encoder: str | None = None
    ) -> list[Sense]:
        """Encodes `count` occurrences and clusters them. The commonest sense comes first."""
        listed = {e.name: e for e in self._config.all_encoders}
        listed[SENSE_ENCODER] = ComparingEncoder(**with_name(SENSE_ENCODER))
        if (encoder := encoder or next(iter(listed))) not in listed:
            advice = suggestion(encoder, listed)
            raise InputError(f"The study has no encoder '{encoder}'. {advice}")
        contexts = self.contexts(word, count)
        if encoder not in self._finders:
            from typetoken.explore.meaning.senses import SenseFinder  # torch is slow to import

            keys = listed[encoder]
            device = "cpu" if keys.device == "cpu" else "auto"  # this machine may lack its GPU
            with chdir(self.folder):
                reading = keys.precision, self._config.evidence.reach
                self._finders[encoder] = SenseFinder(self._card(keys), *reading, device)
        if not (senses := self._finders[encoder](contexts)):
            raise InputError(f"'{word}' has signs that {encoder} does not know.")
        return senses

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

    def _card(self, encoder: Encoder) -> Card:
        """An encoder that the study did not use is fetched now."""
        if encoder.name in self._files.encoders:
            return Card.read(self._files.existing(Workspace.CARD.format(encoder=encoder.name)))
        return fetched_now(encoder.model, encoder.revision, encoder.allow_pickle)

    def _nearest(self, model: str, word: str, among: list[str], count: int) -> list[Neighbour]:
        near = nearest_in_file(self._files.vectors(model), [word], among, count).get(word, [])
        return [other._replace(share=self._shares.get((model, word, other.word))) for other in near]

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
        meeting = documents_meeting(Corpus(self._files.shards).stretches, where)
        return meeting if members is None else meeting & members

    def _unknown(self, word: str) -> InputError:
        """Says why the word has no vector or no sentence."""
        if (count := self.count(word)) and " " in word:
            return InputError(
                f"The phrase '{word}' occurs {count:,} time(s), but has no vector. "
                "List it under 'phrases' in the config's 'text', and run again."
            )
        if count:
            return InputError(
                f"No model has a vector of '{word}', which occurs {count:,} time(s). "
                "Lower 'min_count', or add it to 'words'."
            )
        common = neighbour_candidates(self._files.existing(Workspace.COUNTS))
        in_other_case = [other for other in common if other.casefold() == word.casefold()]
        similar = in_other_case or get_close_matches(word, common, 1)
        advice = f" Did you mean '{similar[0]}'?" if similar else ""
        return InputError(f"'{word}' does not occur in the corpus.{advice}")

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

    @cached_property
    def _candidates(self) -> list[str]:
        shared_by = self._config.exported if self.whole_vocabulary else ()
        counts = self._files.existing(Workspace.COUNTS)
        return neighbour_candidates(counts, map(self._files.vectors, shared_by))

    @cached_property
    def _shares(self) -> dict[tuple[str, str, str], float]:
        path = self._files.locate(Workspace.NEIGHBOUR_SHARES)
        return read_shares(path) if self._config.stability.run and path.exists() else {}


def _checked(count: int) -> int:
    if not 0 < count <= MAX_COUNT:
        raise InputError(f"The count must lie between 1 and {MAX_COUNT:,}, not {count}.")
    return count
