"""The fast engine's parts, each against a plain version or the fastText library."""

import itertools
from collections import Counter

import fasttext
import numpy as np
import pytest
from scipy.special import log_expit

from typetoken.embeddings.static.fast.subwords import HASHES, compose, ngram_hashes
from typetoken.embeddings.static.fast.update import add_up, aligned_rows, update
from typetoken.embeddings.static.fast.windows import Sampling, Steps, alias_table, draw_steps

WORDS = [
    "Haus",
    "Hauses",
    "Häuser",
    "Maus",
    "bananana",
    "a",
    "größer",
    "öffentliche_Meinung",
    "漢字",
]


def ngrams(word, shortest=3, longest=6):
    marked = f"<{word}>"
    spans = itertools.combinations(range(len(marked) + 1), 2)
    return [marked[a:b] for a, b in spans if shortest <= b - a <= longest]


def slope(function, values):
    """By differences, so that it shares no formula with the kernel."""
    gradient = np.zeros_like(values)
    for index in np.ndindex(values.shape):
        step = np.zeros_like(values)
        step[index] = 1e-6
        gradient[index] = (function(values + step) - function(values - step)) / 2e-6
    return gradient


@pytest.mark.parametrize("longest", [0, 6])
@pytest.mark.parametrize("size", [5, 37])
def test_updates_climb_the_objective_as_with_a_row_for_each_ngram(longest, size):
    random, (parts, table) = np.random.default_rng(0), compose(WORDS, 3, longest, 10**6)
    inputs, outputs = aligned_rows(parts.rows.max() + 1, size), aligned_rows(len(WORDS), size)
    for matrix in (inputs, outputs):
        matrix[:, :size] = random.normal(0, 0.5, (len(matrix), size))
    plain = {n: inputs[n, :size].astype(float) for n in range(len(WORDS))}
    members = [[n, *ngrams(word, 3, longest)] for n, word in enumerate(WORDS)]
    for word, (_, *word_ngrams) in zip(WORDS, members, strict=True):
        plain |= dict(
            zip(word_ngrams, inputs[table.rows_of(word)[0], :size].astype(float), strict=True)
        )
    contexts = outputs[:, :size].astype(float)
    drawn = [(0, [1, 2], [3, 4, 5]), (4, [0], [8, 7]), (1, [6, 0, 3], [2, 4, 5, 7, 8, 1])]

    for centre, near, far in drawn:

        def objective(hidden, rows, near=near, far=far):
            weight = 5 * len(near) / len(far)
            return (
                log_expit(rows[near] @ hidden).sum() + weight * log_expit(-rows[far] @ hidden).sum()
            )

        hidden = np.mean([plain[member] for member in members[centre]], axis=0)
        change = 0.1 * slope(lambda h: objective(h, contexts), hidden)  # noqa: B023
        contexts = contexts + 0.1 * slope(lambda rows: objective(hidden, rows), contexts)  # noqa: B023
        for member in members[centre]:
            plain[member] = plain[member] + change

    steps = Steps(
        np.array([centre for centre, _, _ in drawn], np.int32),
        np.array([len(near) for _, near, _ in drawn], np.int32),
        np.cumsum([0, *(len(near + far) for _, near, far in drawn)]),
        np.concatenate([near + far for _, near, far in drawn], dtype=np.int32),
    )
    update(inputs, outputs, parts, steps, 5, 0.1, 0.1)
    assert outputs[:, :size] == pytest.approx(contexts, abs=1e-5)
    outputs.fill(0)
    add_up(inputs, parts, outputs)
    expected = [
        np.mean([plain[member] for member in word_members], axis=0) for word_members in members
    ]
    assert outputs[:, :size] == pytest.approx(np.array(expected), abs=1e-5)
    assert not outputs[:, size:].any()


@pytest.mark.parametrize(("shortest", "longest"), [(3, 6), (1, 2), (5, 3)])
def test_ngrams_are_hashed_as_by_the_library(tmp_path, shortest, longest):
    (tmp_path / "text").write_text("x x\n")
    model = fasttext.train_unsupervised(
        str(tmp_path / "text"), dim=1, minCount=1, bucket=99991, minn=shortest, maxn=longest,
        thread=1, verbose=0,
    )  # fmt: skip
    bounds, hashes = ngram_hashes(WORDS, shortest, longest)
    ours = [
        word_hashes.tolist()
        for word_hashes in np.split(hashes % 99991 + len(model.words), bounds[1:-1])
    ]
    assert ours == [model.get_subwords(word)[1].tolist() for word in WORDS]


def test_only_ngrams_that_occur_get_rows_and_never_more_than_the_buckets():
    distinct = {ngram for word in WORDS for ngram in ngrams(word)}
    parts, table = compose(WORDS, 3, 6, len(distinct))
    assert (len(table.keys), table.buckets) == (len(distinct), HASHES)
    spreads = {tuple(ngrams(word).count(ngram) for word in WORDS) for ngram in distinct}
    assert parts.rows.max() + 1 == len(WORDS) + sum(sum(spread) > 1 for spread in spreads)
    parts, table = compose(WORDS, 3, 6, 7)
    assert table.keys.tolist() == list(range(7))
    assert np.add.reduceat(parts.shares, parts.bounds[:-1]) == pytest.approx(1)


def drawn_steps(sentences, keep, weights, window, shrink):
    sampling = Sampling(
        np.array(keep, np.float32), alias_table(np.array(weights, float)), window, shrink, 5
    )
    words, bounds = np.concatenate(sentences, dtype=np.int32), [0, *map(len, sentences)]
    ((steps, _),) = draw_steps(words, np.cumsum(bounds, dtype=np.int32), sampling, np.uint64(1))
    step_targets = np.split(steps.targets, steps.bounds[1:-1])
    pairs = [(c, t) for c, n, ts in zip(*steps[:2], step_targets, strict=True) for t in ts[:n]]
    far = np.concatenate([ts[n:] for n, ts in zip(steps.contexts, step_targets, strict=True)])
    return Counter(pairs), far


@pytest.mark.parametrize("window", [2, 13])
def test_windows_close_over_unknown_words_and_end_with_their_sentence(window):
    sentences = [[0, -1, 1, 2, 3], [4], [-1], list(range(30))]
    known = [[word for word in sentence if word >= 0] for sentence in sentences]
    expected = Counter(
        (s[a], s[b])
        for s in known
        for a, b in itertools.permutations(range(len(s)), 2)
        if abs(a - b) <= window
    )
    assert drawn_steps(sentences, [1] * 30, [1] * 30, window, False)[0] == expected


def test_words_widths_and_negatives_are_drawn_with_their_chances():
    weights = np.array([9, 0.5, 4, 1, 2.5])
    pairs, far = drawn_steps([[0, 1, 2, 3, 4]] * 5000, [1, 1, 1, 1, 0.4], weights, 4, True)
    shares = [pairs[0, other] / 5000 for other in (1, 2, 3, 4)]
    assert shares == pytest.approx([1, 0.75, 0.5, 0.25 * 0.4], abs=0.02)
    assert np.bincount(far) / len(far) == pytest.approx(weights / weights.sum(), abs=0.005)
