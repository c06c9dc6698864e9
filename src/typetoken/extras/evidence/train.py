"""The step that trains a static model on random halves of the corpus, or of each group."""

from pathlib import Path

from typetoken.config.schema import StaticModel
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus, each_group
from typetoken.corpus.shards import Shards
from typetoken.embeddings.static.selected import train_selection
from typetoken.files.workspace import Workspace


def train_halves(
    shards: Shards,
    stretches: Path,
    folder: Path,
    model: StaticModel,
    resamples: int,
    seed: int,
    deduplicate: bool,
    threads: int,
    groups: Path | None = None,
    saved: Path | None = None,
) -> None:
    """Each draw has its own seed, so that the intervals also cover the chances of training."""
    corpus = Corpus(shards, stretches)
    divided = Groups.read(groups, corpus.stretches) if groups else Groups.whole(corpus.stretches)
    folder.mkdir()
    for draw in range(resamples):
        halves = each_group(divided, seed + 1 + draw, times=divided.half(draw, seed))
        for group, selection in enumerate(halves):
            place = Path(Workspace.HALF.format(draw=draw), str(group))
            own = folder / place, saved and saved / f"{draw}-{group}"
            train_selection(corpus, selection, model, deduplicate, threads, *own)
