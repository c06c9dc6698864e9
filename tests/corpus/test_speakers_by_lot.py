"""A label that is dealt to the speakers of real plays by lot is flagged no more than is stated."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from toy import shared

from benchmarks.calibration.occurrences import Collocates, ranked
from benchmarks.calibration.plays import TEXT, Plays
from benchmarks.calibration.shares import RANKS
from typetoken.config.sources import Reading
from typetoken.corpus.counts import merge_counts
from typetoken.corpus.reading.reader import CorpusReader
from typetoken.corpus.selections.design import designed
from typetoken.corpus.selections.stretches import list_stretches
from typetoken.corpus.shards import Shard
from typetoken.corpus.tokens.punkt import SentenceSplitter, read_parameters
from typetoken.corpus.tokens.tokenise import write_shard
from typetoken.explore.contrast import Divisions
from typetoken.explore.paired_rates import paired_rates
from typetoken.extras.change.words import counts_by_unit

pytestmark = [pytest.mark.slow, pytest.mark.planted]
DRAWS, RATE = 100, 0.05


@pytest.fixture(scope="module")
def plays(tmp_path_factory, punkt):
    folder = tmp_path_factory.mktemp("speakers")
    shard = Shard(folder / "sentences", folder / "types")
    reader = CorpusReader(Reading(documents="speakers"), TEXT)
    passages = reader.passages([shared("data/corpora/gerdracor-tei.tar.xz")])
    write_shard(passages, SentenceSplitter(read_parameters(punkt, "german")), *shard)
    list_stretches([shard.sentences], folder / "stretches")
    merge_counts([shard], folder / "counts", False)
    return Plays([], folder)


@pytest.mark.parametrize(
    ("authors", "unit"), [(None, "authors"), (10, "authors"), (3, "documents")]
)
def test_false_flags(plays, authors, unit):
    """One speaker in four gets the label, as about one in four is a woman."""
    speakers = pd.DataFrame(plays.stretches.metadata) if authors is None else plays.table
    words = [plays.content_words[rank] for rank in np.unique(RANKS)[:-2:4]]
    *hits, totals = counts_by_unit(plays.corpus, plays.by_document, words)
    collocates, flags = Collocates(plays), Counter()
    for draw in range(DRAWS):
        random = np.random.default_rng(draw)
        chosen = random.permutation(speakers["author"].unique())[:authors]
        numbers = speakers.index[speakers["author"].isin(chosen)]
        groups = plays.labelled(dict(zip(numbers, random.random(len(numbers)) < 0.25, strict=True)))
        design = designed(groups)
        assert (design.unit, design.strata is None) == (unit, False)
        measured = collocates(design, Divisions.of(design, draw), False)
        flags["change"] += ranked(measured, design).table["flagged"].any()
        said = " ".join(paired_rates(groups, dict(zip(words, hits, strict=True)), totals))
        flags["frequency"] += said.count("more than chance")
        flags["tested"] += said.count("(p = ")
    print(authors, dict(flags))
    assert flags["tested"] > 0.8 * DRAWS * len(words)
    assert flags["change"] <= stats.binom.ppf(0.99, DRAWS, RATE)
    assert flags["frequency"] <= stats.binom.ppf(0.99, flags["tested"], RATE)
