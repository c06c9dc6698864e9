"""A study's folder as a command or a notebook opens it. What no run has made is made now."""

import re
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from typetoken.config.encoders import EncoderKeys
from typetoken.config.load import stored_config
from typetoken.core.errors import InputError
from typetoken.corpus.prepared import Prepared
from typetoken.corpus.shards import Shard
from typetoken.corpus.terms.table import WordClasses
from typetoken.embeddings.encoders.adapters import local_folder
from typetoken.embeddings.encoders.families import Card
from typetoken.explore.study_files import StudyFiles
from typetoken.files import older_releases, records, retired
from typetoken.files.versioned_json import read_stored
from typetoken.files.workspace import Workspace


class Opened(StudyFiles):
    @cached_property
    def classes(self) -> WordClasses:
        if self.has(Workspace.CLASSES):
            return WordClasses(self.existing(Workspace.CLASSES))
        from typetoken.corpus.terms.classes import classify_words  # slow to import

        with TemporaryDirectory() as folder:
            classes = Path(folder, "classes")
            classify_words(self.prepared.shards, classes, self.terms, self.config.leave_out)
            return WordClasses(classes)

    def card(self, encoder: EncoderKeys) -> Card:
        """A folder may have changed since a run fetched it, but a commit on the hub cannot."""
        if self.has(Workspace.CARD.format(encoder=encoder.name)):
            card = super().card(encoder)
            is_same = card.model == encoder.model and card.revision.startswith(
                encoder.revision or ""
            )
            if is_same and not local_folder(encoder.model).is_dir():
                return card
        from typetoken.embeddings.encoders.fetch import fetched_now  # slow to import

        return fetched_now(encoder.model, encoder.revision, encoder.allow_pickle)

    @classmethod
    def as_checked(cls, folder: Path) -> "Self | Finished":
        """With the corpus as the latest check or run left it. It is the working directory."""
        is_finished = (folder / Workspace.MANIFEST).exists()
        if not (read := Prepared.read()):
            if is_finished:
                return Finished(folder)
            raise InputError(
                f"The corpus in {folder} has not been read, or not to its end. "
                "Run 'typetoken check' first."
            )
        prepared, config = read
        if not config and is_finished:
            return cls(folder, Finished(folder).config, prepared)
        config = config or {"corpus": [{"path": "."}], "language": prepared.text.language}
        return cls(folder, stored_config(config, Workspace.PREPARED), prepared)


class Finished(Opened):
    """With the files that its manifest names, which another config may have retired since."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._recipes = folder, dict[str, str]()
        manifest = self.existing(Workspace.MANIFEST)
        facts: dict[str, Any] = read_stored(manifest)
        self.config = stored_config(facts["config"], str(manifest))
        self._recipes = {
            job["output"]: job.get("recipe", older_releases.UNPROVEN) for job in facts["jobs"]
        }
        self._shard_files = facts.get("shards") or older_releases.shard_files(self._recipes)

    def has(self, output: str) -> bool:
        return output in self._recipes

    def locate(self, output: str) -> Path:
        recipe = self._recipes.get(output)
        if recipe and (kept := retired.find(output, recipe, self.folder)):
            live = records.read(output, self.folder)
            if not live or live.recipe != recipe:
                return self.folder / str(kept.retired_to)
        return self.folder / output

    @cached_property
    def prepared(self) -> Prepared:  # type: ignore[override]
        infix, text = re.compile(r"\.terms(?=\.\w+\.arrow$)"), self.config.text_settings
        of_forms = ([infix.sub("", file) for file in files] for files in self._shard_files)
        return Prepared(
            text=text,
            seed=self.config.seed,
            shards=[Shard(*map(self.existing, files)) for files in of_forms],
            terms=self.existing(Workspace.TERMS) if text.has_terms else None,
            of_terms=[Shard(*map(self.existing, files)) for files in self._shard_files],
            deduplicate=self.config.deduplicate,
        )

    def groups(self, comparison: str) -> Path:
        output = Workspace.GROUPS.format(comparison=comparison)
        return self.existing(output if self.has(output) else older_releases.groups_file(comparison))

    def variants(self, model: str) -> dict[str, Path]:
        parent = Workspace.VARIANTS.format(model=model)
        if self.has(parent):  # a distilled model's are one output
            return super().variants(model)
        outputs = (output for output in self._recipes if output.startswith(f"{parent}/"))
        trained = {Path(output).name: self.locate(output) for output in outputs}
        return trained or older_releases.variant_folders(model, self._recipes, self.existing)
