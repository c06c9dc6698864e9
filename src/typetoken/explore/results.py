"""A finished study, for notebooks and the command line."""

import itertools
import json
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import chdir
from difflib import get_close_matches
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typetoken.config.base import Condition
from typetoken.config.load import stored_config
from typetoken.config.schema import LeaveOut
from typetoken.core.errors import InputError, suggestion
from typetoken.core.neighbours import NEIGHBOURS, Neighbour
from typetoken.core.vectors import Vectors
from typetoken.corpus.counts import read_counts
from typetoken.corpus.documents import is_wanted
from typetoken.corpus.prepared import Prepared
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.stretches import Stretches
from typetoken.corpus.shards import Shard
from typetoken.corpus.terms.table import Terms
from typetoken.corpus.terms.word_classes import WordClasses
from typetoken.embeddings.encoders.card import Card
from typetoken.evaluation.faithfulness.caution import caution, failing_models
from typetoken.evaluation.testsets.tables import read_word_list
from typetoken.explore import associations
from typetoken.explore.associations import Sides, Weat
from typetoken.explore.concordance import drawn_contexts
from typetoken.explore.draws import Draws, of_corpus, of_groups
from typetoken.explore.gendered_nouns import nouns_for
from typetoken.explore.groups import checked_where, exported_groups
from typetoken.explore.neighbours import nearest_in_file, neighbour_candidates
from typetoken.explore.query import Query, is_one_term
from typetoken.explore.search import Search, why_none
from typetoken.explore.sentences import (
    SENSE_CONTEXTS,
    Context,
    Sense,
    find_contexts,
)
from typetoken.explore.shares import read_shares
from typetoken.files import records, retired
from typetoken.files.groups import Group, find_group
from typetoken.files.inputs import InputFile
from typetoken.files.older_releases import UNPROVEN
from typetoken.files.stored import read_stored
from typetoken.files.vectors import VectorFile
from typetoken.files.workspace import Workspace

if TYPE_CHECKING:
    from typetoken.explore.measures import Measured
    from typetoken.explore.senses import SenseFinder

MAX_COUNT = 10_000


