"""Change and senses of usages given in Python, usage graphs, and the benchmark command."""

import itertools
import re
import shutil
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import toy
import transformers
from scipy.spatial.distance import cdist
from scipy.stats import f_oneway, spearmanr
from sklearn.metrics import adjusted_rand_score
from small_encoders import (
    saved,
)

from typetoken import InputError, Usage, find_senses, measure_change
from typetoken.cli.main import main
from typetoken.core.streams import permutations
from typetoken.core.vectors import unit
from typetoken.explore.contrast import Divisions, Pooled, contrast, variance_ratio
from typetoken.explore.meaning.agreement import adjusted_rand, change_agreement, sense_agreement
from typetoken.explore.meaning.change import group_centres
from typetoken.explore.meaning.clusters import clusters
from typetoken.explore.meaning.ranking import Ranking
from typetoken.explore.meaning.usage_graphs import read_usage_graphs
from typetoken.explore.meaning.usages import EncodedUsages, UsageReader
from typetoken.extras.change.measures import measure_distilled


def usages(word, group, topic, seed, count=30, form=None):
    """The word among others that all start with one syllable."""
    lines = toy.sentences(count, seed, [w for w in toy.WORDS if w.startswith(topic)]).splitlines()
    form = form or word
    return [Usage(word, group, f"{form} {line}", 0, len(form)) for line in lines]


def two_periods(form=None, count=30):
    """Only baba changes its company."""
    stable = enumerate(itertools.product(toy.WORDS[2:8], (1, 2)))
    kept = [u for n, (word, group) in stable for u in usages(word, group, "go", n, count)]
    return kept + usages("baba", 1, "de", 1, count) + usages("baba", 2, "ku", 2, count, form)


def test_the_word_in_new_company_has_changed_most_whatever_its_form(toy_card):
    """A random encoder spreads some words far more than others, which 30 usages do not outweigh."""
    found = measure_change(two_periods(count=100), toy_card.folder, "english")
    assert max(found, key=found.get) == "baba"
    assert measure_change(iter(two_periods("Xyz", 100)), toy_card.folder, "english") == found


def test_a_word_that_cannot_be_compared_is_left_out_with_a_warning(toy_card, caplog):
    unknown = usages("€", 1, "de", 1, 3) + usages("€", 2, "de", 2, 3)
    given = two_periods() + usages("fifi", 1, "de", 1, 3) + unknown
    assert {"fifi", "€"}.isdisjoint(measure_change(given, toy_card.folder, "english"))
    assert "'fifi' is left out" in caplog.text
    assert "'€' has signs" in caplog.text
    assert find_senses(unknown, toy_card.folder, "english") == [0] * 6
    assert (measure_change([]), find_senses([])) == ({}, [])


def test_each_word_is_divided_on_its_own(toy_card):
    given = two_periods()
    own = [n for n, usage in enumerate(given) if usage.word == "baba"]
    together = find_senses(given, toy_card.folder, "english")
    assert [together[n] for n in own] == find_senses(given[own[0] :], toy_card.folder, "english")


def test_an_encoder_that_marks_its_target_measures_change(tmp_path, toy_card):
    tokenizer = transformers.AutoTokenizer.from_pretrained(toy_card.folder)
    tokenizer.add_tokens(["<t>", "</t>"], special_tokens=True)
    folder = saved(tmp_path, "bert", tokenizer)
    assert toy.card_of(tmp_path, folder, "hash").reader == "marks its target"
    found = measure_change(two_periods(), folder, "english")
    assert max(found, key=found.get) == "baba"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Usage("a", 1, "ab", 1, 3), "lies at 1:3, but its text has 2 characters"),
        (lambda: Usage("a", 1, "ab", "0", 1), "offsets in characters"),
        (lambda: Usage(" ", 1, "ab", 0, 1), "needs a word and a text"),
        (lambda: measure_change(usages("baba", 1, "de", 1)), "All usages are in the group 1"),
        (lambda: find_senses([], language="germn"), "Did you mean 'german'"),
    ],
)
def test_slips_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_an_encoder_reads_the_lemma_in_modern_spelling():
    text = "Wort " * 40 + "die Freyheit des Buͤrgers iſt ſeyn Theil"
    start = text.index("Buͤrgers")
    read, *span = UsageReader("german")("Bürger", text, start, start + len("Buͤrgers"))
    assert read == "Wort " * 9 + "die Freiheit des Bürger ist sein Teil"
    assert read[slice(*span)] == "Bürger"


