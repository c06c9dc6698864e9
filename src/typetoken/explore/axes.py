"""An axis or an association in each group, with intervals from halves and a test by shuffles.

Each draw costs a training, so there are few. They give a deviation, and Student's t the rest.
A draw that lacks a word has NaN for it.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from typetoken.core.errors import InputError
from typetoken.core.vectors import Vectors
from typetoken.explore.associations import GenderControl, Sides, project, weat_effect
from typetoken.explore.design import is_testable
from typetoken.explore.draws import ERROR_RATE, Draws
from typetoken.explore.significance import corrected

MIN_DRAWS = 3

MEAN, EFFECT, PLACEBO = "(mean)", "(effect)", "(placebo)"
THINGS = "(masculine things)", "(feminine things)"
_PLAIN, _CONTROLLED = ("value", "low", "high"), ("controlled", "controlled_low", "controlled_high")
Preparation = Callable[[Vectors], Vectors]


def _spread(draws: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's number of draws, mean and deviation; NaN where most draws lack it."""
    present = ~np.isnan(draws)
    count = present.sum(axis=0).astype(float)
    count[count < max(MIN_DRAWS, len(draws) / 2)] = np.nan
    mean = np.where(present, draws, 0).sum(axis=0) / count
    squares = np.where(present, (draws - mean) ** 2, 0).sum(axis=0)
    return count, mean, np.sqrt(squares / (count - 1))


def margins(halves: np.ndarray, units: int) -> np.ndarray:
    """Half the width of each column's interval, from draws of `units // 2` of the units.

    Random halves of a sample differ from each other as much as whole samples do.
    """
    if units < 2:
        return np.full(halves.shape[1], np.nan)
    count, _, deviation = _spread(halves)
    freedom = 1 / (1 / (count - 1) + 1 / (units - 1))
    taken = units // 2
    return stats.t.ppf(1 - ERROR_RATE / 2, freedom) * deviation * np.sqrt(taken / (units - taken))


def against_chance(differences: np.ndarray, shuffled: np.ndarray) -> dict[str, np.ndarray]:
    """The range of differences that shuffled groups give, and the two-sided p of the true one.

    That range need not lie round 0: a smaller group has vaguer vectors.
    """
    count, mean, deviation = _spread(shuffled)
    scale = np.maximum(deviation, 1e-9) * np.sqrt(1 + 1 / count)
    margin = stats.t.ppf(1 - ERROR_RATE / 2, count - 1) * scale
    p = 2 * stats.t.sf(abs(differences - mean) / scale, count - 1)
    return {"chance_low": mean - margin, "chance_high": mean + margin, "p": p}


@dataclass(frozen=True)
class Measured:
    """The tables of an axis or association. Summary rows have a bracketed label as `word`."""

    values: pd.DataFrame  # by group and word
    differences: pd.DataFrame  # each group minus the first, after the control if there is one
    missing: list[str]  # the words that some group lacks, which all then go without
    control: GenderControl | None
    caveats: list[str]  # on what the intervals and the tests speak of
    model: str = ""
    caution: str = ""  # if that model tells little about the corpus


def after_control(values: pd.DataFrame) -> pd.DataFrame:
    """Replaces value, low and high by their gender-controlled versions, where there are any."""
    if "controlled" not in values:
        return values
    has = values["controlled"].notna()
    pairs = zip(_PLAIN, _CONTROLLED, strict=True)
    return values.assign(**{old: values[new].where(has, values[old]) for old, new in pairs})


def with_placebo_before(values: pd.DataFrame) -> pd.DataFrame:
    """After the control, with further rows for the placebo as it was before."""
    before = values[values["word"].isin([PLACEBO, *THINGS])]
    before = before.assign(word=before["word"].str[:-1] + ", no control)")
    return pd.concat([after_control(values), before])


def measure_axis(draws: Draws, words: Sequence[str], poles: Sides, nouns: Sides) -> Measured:
    """`nouns` are those for the gender control, or none."""
    ends, (placed,) = _shared(draws, poles, "pole words"), _shared(draws, [words], "words")
    control = GenderControl.of(nouns, draws.knows, {w for side in (placed, *ends) for w in side})
    means = {MEAN: placed} | (dict(zip(THINGS, control.placebo, strict=True)) if control else {})

    def measure(vectors: Vectors) -> list[float]:
        cosines = pd.Series(project(vectors, vectors.words, ends), dtype=float)
        side_means = [cosines.reindex(side).mean() for side in means.values()]
        return [*cosines.reindex(placed), *side_means]

    return _measured(draws, measure, [*placed, *means], control, [*poles, words], 1)


