"""The step that trains a static model on each group, as they are or shuffled."""

from pathlib import Path

from typetoken.config.schema import StaticModel
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus, each_group
from typetoken.corpus.shards import Shards
from typetoken.embeddings.static.selected import train_selection


def train_groups(
    shards: Shards,
    stretches: Path,
    groups: Path,
    folder: Path,
    model: StaticModel,
    shuffle: int,
    seed: int,
    deduplicate: bool,
    threads: int,
    saved: Path | None = None,
) -> None:
    corpus = Corpus(shards, stretches)
    folder.mkdir()  # which stays empty if there are fewer divisions than shuffles
    divided = Groups.read(groups, corpus.stretches)
    if shuffle >= divided.distinct_divisions:
        return
    labels = divided.shuffles(shuffle, seed)[shuffle]
    for number, selection in enumerate(each_group(divided, seed, labels)):
        own = folder / str(number), saved and saved / str(number)
        train_selection(corpus, selection, model, deduplicate, threads, *own)