def test_the_contrast_equals_its_plain_definitions():
    rows, groups = unit(np.random.default_rng(0).normal(size=(12, 20))), np.repeat([0, 1], [5, 7])
    dealings = permutations(groups, 3, 1)
    found = contrast(Pooled.of(rows, np.arange(12)), Divisions.plain(dealings))
    for dealt, distance in zip(dealings, found.distance, strict=True):
        apart = rows[dealt == 0].mean(axis=0) - rows[dealt == 1].mean(axis=0)
        assert distance == pytest.approx(apart @ apart / 2)
    assert found.pairwise_distance == pytest.approx(cdist(rows[:5], rows[5:], "cosine").mean())
    halves = Divisions.plain(np.arange(12)[None] // 6)
    (ratio,) = variance_ratio(Pooled.of(rows[:, :1], np.arange(12)), halves)
    assert 10 * ratio == pytest.approx(f_oneway(rows[:6, 0], rows[6:, 0]).statistic)


def test_measure_change_gives_the_workflows_scores_if_each_usage_is_a_text(monkeypatch):
    """With four usages a group, both go through all divisions."""
    words, groups = np.repeat(range(12), 8), np.tile(np.repeat([0, 1], 4), 12)
    rows = np.random.default_rng(0).normal(size=(96, 16)) + 2 * groups[:, None] * words[:, None] % 3
    monkeypatch.setattr(EncodedUsages, "states", np.stack([rows, rows], axis=1))
    usages = [
        Usage(f"w{word}", group, "a", 0, 1) for word, group in zip(words, groups, strict=True)
    ]
    names = [f"w{word}" for word in range(12)]
    measured = measure_distilled(
        rows,
        pd.DataFrame({"word": words, "group": groups, "unit": np.tile(range(8), 12)}),
        {},
        SimpleNamespace(words=names, donors={}),
        Divisions.plain(permutations(groups[:8], 999, 1)),
    )
    table = Ranking(measured, names, 0.05, True).table
    assert measure_change(usages) == pytest.approx(table.set_index("word")["score"].to_dict())


def test_a_groups_centre_is_its_style_however_often_it_has_each_word():
    random = np.random.default_rng(0)
    meanings, styles = random.normal(size=(12, 5)), random.normal(size=(2, 5))
    words, groups = random.integers(12, size=400), random.integers(2, size=400)
    first, second = group_centres(meanings[words] + styles[groups], words, groups, 0 * groups, 2)
    assert first - second == pytest.approx(styles[0] - styles[1])


@pytest.mark.parametrize("count", [8, 20, 50, 200])
def test_noise_and_repeated_sentences_are_one_sense(count):
    draws = [np.random.default_rng(seed).normal(size=(count, 64)) + 1 for seed in range(20)]
    assert sum(len(clusters(rows)[0]) > 1 for rows in draws) <= 1
    assert sum(len(clusters(np.repeat(rows, 4, axis=0))[0]) > 1 for rows in draws) <= 1


def test_agreement_equals_scipys_and_scikit_learns():
    random = np.random.default_rng(0)
    ours, theirs = random.integers(3, size=(2, 40))
    assert adjusted_rand(ours, theirs) == pytest.approx(adjusted_rand_score(ours, theirs))
    found = change_agreement(dict(enumerate(ours)), dict(enumerate(theirs[:30])))
    assert found[:2] == (30, pytest.approx(spearmanr(ours[:30], theirs[:30]).statistic))
    assert found.low < 0 < found.high
    senses = sense_agreement("aaaaabbcc", [0, 0, 1, 1, 0, 0, 1, 0, 0], [*"xxyy", None, *"xxxx"])
    assert (senses.several[:2], *senses[1:]) == ((1, 1), 2, 1)
    assert np.isnan(senses.several.low)  # one word gives no interval


@pytest.fixture
def graphs(tmp_path):
    folder, given = toy.Folder(tmp_path / "graphs"), two_periods()
    words = list(dict.fromkeys(usage.word for usage in given))
    for word in words:
        own = list(enumerate(usage for usage in given if usage.word == word))
        uses = [f'{n}\t{u.group}\t"{u.text}\t1:5\n' for n, u in own]
        header = "identifier\tgrouping\tcontext\tindexes_target_token\n"
        folder.write(f"data/{word}_nn/uses.csv", header + "".join(uses))
        labels = [f"{n}\t{u.group if word == 'baba' else -(n == 0)}\n" for n, u in own]
        folder.write(f"clusters/opt/{word}_nn.csv", "identifier\tcluster\n" + "".join(labels))
    rated = "".join(f"{word}_nn\t{word == 'baba':d}\n" for word in words)
    folder.write("stats/opt/stats_groupings.csv", "lemma\tchange_graded\n" + rated)
    return folder


def test_the_benchmark_reads_a_zip_file(graphs, toy_card, tmp_path, capfd):
    archive = shutil.make_archive(tmp_path / "packed", "zip", tmp_path, "graphs")
    assert read_usage_graphs(tmp_path / archive) == read_usage_graphs(graphs.path)
    assert main(["benchmark", archive, "--encoder", toy_card.folder, "--language", "english"]) == 0
    best = spearmanr(range(7), [0] * 6 + [1]).statistic
    expected = rf"420 usages of 7 words.*correlation: {best:.2f} .* on 7 words.* of 6 words"
    assert re.search(expected, capfd.readouterr().out, re.S)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("data/baba_nn/uses.csv", "1:5", "1-5", "uses.csv, line 2: '1-5' is no span"),
        ("data/baba_nn/uses.csv", "1:5", "1:500", "uses.csv, line 2: A usage of 'baba' lies"),
        ("data/baba_nn/uses.csv", "\t1:5", "", "line 2: expected 4 columns, not 3"),
        ("data/baba_nn/uses.csv", "\t", ",", "line 1: there is no column 'identifier'"),
        ("stats/opt/stats_groupings.csv", "\t0", "\tviel", "line 2: 'viel' is not a number"),
    ],
)
def test_slips_in_usage_graphs_are_named(graphs, file, old, new, message):
    graphs.write(file, graphs.read(file).replace(old, new, 1))
    with pytest.raises(InputError, match=message):
        read_usage_graphs(graphs.path)


