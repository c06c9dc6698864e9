"""Parts of the corpus against plain Python on its text, and the curves' arithmetic."""

import json
from collections import Counter

import numpy as np
import pytest
import toy
from scipy import stats

from typetoken.config.base import Range
from typetoken.config.text import TextSettings
from typetoken.core.errors import InputError
from typetoken.core.hashing import key_factor
from typetoken.corpus.counts import merge_counts
from typetoken.corpus.documents import Passage
from typetoken.corpus.sampling.occurrences import Sample
from typetoken.corpus.sampling.sample import sampled
from typetoken.corpus.sampling.variants import sample_variants
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus, SelectedWords, Selection
from typetoken.corpus.selections.stretches import list_stretches
from typetoken.corpus.selections.variants import Variant, true_and_shuffled, true_groups
from typetoken.corpus.shards import Shard
from typetoken.corpus.terms.table import Terms
from typetoken.corpus.tokens.punkt import SentenceSplitter, read_parameters
from typetoken.corpus.tokens.tokenise import write_shard
from typetoken.extras.change.divide import divide
from typetoken.extras.curves.summary import context_counts, crossing, crossing_in_words
from typetoken.extras.stability.summary import next_run_interval
from typetoken.files.arrow import read_table

RECORDS = toy.chronicle(12, 200)
SMALL, TEXT = Variant(kind="share", size=0.02), TextSettings(language="german")


def shards_of(folder, parts, punkt):
    splitter = SentenceSplitter(read_parameters(punkt, "german"))
    sentences, types = ([folder / f"{kind}{n}" for n in range(len(parts))] for kind in "st")
    for records, *paths in zip(parts, sentences, types, strict=True):
        facts = [{"file": "f", "id": r["id"], "year": r["year"]} for r in records]
        lines = [
            Passage(line, json.dumps(f))
            for r, f in zip(records, facts, strict=True)
            for line in r["text"].splitlines()
        ]
        write_shard(lines, splitter, *paths)
    list_stretches(sentences, folder / "stretches")
    merge_counts(list(map(Shard, sentences, types)), folder / "counts", False)
    groups = {"periods": folder / "groups"}
    return Corpus(
        list(map(Shard, sentences, types)), folder / "stretches", folder / "counts", groups
    )


@pytest.fixture
def corpus(tmp_path, punkt, monkeypatch):
    monkeypatch.setattr(
        "typetoken.corpus.tokens.tokenise.BLOCK_CHARACTERS", 13_000
    )  # within documents
    return shards_of(tmp_path, [RECORDS[:5], [], RECORDS[5:]], punkt)


def words_of(record):
    return record["text"].replace(".", "").split()


def grouped(corpus, conditions=(), width=None, by="year", unit="auto"):
    path = corpus.stretch_file.with_name("groups")
    divide(corpus.stretch_file, path, by, list(conditions), width, unit, "auto", "change")
    return Groups.read(path, corpus.stretches)


def test_stretches_add_up_to_their_documents(corpus):
    stretches = corpus.stretches
    assert [facts["id"] for facts in stretches.metadata] == [record["id"] for record in RECORDS]
    assert np.bincount(stretches.document, stretches.words).tolist() == [
        len(words_of(r)) for r in RECORDS
    ]
    assert 1000 <= stretches.words.max() < 1012


def test_a_resample_counts_each_document_as_often_as_it_is_drawn(corpus):
    assert Groups.whole(corpus.stretches).unit == "documents"
    (selection,) = Variant(kind="resample", number=2).selections(corpus, 1)
    times = dict(zip(corpus.stretches.document.tolist(), selection.weights.tolist(), strict=True))
    assert (sum(times.values()), min(times.values()), selection.seed) == (12, 0, 3)
    expected = Counter(w for n, record in enumerate(RECORDS) for w in words_of(record) * times[n])
    assert SelectedWords(corpus, selection).counts == expected


def test_samples_are_nested_and_hold_the_stored_contexts(corpus, tmp_path):
    small, large, whole = (
        Counter(SelectedWords(corpus, Selection(1, share=s)).counts) for s in (0.02, 0.5, 1)
    )
    assert small < large < whole
    assert large.total() / whole.total() == pytest.approx(0.5, abs=0.04)
    sample_variants(
        corpus, [], tmp_path / "a", tmp_path / "b", [SMALL], toy.WORDS, 6, 1, Terms(TEXT)
    )
    stored = sampled(corpus.files, toy.WORDS, 6, 1)
    inside = stored.ids[stored.hashes * np.uint64(key_factor(1)) <= 0.02 * 2**64]
    assert set(Sample.read(tmp_path / "a").ids) == set(inside)
    assert 0 < len(inside) < len(stored.ids)


