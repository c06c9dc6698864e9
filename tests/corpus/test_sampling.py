import hashlib
import itertools

import numpy as np
import pytest
import toy

from typetoken.corpus.sampling.occurrences import Sample
from typetoken.corpus.sampling.sample import Reservoir, merge_samples, sample_shards
from typetoken.corpus.shards import Shard
from typetoken.corpus.tokens.punkt import SentenceSplitter, read_parameters
from typetoken.corpus.tokens.tokenise import write_shard
from typetoken.embeddings.states.plan import requested_sentences
from typetoken.files.versioned_json import write_words

WORDS = [*toy.WORDS[:10], "fehlt", "selten"]
TEXTS = [toy.sentences(200, seed).splitlines() + ["baba baba selten."] * 50 for seed in range(3)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, punkt):
    folder = tmp_path_factory.mktemp("shards")
    splitter = SentenceSplitter(read_parameters(punkt, "german"))
    for number, lines in enumerate(TEXTS):
        write_shard(toy.passages(lines), splitter, folder / f"s{number}", folder / f"c{number}")
    write_words(folder / "words", WORDS)
    return folder


def sample(folder, shards, contexts, seed=1, name="sample"):
    sentences, counts = ([folder / f"{kind}{n}" for n in shards] for kind in "sc")
    sample_shards(
        list(map(Shard, sentences, counts)), folder / "words", folder / name, contexts, seed
    )
    return Sample.read(folder / name)


def by_word(found):
    pairs = list(zip(found.hashes.tolist(), found.starts.tolist(), strict=True))
    return {
        w: pairs[a:b]
        for w, (a, b) in zip(found.words, itertools.pairwise(found.bounds), strict=True)
    }


@pytest.mark.parametrize("contexts", [1, 2, 7, 1000])
def test_equals_sorting_all_occurrences_in_distinct_sentences(folder, contexts):
    factor = Reservoir(0, 1, seed=1)._factor
    expected = {word: [] for word in WORDS}
    for text in set(itertools.chain(*TEXTS)):
        digest = int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little")
        start = 0
        for word in text[:-1].split():
            expected.get(word, []).append((digest, start))
            start += len(word) + 1
    for found in expected.values():
        found.sort(key=lambda pair: (pair[0] * factor % 2**64, pair[1]))
        del found[contexts:]
    assert by_word(sample(folder, [0, 1, 2], contexts)) == expected
    assert (len(expected["selten"]), expected["fehlt"]) == (1, [])


def test_order_and_merging_change_nothing_but_the_seed_does(folder):
    whole = by_word(sample(folder, [0, 1, 2], 5))
    assert by_word(sample(folder, [2, 0, 1], 5)) == whole
    sample(folder, [0], 5, name="a")
    sample(folder, [1, 2], 5, name="b")
    merge_samples([folder / "b", folder / "a"], folder / "merged", 5, 1)
    assert by_word(Sample.read(folder / "merged")) == whole
    assert by_word(sample(folder, [0, 1, 2], 5, seed=2))["baba"] != whole["baba"]


def test_each_sentence_is_requested_once_with_all_its_targets(folder):
    found = sample(folder, [0, 1, 2], 1000)
    batches = requested_sentences(
        found, np.arange(len(found.ids)), [folder / f"s{n}" for n in range(3)]
    )
    rows = [row for batch in batches for row in batch.to_pylist()]
    assert len(rows) == len({row["text"] for row in rows}) < len(found.ids)
    owners = dict(zip(found.ids.tolist(), np.repeat(WORDS, np.diff(found.bounds)), strict=True))
    spans = [zip(row["ids"], row["starts"], row["ends"], strict=True) for row in rows]
    assert {i: r["text"][a:b] for r, s in zip(rows, spans, strict=True) for i, a, b in s} == owners
