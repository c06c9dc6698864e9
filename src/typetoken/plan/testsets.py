"""The config's test sets, resolved against the catalogue."""

import os
from dataclasses import dataclass
from pathlib import Path

from typetoken.config.schema import Config, TestSet
from typetoken.config.sources import Packing, Source
from typetoken.core.errors import InputError, suggestion
from typetoken.core.outline import TestSetInfo
from typetoken.evaluation.tasks.table import TASKS
from typetoken.evaluation.testsets.catalogue import Entry, read_catalogue
from typetoken.evaluation.testsets.recipe import Recipe, RecipeFile
from typetoken.evaluation.testsets.tables import read_items
from typetoken.sources.locate import Located, Locator

THESAURI = ("duden", "germanet", "openthesaurus")
SYNONYM_MIN_COUNT = 5
OWN_THESAURUS = Entry(
    title="own thesaurus", task="choice", builder="openthesaurus", licence="", citation=""
)


@dataclass(frozen=True)
class PlannedTestSet:
    info: TestSetInfo
    recipe: Recipe
    sources: dict[str, Located]  # by role

    @property
    def paths(self) -> dict[str, str]:
        return {role: file.path for role, file in self.sources.items()}


def _check_has_synonyms(entry: Entry, config_key: str) -> None:
    if entry.builder not in THESAURI:
        raise InputError(f"{config_key}: this has no synonyms. Choose from: {', '.join(THESAURI)}.")


def _file(role: str, source: Source) -> RecipeFile:
    return RecipeFile(role=role, **source.model_dump(include=set(Packing.model_fields)))


def _info(testset: TestSet, entry: Entry) -> TestSetInfo:
    facts = entry.model_dump(include=set(TestSetInfo.model_fields))
    return TestSetInfo(name=testset.name, in_grid=TASKS[entry.task].in_grid, **facts)