def test_each_group_is_sampled_as_if_it_were_the_corpus(corpus, tmp_path, punkt):
    groups = grouped(corpus, width=50)
    variants, outputs = [true_groups("periods")], (tmp_path / "a", tmp_path / "b")
    sample_variants(corpus, [], *outputs, variants, toy.WORDS, 3, 1, Terms(TEXT))
    union, members = Sample.read(tmp_path / "a"), read_table(tmp_path / "b", "members").to_pandas()
    for number, records in enumerate((RECORDS[:6], RECORDS[6:])):
        (tmp_path / str(number)).mkdir()
        alone = shards_of(tmp_path / str(number), [records], punkt)
        expected, own = (
            sampled(alone.files, toy.WORDS, 3, 1),
            members[members["group"] == number],
        )
        assert union.ids[own["occurrence"]].tolist() == expected.ids.tolist()
        assert union.owners[own["occurrence"]].tolist() == expected.owners.tolist()
        assert set(groups.of_stretch[own["stretch"]]) == {number}


def test_a_shuffle_moves_whole_documents_within_the_groups(corpus):
    groups = grouped(corpus, [Range(max=1820), [1850.0, "186*", 1891.0]])
    assert (groups.names, groups.unit) == (["–1820", "1850, 186, 1891"], "documents")
    documents = corpus.stretches.document.tolist()
    dealt = (
        sum(n * one.weights for n, one in enumerate(variant.of_groups(groups, 1), 1)) - 1
        for variant in true_and_shuffled("periods", 1)
    )
    true, mixed = (sorted(set(zip(documents, own.tolist(), strict=True))) for own in dealt)
    assert [group for _, group in true] == [0, 0, 0, -1, -1, -1, 1, -1, 1, -1, -1, 1]
    assert mixed != true
    assert Counter(group for _, group in mixed) == {0: 3, 1: 3, -1: 6}
    assert [d for d, group in mixed if group < 0] == [d for d, group in true if group < 0]
    assert grouped(corpus, by="id").unit == "stretches"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"by": "yaer"}, "no document has a 'yaer'. Did you mean 'year'"),
        ({"width": 1000}, "'year' gives 1 group"),
        ({"conditions": [Range(max=1850), Range(min=1850)]}, "'1850' in f is in both"),
        ({"conditions": [Range(max=1850), Range(min=1900)]}, "no document's year is '1900–'"),
    ],
)
def test_groups_that_cannot_be_compared_are_named(corpus, keys, message):
    with pytest.raises(InputError, match=message):
        grouped(corpus, **keys)


@pytest.mark.parametrize(
    ("leads", "outcome", "words"),
    [
        ([-0.3, -0.1, 0.1], "static overtakes", 10**2.5),
        ([0.1, -0.3, 0.1], "static overtakes", 10**2.75),
        ([-0.3, 0.1, -0.1], "distilled ahead at the largest size", np.nan),
        ([0.3, 0.1, 0.1], "static ahead at every size", np.nan),
    ],
)
def test_where_curves_cross(leads, outcome, words):
    assert crossing([10, 100, 1000], leads) == (outcome, pytest.approx(words, nan_ok=True))


@pytest.mark.parametrize(
    ("low", "said"),
    [(0.01, "static overtakes at about 13,000 words"), (-0.04, "too close to call")],
)
def test_curves_cross_in_words_only_if_the_lead_is_sure(low, said):
    row = {"testset": "men", "outcome": "static overtakes", "at_words": 13157.7}
    row |= {"static_lead_smallest": -0.4, "static_lead_largest": 0.03, "low": low, "high": 0.1}
    assert crossing_in_words(row).startswith(f"men: {said}")


def test_context_counts_end_with_all():
    assert (context_counts(1), context_counts(5), context_counts(25)) == (
        [1],
        [1, 2, 3, 5],
        [1, 2, 3, 5, 10, 20, 25],
    )


def test_the_interval_holds_a_further_run_as_often_as_it_says():
    intervals = np.array(
        [next_run_interval(runs) for runs in np.random.default_rng(0).normal(size=(1000, 4))]
    )
    assert np.diff(stats.norm.cdf(intervals)).mean() == pytest.approx(0.95, abs=0.01)
