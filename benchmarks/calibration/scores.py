"""Whether the scores' intervals cover, and how often a lead is "clear" between equal models.

A model is a study's word2vec with an error for each word. Two models err equally, and a third
less. The truth is the mean over all draws. Beside each figure stands that of a bootstrap over
pairs, which version 0.3.0 had.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from typetoken.core.vectors import Vectors, cosines, unit
from typetoken.evaluation.scoring.scorer import Leaderboard, Scoreboard, gap_between, is_clear
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.items import Items
from typetoken.explore.meaning.agreement import change_agreement, mean_index
from typetoken.files.vectors import read_vectors
from typetoken.files.workspace import Workspace

RATED = ("schm280", "gur350", "simlex999")
CHOICE, RELATIONS = "simlex-choice-derived", "relations-derived"
BOOTSTRAPS = 500
BETTER = 0.7  # the third model's errors, as a share of the others'
UNEVEN = 0.5  # the deviation of the logarithm of a word's error: some words are known far better

Random = np.random.Generator
Sample = tuple[list[Items], Vectors]  # test sets, and their words' vectors without errors


class Row(NamedTuple):
    test: str
    setting: str
    draws: int
    count: int  # type: ignore[assignment]  # of false "clear" at a rate of 0.05, else of covering
    rate: float
    power: float | None  # the share of draws in which the better model's lead is clear
    before: int  # as `count`, by the bootstrap over pairs
    power_before: float | None
    width: float | None  # over that of a normal interval with the true standard deviation


@dataclass(frozen=True)
class Setting:
    name: str
    draw: Callable[[np.ndarray, Random], Sample]  # from a pool of real vectors
    error: float = 0.7  # a word's typical one, as a share of its vector's length
    equal_models: int = 2


def as_they_are(testsets: list[Items], vectors: Vectors, *_: object) -> Sample:
    return testsets, vectors


def _new_words(testsets: Sequence[Items], pool: np.ndarray, random: Random) -> Vectors:
    words = sorted(set().union(*(items.words for items in testsets)))
    return Vectors(words, pool[random.choice(len(pool), len(words), replace=False)])


def rated_anew(testsets: list[Items], pool: np.ndarray, random: Random) -> Sample:
    """Other words take the test words' places. People rate their cosines, with some error."""
    vectors, drawn = _new_words(testsets, pool, random), []
    for items in testsets:
        truth = items.outcomes(vectors, 0)
        ratings = truth + random.normal(0, 0.04, len(truth))
        rated = [Item(i.words, rating) for i, rating in zip(items.items, ratings, strict=True)]
        drawn.append(replace(items, items=rated))
    return drawn, vectors


def chosen_anew(items: Items, pool: np.ndarray, random: Random) -> Sample:
    """With other words, the nearest candidate becomes the answer."""
    vectors, questions = _new_words([items], pool, random), []
    for cue, *candidates in (item.words for item in items.items):
        order = np.argsort(-cosines(vectors.of([cue]), vectors.of(candidates)))
        questions.append(Item((cue, *(candidates[index] for index in order))))
    return [replace(items, items=questions)], vectors


def related_anew(items: Items, pool: np.ndarray, random: Random) -> Sample:
    """Each second word is its first, moved by its relation's offset."""
    vectors = _new_words([items], pool, random)
    offsets = 0.3 * pool[: len(items.relations)]
    for item, relation in zip(items.items, items.gold, strict=True):
        first, second = (vectors.row[word] for word in item.words)
        vectors.matrix[second] = vectors.matrix[first] + offsets[relation]
    return [items], vectors


def analogies(count: int, pool: np.ndarray, random: Random) -> Sample:
    """Every question that this many pairs allow."""
    pairs = [(f"a{n}", f"b{n}") for n in range(count)]
    questions = [Item((*x, *y)) for x, y in itertools.permutations(pairs, 2)]
    firsts = pool[random.choice(len(pool), count, replace=False)]
    words = [word for side in zip(*pairs, strict=True) for word in side]
    vectors = Vectors(words, np.vstack([firsts, firsts + pool[0]]))
    return [Items("analogy", questions, len(questions))], vectors


def among(words: int, pairs: int, pool: np.ndarray, random: Random) -> Sample:
    """Some of the pairs that a few words allow."""
    every = np.transpose(np.triu_indices(words, 1))
    items = [Item((f"w{a}", f"w{b}")) for a, b in random.choice(every, pairs, replace=False)]
    return rated_anew([Items("similarity", items, pairs)], pool, random)