class Results:
    """A word may be given in any form that counts as its term. Faults raise InputError."""

    def __init__(self, folder: str | os.PathLike[str] = ".") -> None:
        self.folder = Path(folder).expanduser().absolute()
        self._recipes: dict[str, str] = {}
        manifest = self._file(Workspace.MANIFEST)
        facts = read_stored(manifest)
        self._config = stored_config(facts["config"], str(manifest))
        self._recipes = {job["output"]: job.get("recipe", UNPROVEN) for job in facts["jobs"]}
        self._shard_files = facts.get("shards") or [
            (name, name.removesuffix("sentences.arrow") + "counts.arrow")
            for name in sorted(self._recipes)
            if name.endswith(".sentences.arrow")
        ]
        self._text = self._config.text_settings
        self._vectors: dict[Path, Vectors] = {}
        self._finders: dict[str, SenseFinder] = {}
        self.models: list[str] = self._config.vector_files
        self.whole_vocabulary = bool(self._config.vocabulary.run)

    @property
    def groups(self) -> list[str]:
        """The names that `group` takes: those of the groups that `change` compares."""
        return [group.label for group, _ in self._exported] if self._config.change.run else []

    def vectors(self, model: str | None = None, group: str | None = None) -> Vectors:
        """By default the recommended model's or, without one, the first's."""
        files = self._vector_files(group)
        file = files[self._chosen(model, files, group)]()
        if file.path not in self._vectors:
            self._vectors[file.path] = file.read()
        return self._vectors[file.path]

    def caution(self, models: Iterable[str] | None = None) -> str:
        """A warning of those of the models, or of all, that fail in disguise. It may be empty."""
        folders = (Workspace.TABLES, Workspace.EXTRA.format(extra="recommend"))
        tables = (self._place(f) / Workspace.DISGUISED_TABLE for f in folders if f in self._recipes)
        asked = [models] if isinstance(models, str) else self.models if models is None else models
        return caution(asked, failing_models(*tables))

    def count(self, word: str) -> int:
        if self._is_term(word):
            return sum(read_counts(self._file(Workspace.COUNTS), [self.term(word)]).values())
        search, query = Search(self._prepared), Query(word, self._terms)
        return sum(len(block.hits(query)) for block in search.blocks())

    def term(self, word: str) -> str:
        """What the word counts as."""
        return self._terms(word)

    def word_class(self, word: str) -> str:
        """One of content, function and name."""
        return WordClasses(self._file(Workspace.CLASSES)).of(self.term(word))

    def neighbours(
        self,
        word: str,
        count: int = NEIGHBOURS,
        content_only: bool = False,
        group: str | None = None,
    ) -> dict[str, list[Neighbour]]:
        """By model. One that lacks the word has an empty list."""
        word, found = self.term(word), {}
        leaves_out = content_only or self._config.leave_out != LeaveOut()
        classes = WordClasses(self._file(Workspace.CLASSES) if leaves_out else None)
        among = classes.wanted(self._candidates, content_only)
        shares = self._shares if group is None else {}
        for model, file in self._vector_files(group).items():
            near = nearest_in_file(file(), [word], among, _checked(count)).get(word, [])
            found[model] = [n._replace(share=shares.get((model, word, n.word))) for n in near]
        if any(found.values()):
            return found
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
        wanted = checked_where({} if where is None else where)
        chosen = wanted if group is None else self._documents(word, group, wanted)
        if self._is_term(word):
            word, seed = self.term(word), self._config.seed
            found = find_contexts(self._shards, [word], count, seed, self._text, chosen)[word]
        else:
            found = drawn_contexts(self._prepared, Query(word, self._terms), count, chosen)
        if not found and chosen and self.count(word):
            raise InputError(why_none(word, self._shards, wanted))
        if not found:
            raise self._unknown(word)
        return found

    def senses(
        self, word: str, count: int = SENSE_CONTEXTS, encoder: str | None = None
    ) -> list[Sense]:
        """Encodes `count` occurrences and clusters them. The commonest sense comes first."""
        if not (devices := {e.name: e.device for e in self._config.encoders}):
            raise InputError("Senses need an encoder, and this study has none. List one.")
        if (encoder := encoder or next(iter(devices))) not in devices:
            raise InputError(
                f"The study has no encoder '{encoder}'. {suggestion(encoder, devices)}"
            )
        contexts = self.contexts(word, count)
        if encoder not in self._finders:
            from typetoken.explore.senses import SenseFinder  # torch is slow to import

            card = Card.read(self._file(Workspace.CARD.format(encoder=encoder)))
            device = "cpu" if devices[encoder] == "cpu" else "auto"  # this machine may lack its GPU
            with chdir(self.folder):
                self._finders[encoder] = SenseFinder(card, device)
        if not (found := self._finders[encoder](contexts)):
            raise InputError(f"'{word}' has signs that {encoder} does not know.")
        return found

    def project(
        self, words: Sequence[str], poles: Sides, model: str | None = None, group: str | None = None
    ) -> dict[str, float]:
        """From -1 at the first pole to 1 at the second. Words without a vector are left out."""
        return associations.project(
            self.vectors(model, group), self._spelled([words])[0], self._spelled(poles)
        )

    def weat(
        self, targets: Sides, attributes: Sides, model: str | None = None, group: str | None = None
    ) -> Weat:
        lists = self._spelled(targets), self._spelled(attributes)
        return associations.weat(self.vectors(model, group), *lists, self._config.seed)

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
        from typetoken.explore.measures import measure_axis  # pandas is slow to import

        (placed,), ends = self._spelled([words]), self._spelled(poles)
        draws = self._draws([placed, *ends], model, by_group)
        return measure_axis(draws, placed, ends, self._nouns)

    def association(
        self,
        targets: Sides,
        attributes: Sides,
        model: str | None = None,
        by_group: bool | str = False,
    ) -> "Measured":
        """As `axis`, for the effect of `weat`."""
        from typetoken.explore.measures import measure_association

        aims, ends = self._spelled(targets), self._spelled(attributes)
        draws = self._draws([*aims, *ends], model, by_group)
        return measure_association(draws, aims, ends, self._nouns)

    def models_by_group(self, comparison: bool | str = True) -> list[str]:
        """Those that `axis` and `association` can compare the groups with."""
        scope = self._scope(comparison)
        return [m for m in self.models if self._trained(scope, m) or self._resampled(scope, m)]

    def _draws(self, lists: Sides, model: str | None, by_group: bool | str) -> Draws:
        words = list(dict.fromkeys(word for own in (*lists, *self._nouns) for word in own))
        if not by_group:
            model = self._chosen(model, self.models, None)
            drawn = self._resampled(Workspace.WHOLE_CORPUS, model)
            stretches = drawn and self._file(Workspace.STRETCHES)
            return of_corpus(self._vector_file(model).path, words, stretches, drawn)
        scope = self._scope(by_group)
        if not (usable := self.models_by_group(by_group)):
            raise InputError(
                "For a distilled model, name the axis or association under 'evidence'."
            )
        model = self._chosen(model, usable, scope)
        return of_groups(
            self._divided(scope), words, self._trained(scope, model), self._resampled(scope, model)
        )

    def _divided(self, scope: str) -> Groups:
        file = self._file(Workspace.GROUPS.format(comparison=scope.removeprefix("change")))
        return Groups.read(file, Stretches.read(self._file(Workspace.STRETCHES)))

    def _documents(self, word: str, name: str, where: Mapping[str, Condition]) -> frozenset[str]:
        group = self._group(name)[0]
        divided = self._divided(Workspace.scope_of(group.comparison))
        members = divided.described(divided.names.index(group.name))
        if not (chosen := frozenset(d for d in members if is_wanted(json.loads(d), where))):
            raise InputError(why_none(word, self._shards, where))
        return chosen

    def _scope(self, comparison: bool | str) -> str:
        names = list(dict.fromkeys(group.comparison for group, _ in self._exported))
        if comparison is True and len(names) > 1:
            raise InputError(f"The study has several comparisons. Name one of: {', '.join(names)}.")
        if comparison is not True and comparison not in names:
            advice = (
                suggestion(str(comparison), names) if any(names) else "Its only one has no name."
            )
            raise InputError(f"The study has no comparison '{comparison}'. {advice}")
        return Workspace.scope_of(names[0] if comparison is True else str(comparison))

    def _trained(self, scope: str, model: str) -> list[Path]:
        """A static model's folders for the true groups and for the shuffled ones."""
        own = {"comparison": scope.removeprefix("change"), "model": model}
        names = (Workspace.IN_GROUPS.format(shuffle=number, **own) for number in itertools.count())
        return list(map(self._file, itertools.takewhile(self._recipes.__contains__, names)))

    def _resampled(self, scope: str, model: str) -> Path | None:
        name = Workspace.RESAMPLED.format(scope=scope, model=model)
        return self._file(name) if name in self._recipes else None

    @cached_property
    def _nouns(self) -> Sides:
        with chdir(self.folder):
            lists = [
                read_word_list(InputFile(Path(own).expanduser(), language=self._config.language))
                if isinstance(own, str)
                else own
                for own in nouns_for(self._config.evidence, self._config.language)
            ]
        return [self._terms.each(own) for own in lists]

    @cached_property
    def _exported(self) -> list[tuple[Group, dict[str, Path]]]:
        if not self._config.change.run:
            raise InputError(
                "The study compares no groups. Add 'change' to its config, and run it."
            )
        folder = self._file(Workspace.EXTRA.format(extra="change"))
        if not (folder / Path(Workspace.GROUPS_INDEX).name).exists():
            raise InputError("An earlier typetoken has made these groups. Run the study again.")
        return exported_groups(folder)

    def _group(self, name: str) -> tuple[Group, dict[str, Path]]:
        groups = [group for group, _ in self._exported]
        return self._exported[groups.index(find_group(groups, str(name)))]

    def _vector_files(self, group: str | None) -> dict[str, Callable[[], VectorFile]]:
        if group is None:
            return {model: partial(self._vector_file, model) for model in self.models}
        return {model: partial(VectorFile, path) for model, path in self._group(group)[1].items()}

    def _chosen(self, model: str | None, among: Collection[str], group: str | None) -> str:
        if model and model not in among:
            place = "" if group is None else " for groups"
            raise InputError(f"The study has no model '{model}'{place}. {suggestion(model, among)}")
        usual = [self.models[-1]] * bool(self._config.recommend.run) + self.models + list(among)
        return model or next(name for name in usual if name in among)

    def _is_term(self, word: str) -> bool:
        """Whether the study has counted it. Other phrases and patterns must be searched for."""
        counts = self._file(Workspace.COUNTS)
        return is_one_term(word, self._terms) or bool(read_counts(counts, [word]))

    @property
    def _prepared(self) -> Prepared:
        """With the shards of word forms, from which those of terms were made."""
        terms_infix = re.compile(r"\.terms(?=\.\w+\.arrow$)")
        shards = [
            Shard(*(self._file(terms_infix.sub("", name)) for name in names))
            for names in self._shard_files
        ]
        return Prepared(
            text=self._text,
            seed=self._config.seed,
            shards=shards,
            terms=self._file(Workspace.TERMS) if self._text.has_terms else None,
            deduplicate=self._config.deduplicate,
        )

    @property
    def _shards(self) -> list[Shard]:
        return [Shard(*map(self._file, files)) for files in self._shard_files]

    @cached_property
    def _terms(self) -> Terms:
        return Terms(self._text, self._file(Workspace.TERMS) if self._text.has_terms else None)

    def _spelled(self, lists: Sides) -> list[list[str]]:
        return [list(map(self.term, [own] if isinstance(own, str) else own)) for own in lists]

    def _place(self, name: str) -> Path:
        """The manifest's own version of a file, which another config may have retired since."""
        if (recipe := self._recipes.get(name)) and (
            kept := retired.find(name, recipe, self.folder)
        ):
            live = records.read(name, self.folder)
            if not live or live.recipe != recipe:
                return self.folder / str(kept.retired_to)
        return self.folder / name

    def _file(self, name: str) -> Path:
        if not (path := self._place(name)).exists():
            raise InputError(
                f"{path} does not exist. Run the study in that folder to its end first."
            )
        return path

    def _vector_file(self, model: str) -> VectorFile:
        index = self._place(Workspace.OFFSETS.format(model=model))
        return VectorFile(self._file(Workspace.VECTORS.format(model=model)), index)

    @cached_property
    def _candidates(self) -> list[str]:
        shared_by = self._config.exported if self.whole_vocabulary else ()
        return neighbour_candidates(self._file(Workspace.COUNTS), map(self._vector_file, shared_by))

    @cached_property
    def _shares(self) -> dict[tuple[str, str, str], float]:
        path = self._place(Workspace.NEIGHBOUR_SHARES)
        return read_shares(path) if self._config.stability.run and path.exists() else {}

    def _unknown(self, word: str) -> InputError:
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
        common = neighbour_candidates(self._file(Workspace.COUNTS))
        near = [w for w in common if w.casefold() == word.casefold()] or get_close_matches(
            word, common, 1
        )
        return InputError(
            f"'{word}' does not occur in the corpus."
            + (f" Did you mean '{near[0]}'?" if near else "")
        )


def _checked(count: int) -> int:
    if not 0 < count <= MAX_COUNT:
        raise InputError(f"The count must lie between 1 and {MAX_COUNT:,}, not {count}.")
    return count
