"""The steps that give a distilled model's vectors for halves and shuffles of the text.

They deal the stored occurrences out anew, so no draw is encoded.
"""

from pathlib import Path

import numpy as np

from typetoken.config.schema import TextSettings
from typetoken.corpus.sampling.selected import sample_selections, stretches_of
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus, Selection, each_group
from typetoken.corpus.shards import Shards
from typetoken.corpus.terms.table import Terms
from typetoken.embeddings.distil.selected import PassFiles, StoredSample
from typetoken.files.workspace import Workspace

SHUFFLES = 30


def sample_lists(
    shards: Shards,
    stretches: Path,
    groups: list[Path],
    sample: Path,
    members: Path,
    words: list[str],
    contexts: int,
    seed: int,
    text: TextSettings,
    terms: Path | None = None,
) -> None:
    """The words' contexts in each group of each comparison."""
    corpus = Corpus(shards, stretches)
    divided = (Groups.read(file, corpus.stretches) for file in groups)
    selections = [selection for one in divided for selection in each_group(one, seed)]
    listed = Terms(text, terms).each(words)
    sample_selections(corpus, selections, listed, contexts, sample, members)


def distil_draws(
    shards: Shards,
    stretches: Path,
    encoded: PassFiles,
    folder: Path,
    cell: str,
    words: list[str],
    resamples: int,
    seed: int,
    text: TextSettings,
    groups: Path | None = None,
    earlier: list[Path] | None = None,
    terms: Path | None = None,
) -> None:
    """`earlier` are the comparisons whose groups stand before these in the encoder's sample."""
    stored, corpus = StoredSample(encoded), Corpus(shards, stretches)
    units = Groups.read(groups, corpus.stretches) if groups else Groups.whole(corpus.stretches)
    draws = {
        Workspace.HALF.format(draw=n): each_group(units, seed, times=units.half(n, seed))
        for n in range(resamples)
    }
    if groups:
        first = sum(len(Groups.read(file, corpus.stretches).names) for file in earlier or ())
        members = stored.members.to_pandas()
        own = members[members["selection"].between(first, first + len(units.names) - 1)]
        occurrences, places = own["occurrence"].to_numpy(), own["stretch"].to_numpy()
        for number, dealt in enumerate(units.shuffles(SHUFFLES, seed)):
            draws[Workspace.SHUFFLE.format(draw=number)] = each_group(units, seed, dealt)
    else:
        occurrences = np.arange(len(stored.known))
        (places,) = stretches_of(corpus, [Selection(seed)], [stored.sample])
    wanted = set(Terms(text, terms).each(words))
    folder.mkdir()
    for name, dealt in draws.items():
        for group, taken in enumerate(dealt):
            assert taken.weights is not None
            chosen = np.zeros(len(stored.known), bool)
            chosen[occurrences[taken.weights[places] > 0]] = True
            (place := folder / name / str(group)).mkdir(parents=True)
            stored.distil(cell, chosen, wanted).write(place / "vectors.bin")
