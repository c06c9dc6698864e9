"""Aligning spaces, the shuffled control, and tables of ratings."""

import numpy as np
import pytest
from scipy.stats import ortho_group
from toy import shared

from typetoken.config.extras import Comparison
from typetoken.core.errors import InputError
from typetoken.core.vectors import Vectors
from typetoken.explore.meaning.ranking import at_true_rarity, beyond_all_words
from typetoken.explore.significance import significance
from typetoken.extras.change.measures import aligned, cosine_distances
from typetoken.extras.change.spec import read_ratings
from typetoken.files.inputs import InputFile


def test_a_rotation_is_no_change_but_a_moved_word_is():
    random = np.random.default_rng(0)
    words, first = [f"w{n}" for n in range(500)], random.normal(size=(500, 20)) + 1
    second = 3 * first @ ortho_group.rvs(20, random_state=0)
    second[7] = second[8]
    groups = aligned([Vectors(words, first), Vectors(words[:0:-1], second[:0:-1])])
    distances = cosine_distances(groups, words)[0, 1]
    assert np.isnan(distances[0])
    assert distances[7] > 0.5
    assert np.delete(distances, [0, 7]).max() < 1e-3


def simulated(seed, shuffles=5, words=1000):
    """Distances that depend on the word, on its frequency in the run, and on the run."""
    random = np.random.default_rng(seed)
    rarity = np.tile(1 / random.integers(20, 5000, words), (shuffles + 1, 1))
    rarity[0, :10] *= 20  # these are just rare in one true group
    spread = random.uniform(0.1, 0.3, words)
    noise = spread * random.normal(size=rarity.shape) + 0.3 * random.normal(size=(shuffles + 1, 1))
    return np.sqrt(rarity) * np.exp(0.3 * random.normal(size=words) + noise), rarity


def adjusted(distances, rarity):
    return significance(beyond_all_words(distances * at_true_rarity(distances, rarity)))


def test_frequency_alone_raises_no_more_alarms_than_stated():
    verdicts = [adjusted(*simulated(seed)) for seed in range(60)]
    assert np.mean([(verdict.q <= 0.05).any() for verdict in verdicts]) <= 0.05
    assert 0.035 < np.mean([verdict.p <= 0.05 for verdict in verdicts]) < 0.055
    assert np.mean([verdict.p[:10] <= 0.05 for verdict in verdicts]) < 0.08


def test_true_changes_are_flagged_with_few_false_ones():
    found, false = [], []
    for seed in range(20):
        distances, rarity = simulated(seed)
        distances[0, -30:] *= 5
        distances[1:3, 50:60] = distances[:, 60] = np.nan  # too rare in some shuffles
        verdict = adjusted(distances, rarity)
        assert np.flatnonzero(np.isnan(verdict.q)).tolist() == [60]
        flagged = verdict.q <= 0.05
        found.append(flagged[-30:].mean())
        false.append(flagged[:-30].sum() / flagged.sum())
    assert np.mean(found) > 0.9
    assert np.mean(false) <= 0.05


def test_a_static_models_default_control_can_flag_one_word():
    distances, rarity = simulated(0, Comparison().trained_shuffles)
    distances[0, -1] *= 20
    distances[6:11, :300] = np.nan
    assert np.flatnonzero(adjusted(distances, rarity).q <= 0.05).tolist() == [999]
    assert not (adjusted(distances[:6, 300:], rarity[:6, 300:]).q <= 0.05).any()


@pytest.mark.parametrize(
    "text",
    ["Feder\t2.5\nAbend\t-1\n", "Meine Liste\r\nNr;Wandel;Wort\r\n1;2,5;Feder\r\n2;−1;Abend\r\n"],
)
def test_ratings_as_people_save_them(tmp_path, text):
    (tmp_path / "r.csv").write_text(text, encoding="utf-8-sig")
    assert read_ratings(InputFile(tmp_path / "r.csv")) == {"Feder": 2.5, "Abend": -1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,change\nFeder,2,5\n", "line 2: expected one word and its rating"),
        ("Feder\t1\nAbend\tviel\n", "line 2: 'viel' is not a number"),
        ("Feder\t1\nFeder\t2\n", "line 2: 'Feder' has another rating"),
        ("word\tchange\n", "has no ratings"),
    ],
)
def test_slips_in_ratings_are_named(tmp_path, text, message):
    (tmp_path / "r.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_ratings(InputFile(tmp_path / "r.csv"))


@pytest.mark.parametrize(("name", "count"), [("durel", 19), ("surel", 21)])
def test_published_ratings_equal_their_plain_lists(name, count):
    folder = shared(f"data/eval/change/{name}")
    words, ranks = (
        (folder / f"{n}.tsv").read_text(encoding="utf-8").split() for n in ("targets", "rank")
    )
    found = read_ratings(InputFile(folder / f"{name}.tsv"))
    assert len(words) == count
    assert [found[word] for word in words] == pytest.approx(list(map(float, ranks)), abs=0.01)


@pytest.mark.parametrize(("last", "count"), [("Summe\t4", 2), ("Mean\t2", 2), ("Summe\t1", 3)])
def test_a_total_is_told_from_a_rated_word_by_its_value(tmp_path, last, count):
    (tmp_path / "r.tsv").write_text(f"Feder\t1\nZug\t3\n{last}\n")
    assert len(read_ratings(InputFile(tmp_path / "r.tsv"))) == count