class TestSetPlan:
    __test__ = False

    def __init__(self, config: Config, catalogue: Path, locator: Locator) -> None:
        self._catalogue, self._word_lists = read_catalogue(catalogue)
        self._locator, self._language = locator, config.language
        self._has_lemmas = bool(config.text.lemmas)
        # How often a word must occur for all models to know it. Imported ones set no limit.
        limits = [model.min_count for model in config.static if model.algorithm]
        self._covered_from = max(limits, default=1 if config.encoders else 0)
        self.planned: dict[str, PlannedTestSet] = {}
        self.skipped: dict[str, str] = {}
        for testset in config.testsets:
            self._add(testset, testset.name, synonyms=False)
        self.scored = list(self.planned)
        self.tasks = {name: TASKS[planned.info.task] for name, planned in self.planned.items()}
        if config.synonyms and not config.testsets:
            raise InputError("config, synonyms: they are analysed with the scores. Add a test set.")
        for listed in config.synonyms:
            twin = next((t for t in config.testsets if t.name == listed.name), listed)
            source = listed if listed.origins else twin
            sizes = listed.model_dump(include={"sample", "min_count"})
            self._add(source.model_copy(update=sizes), f"{listed.name}+synonyms", synonyms=True)
        self.synonyms = [name for name in self.planned if name not in self.scored]
        self.thesaurus = self._thesaurus(config.thesaurus) if config.thesaurus else None
        if config.testsets and not self.scored:
            reasons = (f"config, testsets, {name}: {why}" for name, why in self.skipped.items())
            raise InputError("\n".join(reasons))

    def _add(self, testset: TestSet, name: str, synonyms: bool) -> None:
        config_key = f"config, {'synonyms' if synonyms else 'testsets'}, {testset.name}"
        entry = self._entry(testset, config_key)
        if synonyms:
            _check_has_synonyms(entry, config_key)
        if entry.inflects and self._has_lemmas:
            self.skipped[name] = "it is about inflected forms, which 'lemmas' merges."
            return
        sources = self._sources(testset, entry, synonyms)
        for key, what in entry.needs.items():
            role = "source" if key == "path" else key
            if role not in sources and (role == "source" or not synonyms):
                self.skipped[name] = f"no '{key}' is given. It must name {what}."
                return
        located = {role: self._locate(sources[role], entry, config_key) for role in sources}
        min_count = testset.min_count or (SYNONYM_MIN_COUNT if synonyms else entry.min_count)
        if sample := testset.sample or (None if synonyms else entry.sample):
            min_count = max(min_count or 0, self._covered_from) or None
        recipe = Recipe(
            builder=entry.builder,
            task="synonyms" if synonyms else entry.task,
            files=list(map(_file, sources, sources.values())),
            min_count=min_count,
            sample=sample,
            min_pairs=entry.min_pairs,
        )
        self.planned[name] = PlannedTestSet(_info(testset, entry), recipe, located)

    def _thesaurus(self, given: TestSet) -> PlannedTestSet:
        config_key = f"config, thesaurus, {given.name}"
        is_users = bool(given.origins) and given.name not in self._catalogue
        entry = OWN_THESAURUS if is_users else self._entry(given, config_key)
        _check_has_synonyms(entry, config_key)
        if not (source := self._sources(given, entry, True).get("source")):
            raise InputError(
                f"{config_key}: no 'path' is given. It must name {entry.needs['path']}."
            )
        file = self._locate(source, entry, config_key)
        for planned in self.planned.values():
            same_builder = not is_users and planned.recipe.builder == entry.builder
            if same_builder or file.identity == planned.sources["source"].identity:
                raise InputError(
                    f"{config_key}: {planned.info.name} is built from this thesaurus, so a model "
                    "fitted to it would know the answers. Remove one of the two."
                )
        recipe = Recipe(builder=entry.builder, task="synonyms", files=[_file("source", source)])
        return PlannedTestSet(_info(given, entry), recipe, {"source": file})

    def _entry(self, testset: TestSet, config_key: str) -> Entry:
        if testset.task and testset.task not in (tasks := [n for n in TASKS if TASKS[n].scored]):
            raise InputError(
                f"{config_key}: there is no task '{testset.task}'. "
                + suggestion(testset.task, tasks)
            )
        if testset.task and testset.origins:
            return Entry(title="own test set", task=testset.task, licence="", citation="", own=True)
        if testset.name not in self._catalogue:
            raise InputError(
                f"{config_key}: the catalogue has no such test set. "
                f"{suggestion(testset.name, self._catalogue)} Your own needs 'task' and 'path'."
            )
        entry = self._catalogue[testset.name]
        if entry.language != self._language:
            fitting = [name for name, e in self._catalogue.items() if e.language == self._language]
            raise InputError(
                f"{config_key}: this test set is {entry.language.title()}, but the corpus is "
                f"{self._language.title()}. List your own under 'testsets'"
                + (f", or choose from: {', '.join(fitting)}." if fitting else ".")
            )
        return entry

    def _sources(self, testset: TestSet, entry: Entry, synonyms: bool) -> dict[str, Source]:
        sources = dict(entry.sources)
        if testset.origins:
            origin = testset.model_dump(include=set(Source.model_fields))
            if not testset.member and "source" in sources:  # a copy of the whole archive will do
                archive = (testset.path or testset.url or "").endswith((".zip", ".whl"))
                origin["member"] = sources["source"].member if archive else None
            sources["source"] = Source(**origin)
        if testset.norms and not synonyms:
            sources["norms"] = Source(path=testset.norms)
        if testset.vocabulary and not synonyms:
            local = Source(path=testset.vocabulary)
            sources["vocabulary"] = self._word_lists.get(testset.vocabulary, local)
        return sources

    def _locate(self, source: Source, entry: Entry, config_key: str) -> Located:
        if source.path and entry.takes_folder and os.path.isdir(os.path.expanduser(source.path)):
            return self._locator.locate_folder(source.path, config_key)
        return self._locator.locate_one(source, config_key)

    def check_own_tables(self) -> None:
        """Read the user's tables now, so that a slip shows before any job starts."""
        for planned in self.planned.values():
            file, packing = planned.sources["source"], planned.recipe.files[0]
            if planned.recipe.builder == "table" and not file.download:
                read_items(packing.at(Path(file.path), self._language), planned.info.task)