def measure_association(draws: Draws, targets: Sides, attributes: Sides, nouns: Sides) -> Measured:
    """The placebo has masculine and feminine things for its targets."""
    aims, ends = _shared(draws, targets, "targets"), _shared(draws, attributes, "attributes")
    control = GenderControl.of(nouns, draws.knows, {w for side in (*aims, *ends) for w in side})
    tested = {EFFECT: aims} | ({PLACEBO: control.placebo} if control else {})

    def measure(vectors: Vectors) -> list[float]:
        return [weat_effect(vectors, sides, ends) for sides in tested.values()]

    return _measured(draws, measure, list(tested), control, [*targets, *attributes], 2)


def _shared(draws: Draws, sides: Sides, kind: str) -> Sides:
    """Keeps the words that every group has, since groups are comparable only on those."""
    known = [[word for word in dict.fromkeys(side) if draws.knows(word)] for side in sides]
    for side, known_words in zip(sides, known, strict=True):
        if not known_words:
            everywhere = " in every group" if len(draws.names) > 1 else ""
            raise InputError(f"none of these {kind} has a vector{everywhere}: {', '.join(side)}.")
    return known


def _measured(
    draws: Draws,
    measure: Callable[[Vectors], list[float]],
    labels: list[str],
    control: GenderControl | None,
    lists: Sides,
    limit: float,
) -> Measured:
    """Applies `measure` to the true, halved and shuffled groups, and clips to ± `limit`."""

    def in_draws(drawn: list[list[Vectors]], prepare: Preparation) -> np.ndarray:
        numbers = np.full((len(drawn), len(draws.names), len(labels)), np.nan)
        for draw, group in np.ndindex(numbers.shape[:2]):
            with suppress(InputError):  # a draw may lack a whole list
                numbers[draw, group] = measure(prepare(drawn[draw][group]))
        return numbers

    groups = draws.groups
    values = pd.DataFrame([(g, w) for g in draws.names for w in labels], columns=["group", "word"])
    kinds: dict[tuple[str, ...], Preparation] = {_PLAIN: lambda vectors: vectors}
    if control:
        kinds[_CONTROLLED] = control
    for (value, low, high), prepare in kinds.items():
        true = np.array([measure(prepare(vectors)) for vectors in draws.true])
        halves, margin = in_draws(draws.halves, prepare), np.full(true.shape, np.nan)
        for group, units in enumerate(groups.sizes(groups.units) if groups else ()):
            margin[group] = margins(halves[:, group], units)
        for column, numbers in {value: true, low: true - margin, high: true + margin}.items():
            values[column] = numbers.ravel().clip(-limit, limit)
    differences = _differences(draws, labels, true, in_draws(draws.shuffled, prepare))
    missing = [w for w in dict.fromkeys(w for side in lists for w in side) if not draws.knows(w)]
    return Measured(values, differences, missing, control, draws.caveats)


def _differences(
    draws: Draws, labels: list[str], true: np.ndarray, shuffled: np.ndarray
) -> pd.DataFrame:
    """Tests each group against the first. All words share one correction, summary rows do not.

    No p or q is smaller than one in the number of ways to divide the units.
    """
    first, *others = draws.names
    tested = [(name, first, word) for name in others for word in labels]
    rows = pd.DataFrame(tested, columns=["group", "against", "word"])
    differences = (true[1:] - true[:1]).ravel()
    chance = (shuffled[:, 1:] - shuffled[:, :1]).reshape(len(shuffled), len(differences))
    rows = rows.assign(difference=differences, **against_chance(differences, chance))
    family = rows["word"].where(rows["word"].isin([MEAN, EFFECT, PLACEBO, *THINGS]), "")
    q = rows.groupby(family)["p"].transform(lambda p: corrected(p.to_numpy()))
    groups = draws.groups
    least = 1 / groups.distinct_divisions if groups and is_testable(groups, ERROR_RATE) else np.nan
    return rows.assign(p=np.maximum(rows["p"], least), q=np.maximum(q, least))
