"""The step that derives a model from others in disguise."""

from pathlib import Path

from typetoken.config.derived import Derived
from typetoken.corpus.disguise import Disguise
from typetoken.embeddings.derived.derive import derived, read_thesaurus
from typetoken.embeddings.disguised.reading import DisguisedModels


def derive_disguised(
    sources: dict[str, Path],
    disguise: Path,
    vectors: Path,
    model: Derived,
    imported: list[str],
    thesaurus: Path | None = None,
) -> None:
    """A thesaurus goes by the spellings too."""
    models = DisguisedModels(Disguise.read(disguise), sources, imported)
    entries = list(map(models.disguise.meant, read_thesaurus(thesaurus)))
    derived(model, list(map(models.read, model.of)), entries).write(vectors)
