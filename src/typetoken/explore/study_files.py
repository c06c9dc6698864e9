"""A study's files, as questions need them, and its compared groups."""

from collections.abc import Collection, Hashable, Iterable
from functools import cached_property
from pathlib import Path

from typetoken.config.encoders import EncoderKeys
from typetoken.config.questions import Scope
from typetoken.config.schema import Config
from typetoken.core.errors import InputError, suggestion
from typetoken.corpus.documents import folded
from typetoken.corpus.index.tokens import TokenIndex
from typetoken.corpus.prepared import Prepared
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.stretches import Stretches
from typetoken.corpus.selections.variants import VECTORS, true_groups
from typetoken.corpus.terms.table import Terms, WordClasses
from typetoken.embeddings.encoders.families import Card
from typetoken.embeddings.states.on_demand import StoredEncoder
from typetoken.evaluation.disguise.caution import caution, failing_models
from typetoken.explore.draws import Draws, of_groups
from typetoken.files.group_index import INDEX, Group, find_group, read_groups
from typetoken.files.vectors import VectorFile
from typetoken.files.workspace import Workspace

COMMONEST = 2000  # terms, among which common content words are sought
NO_VECTORS = "No model has vectors of the whole corpus. List one under 'static', and run again."


class StudyFiles:
    """Files are asked for by their paths in `Workspace`, and are taken as they lie there.

    The index and the encoders need the study's folder to be the working directory.
    """

    def __init__(self, folder: Path, config: Config, prepared: Prepared) -> None:
        self.folder, self.config, self.prepared = folder, config, prepared

    def has(self, output: str) -> bool:
        return self.locate(output).exists()

    def locate(self, output: str) -> Path:
        return self.folder / output

    def existing(self, output: str) -> Path:
        if not (path := self.locate(output)).exists():
            raise InputError(
                f"{path} does not exist. Run the study in that folder to its end first."
            )
        return path

    @cached_property
    def index(self) -> TokenIndex:
        return TokenIndex(self.prepared)

    @cached_property
    def terms(self) -> Terms:
        text = self.config.text_settings
        return Terms(text, self.existing(Workspace.TERMS) if text.has_terms else None)

    @cached_property
    def classes(self) -> WordClasses:
        return WordClasses(self.existing(Workspace.CLASSES))

    def common_words(self, count: int) -> list[str]:
        """The corpus's commonest content words."""
        terms = self.index.lexicon.names[:COMMONEST].to_pylist()
        return list(filter(str.isalpha, self.classes.wanted(terms, content_only=True)))[:count]

    def card(self, encoder: EncoderKeys) -> Card:
        return Card.read(self.existing(Workspace.CARD.format(encoder=encoder.name)))

    def encoder(self, named: str | None) -> StoredEncoder:
        """It is loaded once for all questions."""
        keys = self.config.sense_encoder(named)
        settings = keys.precision, keys.device, self.config.evidence.reach
        if (key := (keys.model, keys.revision, settings)) not in self.encoders:
            self.encoders.setdefault(key, StoredEncoder(self.card(keys), *settings))
        return self.encoders[key]

    @cached_property
    def encoders(self) -> dict[Hashable, StoredEncoder]:
        """Those that questions have used."""
        return {}

    def vectors(self, model: str) -> VectorFile:
        index = self.locate(Workspace.OFFSETS.format(model=model))
        return VectorFile(self.existing(Workspace.VECTORS.format(model=model)), index)

    def caution(self, models: Iterable[str]) -> str:
        """A warning of those that fail in disguise. It may be empty."""
        folders = (Workspace.TABLES, Workspace.EXTRA.format(extra="recommend"))
        return caution(models, failing_models(*map(self.locate, filter(self.has, folders))))

    def groups(self, comparison: str) -> Path:
        return self.existing(Workspace.GROUPS.format(comparison=comparison))

    def variants(self, model: str) -> dict[str, Path]:
        """The model's folders, by the variants' names."""
        parent = self.locate(Workspace.VARIANTS.format(model=model))
        return {folder.name: folder for folder in parent.glob("*/")}


class ComparedGroups:
    """A group is given by its name or label. A comparison is given by its name, or as True."""

    def __init__(self, files: StudyFiles) -> None:
        self._files = files

    @property
    def labels(self) -> list[str]:
        return [group.label for group in self._exported] if self._files.config.change.run else []

    def find(self, name: str) -> Group:
        return find_group(self._exported, str(name))

    def beside(self, group: Group) -> list[Group]:
        """All groups of its comparison."""
        return [other for other in self._exported if other.comparison == group.comparison]

    def trained_for(self, scope: Scope) -> list[Group]:
        """Those of the comparison that divides the corpus so."""
        change, by = self._files.config.change, scope.by or "year"
        for key, options in change.each.items() if change.run and not scope.where else ():
            if folded(options.by) == folded(by) and scope.width in (None, options.width):
                return [group for group in self._exported if group.key == key]
        width = f", width: {scope.width}" if scope.width else ""
        advice = f"Add 'change: {{by: {by}{width}}}' to the config"
        raise InputError(
            "Neighbours need vectors that a run has trained on just these texts. "
            + ("Give the corpus that 'where' in a config of its own" if scope.where else advice)
            + ", and run it. 'typetoken collocates' takes any groups without a run."
        )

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