def around(cues: int, pairs: int, pool: np.ndarray, random: Random) -> Sample:
    """A few words, each rated with many others."""
    items = [Item((f"cue{n % cues}", f"w{n}")) for n in range(pairs)]
    return rated_anew([Items("similarity", items, pairs)], pool, random)


FEW_WORDS = Setting("60 words in 300 pairs", partial(among, 60, 300))
HANDFUL = Setting("5 pairs", partial(among, 100, 5))
ANALOGIES = Setting("analogies, 20 pairs in 380 questions", partial(analogies, 20), 1.5)


def settings(testsets: dict[str, Items], vectors: Vectors) -> Iterator[Setting]:
    def real(*names: str) -> Callable[..., Sample]:
        chosen = [testsets[name] for name in names]
        words = sorted(set().union(*(items.words for items in chosen)))
        return partial(as_they_are, chosen, vectors.only(words))

    simlex, rated = testsets[RATED[-1]], [testsets[name] for name in RATED]
    yield Setting("SimLex", real(RATED[-1]))
    yield Setting("SimLex, new words", partial(rated_anew, [simlex]))
    yield Setting("mean of three rated sets", real(*RATED))
    yield Setting("mean of three rated sets, new words", partial(rated_anew, rated))
    yield Setting("word choice", real(CHOICE), 1)
    yield Setting("word choice, new words", partial(chosen_anew, testsets[CHOICE]))
    yield Setting("relations", real(RELATIONS), 0.5)
    yield Setting("relations, new words", partial(related_anew, testsets[RELATIONS]), 1)
    yield ANALOGIES
    yield FEW_WORDS
    yield replace(FEW_WORDS, name=f"{FEW_WORDS.name}, 8 models", equal_models=8)
    yield Setting("10 words with 15 partners each", partial(around, 10, 150))
    yield Setting("30 pairs", partial(among, 100, 30))
    yield HANDFUL


def with_errors(vectors: Vectors, size: float, pool: np.ndarray, random: Random) -> Vectors:
    """An error is the vector of a random other word, so that it has the shape of real ones."""
    count = len(vectors.words)
    sizes = size * random.lognormal(0, UNEVEN, (count, 1)) * random.choice([-1, 1], (count, 1))
    errors = sizes.astype(np.float32) * pool[random.integers(len(pool), size=count)]
    return Vectors(vectors.words, vectors.matrix + errors)


def _pair_samples(items: Items, random: Random) -> list[np.ndarray]:
    """Blocks with a row of item numbers for each sample. Relations keep their sizes."""
    if items.task == "analogy":
        numbers = {pair: number for number, pair in enumerate(sorted(items.pairs))}
        pairs = np.array([[numbers[p] for p in items.kind.pairs(item)] for item in items.items])
        counts = random.multinomial(len(numbers), [1 / len(numbers)] * len(numbers), BOOTSTRAPS)
        return [np.repeat(np.arange(len(pairs)), n[pairs].prod(axis=1))[None] for n in counts]
    strata = items.kind.strata(items.gold)
    members = [np.flatnonzero(strata == stratum) for stratum in np.unique(strata)]
    return [np.hstack([random.choice(rows, (BOOTSTRAPS, len(rows))) for rows in members])]


def pair_bootstrap(items: Items, outcomes: list[np.ndarray], random: Random) -> np.ndarray:
    """(models, samples)"""
    blocks, by_model = _pair_samples(items, random), []
    for of_model in outcomes:
        runs = np.atleast_2d(of_model)
        scores = [items.kind.score(runs[:, block], items.gold[block]) for block in blocks]
        by_model.append(np.hstack(scores).mean(axis=0))
    return np.nan_to_num(by_model)


def _clear_by_bootstrap(values: np.ndarray, samples: np.ndarray, items: int) -> bool:
    """Whether the best leads all others, by intervals that hold for all pairs at once."""
    leads, drawn = values[:, None] - values, samples[:, None] - samples
    spread = np.maximum(drawn.std(axis=2), 1e-12)
    largest = (np.abs(drawn - leads[..., None]) / spread[..., None]).max(axis=(0, 1))
    lows = (leads - np.percentile(largest, 95) * spread)[values.argmax()]
    return is_clear(np.delete(lows, values.argmax()).min(), items)