@pytest.mark.parametrize(("name", "count", "words"), [("de", 9125, 50), ("en", 9107, 46)])
def test_the_published_graphs_are_read_whole(name, count, words):
    found = read_usage_graphs(toy.shared(f"data/eval/usage/dwug_{name}.zip"))
    assert (len(found.usages), len(found.change)) == (count, words)
    assert {usage.word for usage in found.usages} == set(found.change)


@pytest.mark.parametrize("count", [8, 20, 50, 200])
def test_a_tuned_encoders_senses_go_by_their_distance(count):
    """Noise is one sense, and so are two clusters that are clear but close."""

    def found(seed, cosine):
        random, turned = np.random.default_rng(seed), np.arange(count) % 2 * np.arccos(cosine)
        rows = random.normal(size=(count, 64)) * (0.02 if cosine == 0.9 else 0.08)
        rows[:, :2] += np.column_stack([np.cos(turned), np.sin(turned)])
        return {frozenset(members % 2) for members in clusters(rows, is_tuned=True)[0]}

    for seed in range(10):
        assert found(seed, 1) == found(seed, 0.9) == {frozenset([0, 1])}
        assert found(seed, 0.2) == {frozenset([0]), frozenset([1])}


def test_a_word_with_many_senses_in_both_groups_is_not_flagged():
    """The first word has four senses throughout, and the second gains one."""
    words, units = np.repeat(range(20), 120), np.tile(np.arange(120), 20)
    groups, flagged = units // 60, []
    for seed in range(10):
        random = np.random.default_rng(seed)
        senses = np.where(words == 0, random.integers(4, size=len(words)), 0)
        senses[(words == 1) & (units >= 100)] = 1
        rows = random.normal(size=(20, 4, 32))[words, senses] + random.normal(size=(2400, 32)) / 2
        quotes = pd.DataFrame({"word": words, "group": groups, "unit": units})
        chosen = SimpleNamespace(words=list(map(str, range(20))), donors={})
        divisions = Divisions.plain(permutations(groups[:120], 199, seed))
        measured = measure_distilled(rows, quotes, {}, chosen, divisions)
        table = Ranking(measured, chosen.words, 0.05, True).table
        flagged += list(table["word"][table["flagged"]])
    assert flagged.count("1") == 10 and flagged.count("0") <= 1


def test_with_many_usages_several_senses_score_less_than_a_new_one(monkeypatch):
    """The first word has two senses throughout, and the second has its other one in a third."""
    random, words, places = np.random.default_rng(0), np.repeat([0, 1], 400), np.tile(range(400), 2)
    senses = np.where(words == 0, random.integers(2, size=800), places >= 340)
    rows = np.eye(32)[senses] + random.normal(size=(800, 32)) / 10
    monkeypatch.setattr(EncodedUsages, "states", np.stack([rows, rows], axis=1))
    given = [Usage(f"w{w}", n // 200, "a", 0, 1) for w, n in zip(words, places, strict=True)]
    scores = measure_change(given)
    assert scores["w0"] < scores["w1"] / 2
