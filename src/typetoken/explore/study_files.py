"""Finds the files of a finished study, as its manifest names them."""

import re
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from typetoken.config.load import stored_config
from typetoken.core.errors import InputError
from typetoken.corpus.prepared import Prepared
from typetoken.corpus.shards import Shard
from typetoken.corpus.terms.table import Terms, WordClasses
from typetoken.files import older_releases, records, retired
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
        self._shard_files = facts.get("shards") or older_releases.shard_files(self._recipes)

    def has(self, output: str) -> bool:
        return output in self._recipes

    def locate(self, output: str) -> Path:
        """The manifest's version of a file, which another config may have retired since."""
        if (recipe := self._recipes.get(output)) and (
            kept := retired.find(output, recipe, self.folder)
        ):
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
        return Prepared(
            text=text,
            seed=self.config.seed,
            shards=[
                Shard(*(self.existing(infix.sub("", file)) for file in files))
                for files in self._shard_files
            ],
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
            text, leave_out = self.config.text_settings, self.config.leave_out
            classify_words(self.shards, classes, table, text, leave_out)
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