def _one_draw(setting: Setting, pool: np.ndarray, random: Random) -> dict[str, Sequence[float]]:
    """For a figure its value, its interval and the bootstrap's; for a lead, if both see it."""
    testsets, vectors = setting.draw(pool, random)
    sizes = [BETTER * setting.error, *[setting.error] * setting.equal_models]
    models = [with_errors(vectors, size, pool, random) for size in sizes]
    named = {str(number): items for number, items in enumerate(testsets)}
    outcomes = [
        {name: items.outcomes(model, 1) for name, items in named.items()} for model in models
    ]
    means = Scoreboard(named, dict(enumerate(outcomes))).means(list(named))
    values = np.array([score.value for score in means.values()])
    by_testset = [
        pair_bootstrap(t, [o[name] for o in outcomes], random) for name, t in named.items()
    ]
    samples = np.mean(by_testset, axis=0)

    def is_lead_clear(rivals: list[int]) -> list[bool]:
        now = Leaderboard({str(rival): means[rival] for rival in rivals}).lead()["clear"]
        return [bool(now), _clear_by_bootstrap(values[rivals], samples[rivals], means[0].items)]

    every, ends = list(means), [2.5, 97.5]
    leads = values[:-1].argmax() == 0
    return {
        "score": [values[1], means[1].low, means[1].high, *np.percentile(samples[1], ends)],
        "difference": [
            *gap_between(means[0], means[1]),
            *np.percentile(samples[0] - samples[1], ends),
        ],
        "equal": is_lead_clear(every[1:]),
        "better": [leads and clear for clear in is_lead_clear(every[:-1])],
    }


def _coverage(test: str, setting: str, drawn: np.ndarray) -> Row:
    values, low, high, low_before, high_before = drawn.T
    truth, width = values.mean(), float((high - low).mean() / (2 * 1.96 * values.std()))
    covering = int(((low <= truth) & (truth <= high)).sum())
    before = int(((low_before <= truth) & (truth <= high_before)).sum())
    return Row(test, setting, len(drawn), covering, 0.95, None, before, None, width)


def measure(setting: Setting, pool: np.ndarray, draws: int, random: Random) -> Iterator[Row]:
    results = [_one_draw(setting, pool, random) for _ in range(draws)]
    drawn = {key: np.array([result[key] for result in results]) for key in results[0]}
    false, before = drawn["equal"].sum(axis=0).tolist()
    power, power_before = drawn["better"].mean(axis=0).tolist()
    yield Row("clear lead", setting.name, draws, false, 0.05, power, before, power_before, None)
    if setting.equal_models == 2:
        yield _coverage("interval of a score", setting.name, drawn["score"])
        yield _coverage("interval of a difference", setting.name, drawn["difference"])


def agreements(words: int, draws: int, random: Random) -> Iterator[Row]:
    """Agreement with people's ratings of change, and with their senses."""
    ranks, means = [], []
    for _ in range(draws):
        ratings = random.normal(size=words)
        scores = ratings + random.normal(size=words)
        items = [Item((str(word),), rating) for word, rating in enumerate(ratings)]
        samples = pair_bootstrap(Items("similarity", items, words), [scores], random)
        by_word = ({str(word): v for word, v in enumerate(side)} for side in (scores, ratings))
        ranks.append([*change_agreement(*by_word)[1:], *np.percentile(samples, [2.5, 97.5])])
        indexes = random.beta(0.8, 1.2, words)
        samples = random.choice(indexes, (BOOTSTRAPS, words)).mean(axis=1)
        means.append([*mean_index(indexes.tolist())[1:], *np.percentile(samples, [2.5, 97.5])])
    yield _coverage("interval of a score", f"agreement on change, {words} words", np.array(ranks))
    yield _coverage("interval of a score", f"agreement on senses, {words} words", np.array(means))


def rows(draws: int, study: Path, seed: int = 1) -> Iterator[Row]:
    """`study` is the folder of a finished default study."""
    paths = {n: study / Workspace.SHARED.format(testset=n) for n in (*RATED, CHOICE, RELATIONS)}
    testsets = {name: Items.read(path) for name, path in paths.items()}
    model = read_vectors(study / Workspace.VECTORS.format(model="word2vec"))
    vectors = Vectors(model.words, unit(model.matrix))
    for number, setting in enumerate(settings(testsets, vectors)):
        yield from measure(setting, vectors.matrix, draws, np.random.default_rng([seed, number]))
    yield from agreements(20, draws, np.random.default_rng(seed))


def table(draws: int, study: Path, seed: int) -> Iterator[str]:
    yield from ("", f"| {' | '.join(Row._fields)} |", "|---" * len(Row._fields) + "|")
    for row in rows(draws, study, seed):
        cells = (f"{c:.2f}" if isinstance(c, float) else "" if c is None else str(c) for c in row)
        yield f"| {' | '.join(cells)} |"
