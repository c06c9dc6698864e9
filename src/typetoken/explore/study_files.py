"""Finds the files of a finished study, as its manifest names them, and its compared groups."""

import re
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from typetoken.config.load import stored_config
from typetoken.core.errors import InputError, suggestion
from typetoken.core.neighbours import Neighbour
from typetoken.corpus.prepared import Prepared
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.stretches import Stretches
from typetoken.corpus.selections.variants import VECTORS, true_groups
from typetoken.corpus.shards import Shard
from typetoken.corpus.terms.table import Terms, WordClasses
from typetoken.explore.draws import Draws, of_groups
from typetoken.explore.neighbours import nearest_in_group
from typetoken.files import older_releases, records, retired
from typetoken.files.group_index import INDEX, Group, find_group, read_groups
from typetoken.files.vectors import VectorFile
from typetoken.files.versioned_json import read_stored
from typetoken.files.workspace import Workspace


class StudyFiles:
    """Files are asked for by their paths in `Workspace`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._recipes: dict[str, str] = {}
        manifest = self.existing(Workspace.MANIFEST)
        facts = read_stored(manifest)
        self.config = stored_config(facts["config"], str(manifest))
        self._recipes = {
            job["output"]: job.get("recipe", older_releases.UNPROVEN) for job in facts["jobs"]
        }
        self.encoders = list(facts.get("encoders", ()))  # those that were fetched
        self._shard_files = facts.get("shards") or older_releases.shard_files(self._recipes)

    def has(self, output: str) -> bool:
        return output in self._recipes

    def locate(self, output: str) -> Path:
        """The manifest's version of a file, which another config may have retired since."""
        recipe = self._recipes.get(output)
        if recipe and (kept := retired.find(output, recipe, self.folder)):
            live = records.read(output, self.folder)
            if not live or live.recipe != recipe:
                return self.folder / str(kept.retired_to)
        return self.folder / output

    def existing(self, output: str) -> Path:
        if not (path := self.locate(output)).exists():
            raise InputError(
                f"{path} does not exist. Run the study in that folder to its end first."
            )
        return path

    @property
    def shards(self) -> list[Shard]:
        return [Shard(*map(self.existing, files)) for files in self._shard_files]

    @property
    def prepared(self) -> Prepared:
        """With the shards of word forms, from which those of terms were made."""
        infix, text = re.compile(r"\.terms(?=\.\w+\.arrow$)"), self.config.text_settings
        of_forms = ([infix.sub("", file) for file in files] for files in self._shard_files)
        return Prepared(
            text=text,
            seed=self.config.seed,
            shards=[Shard(*map(self.existing, files)) for files in of_forms],
            terms=self.existing(Workspace.TERMS) if text.has_terms else None,
            deduplicate=self.config.deduplicate,
        )

    @cached_property
    def terms(self) -> Terms:
        text = self.config.text_settings
        return Terms(text, self.existing(Workspace.TERMS) if text.has_terms else None)

    @cached_property
    def classes(self) -> WordClasses:
        """Worked out now if the study has not stored them."""
        if self.has(Workspace.CLASSES):
            return WordClasses(self.existing(Workspace.CLASSES))
        from typetoken.corpus.terms.classes import classify_words  # slow to import

        with TemporaryDirectory() as folder:
            classes, table = Path(folder, "classes"), Path(folder, "table")
            terms = Terms(self.config.text_settings)
            classify_words(self.shards, classes, table, terms, self.config.leave_out)
            return WordClasses(classes)

    def vectors(self, model: str) -> VectorFile:
        index = self.locate(Workspace.OFFSETS.format(model=model))
        return VectorFile(self.existing(Workspace.VECTORS.format(model=model)), index)

    def groups(self, comparison: str) -> Path:
        output = Workspace.GROUPS.format(comparison=comparison)
        return self.existing(output if self.has(output) else older_releases.groups_file(comparison))

    def variants(self, model: str) -> dict[str, Path]:
        """The model's folders, by the variants' names."""
        parent = Workspace.VARIANTS.format(model=model)
        if self.has(parent):  # a distilled model's are one output
            return {folder.name: folder for folder in self.existing(parent).iterdir()}
        outputs = (output for output in self._recipes if output.startswith(f"{parent}/"))
        trained = {Path(output).name: self.locate(output) for output in outputs}
        return trained or older_releases.variant_folders(model, self._recipes, self.existing)


class ComparedGroups:
    """A group is given by its name or label. A comparison is given by its name, or as True."""

    def __init__(self, files: StudyFiles) -> None:
        self._files = files

    @property
    def labels(self) -> list[str]:
        return [group.label for group in self._exported] if self._files.config.change.run else []

    def find(self, name: str) -> Group:
        return find_group(self._exported, str(name))

    def nearest(
        self, name: str, word: str, among: list[str], count: int
    ) -> dict[str, list[Neighbour]]:
        """The word's neighbours in the group, by model."""
        distilled = self._files.config.encoder_models
        near = nearest_in_group(self.find(name), self._exported, distilled, [word], among, count)
        if not near:
            raise InputError(
                "An encoder knows only the compared words of a group, so it has no neighbours "
                "there. Add 'collocates' to the comparison's 'models'."
            )
        return {model: by_word.get(word, []) for model, by_word in near.items()}

    def documents(self, name: str) -> frozenset[str]:
        """The group's, as the shards describe them."""
        group = self.find(name)
        groups = self._read(group.key)
        return groups.described(groups.names.index(group.name))

    def models(self, comparison: bool | str) -> list[str]:
        """Those with vectors of its true and shuffled groups."""
        true, files = true_groups(self._key(comparison)).name, self._files
        return [model for model in files.config.vector_files if true in files.variants(model)]

    def draws(self, comparison: bool | str, model: str, words: Collection[str]) -> Draws:
        key = self._key(comparison)
        return of_groups(self._read(key), key, self._files.variants(model), words)

    def _key(self, comparison: bool | str) -> str:
        keys = {group.comparison: group.key for group in self._exported}
        if comparison is True and len(keys) > 1:
            raise InputError(f"The study has several comparisons. Name one of: {', '.join(keys)}.")
        if comparison is not True and comparison not in keys:
            advice = suggestion(str(comparison), keys) if any(keys) else "Its only one has no name."
            raise InputError(f"The study has no comparison '{comparison}'. {advice}")
        return next(iter(keys.values())) if comparison is True else keys[str(comparison)]

    def _read(self, key: str) -> Groups:
        stretches = Stretches.read(self._files.existing(Workspace.STRETCHES))
        return Groups.read(self._files.groups(key), stretches)

    @cached_property
    def _exported(self) -> list[Group]:
        if not self._files.config.change.run:
            raise InputError(
                "The study compares no groups. Add 'change' to its config, and run it."
            )
        folder = self._files.existing(Workspace.EXTRA.format(extra="change"))
        return read_groups(folder) if (folder / INDEX).exists() else self._as_trained()

    def _as_trained(self) -> list[Group]:
        """For results without exported groups: the static models' vectors, not aligned."""
        true, files = true_groups(Workspace.UNNAMED).name, self._files
        folders = {model: files.variants(model).get(true) for model in files.config.vector_files}
        groups = []
        for number, name in enumerate(self._read(Workspace.UNNAMED).names):
            paths = {model: path / str(number) / VECTORS for model, path in folders.items() if path}
            groups.append(Group(comparison="", name=name, texts="", vectors=paths))
        return groups
