"""The part of the report on axes and associations, by group and in the whole corpus."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import pandas as pd

from typetoken.config.extras import Association, Axis, Evidence
from typetoken.core.errors import InputError, listing
from typetoken.core.progress import log
from typetoken.corpus.selections.groups import Groups
from typetoken.explore.associations import weat
from typetoken.explore.axes import (
    EFFECT,
    ERROR_RATE,
    MEAN,
    PLACEBO,
    THINGS,
    Measured,
    after_control,
    measure_association,
    measure_axis,
)
from typetoken.explore.draws import Draws
from typetoken.extras.evidence import figures
from typetoken.report.section import Section
from typetoken.report.tables import shown, stacked

GROUPS_NAMED = 3
_CONTROL = (
    "Grammar alone draws feminine nouns towards words for women. So the direction from masculine "
    "to feminine nouns for things is taken out of the vectors. The placebo is other such nouns: "
    "if the control has worked, it shows no gap between the genders. The figures and the tests "
    "are after this control, and the tables have the values before it too."
)
Entry = TypeVar("Entry", Axis, Association)
Row = dict[str, object]


def _beyond_chance(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["q"] <= ERROR_RATE]


def _verdict(subject: str, rows: pd.DataFrame) -> str:
    """Of one measure that is no word. With several groups, the smallest q of each model counts."""
    parts = []
    for model, q in rows.groupby("model", sort=False)["q"].min().items():
        verdict = "beyond chance" if q <= ERROR_RATE else "within chance"
        chance = shown(q, "q") if q < 0.001 else f"= {q:.3f}"
        tested = f"{verdict} by {model} (q {chance})"
        parts.append(f"not testable by {model}" if pd.isna(q) else tested)
    return f"The difference in {subject} is {listing(parts)}."


def _placebo(rows: pd.DataFrame) -> list[str]:
    placebos = rows[rows["word"].isin([PLACEBO, *THINGS])]
    models = list(_beyond_chance(placebos)["model"].unique())
    return [f"By {listing(models)}, the placebo differs too, so take care."] if models else []


def axis_by_group(differences: pd.DataFrame) -> tuple[str, list[str]]:
    """The answer, and the flagged words, which are listed after it."""
    words = differences[~differences["word"].isin([MEAN, *THINGS])].dropna(subset="q")
    text = [_verdict("the words' mean position", differences[differences["word"] == MEAN])]
    text += _placebo(differences)
    if words.empty:
        return " ".join(text), []
    counts = [
        f"{_beyond_chance(rows)['word'].nunique()} of {rows['word'].nunique()} by {model}"
        for model, rows in words.groupby("model", sort=False)
    ]
    reach = (words["chance_high"] - words["chance_low"]).median() / 2
    text.append(
        f"Chance alone can move a typical word by {reach:.2f}, so smaller differences go unseen."
    )
    flagged = list(dict.fromkeys(_beyond_chance(words).sort_values("q")["word"]))
    text.append(f"Single words beyond chance: {listing(counts)}{', namely' if flagged else '.'}")
    return " ".join(text), flagged


def association_by_group(differences: pd.DataFrame) -> str:
    effect = _verdict("the effect", differences[differences["word"] == EFFECT])
    return " ".join([effect, *_placebo(differences)])


def axis_in_corpus(values: pd.DataFrame, poles: Sequence[str]) -> tuple[str, list[str]]:
    model = values["model"].iloc[0]
    is_word = ~values["word"].isin([MEAN, *THINGS])
    positions = after_control(values[is_word & (values["model"] == model)])
    ends = positions.sort_values("value")["word"].iloc[[0, -1]]
    return f"By {model}, the farthest towards {poles[0]} and towards {poles[1]} are:", list(ends)


def association_in_corpus(values: pd.DataFrame) -> str:
    parts = [
        f"{row.value:.2f} by {row.model}"
        + ("" if pd.isna(row.low) else f" ({row.low:.2f} to {row.high:.2f})")
        for row in after_control(values[values["word"] == EFFECT]).itertuples()
    ]
    return f"On a scale from about -2 to 2, the effect is {listing(parts)}."


@contextmanager
def if_possible(out: Section, name: str, model: str) -> Iterator[None]:
    """One model's lack of words must not cost the others' results."""
    try:
        yield
    except InputError as error:
        out.say(message := f"{name} is left out for {model}: {error}")
        log.warning(f"warning: {message}")


class _Result:
    """One axis or association, by each of the models that can measure it."""

    def __init__(self, by_model: dict[str, Measured]) -> None:
        self.by_model = by_model
        self.values = stacked({model: each.values for model, each in by_model.items()})
        self.differences = stacked({model: each.differences for model, each in by_model.items()})
        self.controlled = any(each.control for each in by_model.values())


def _tables(results: Mapping[str, _Result], key: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    values = stacked({name: result.values for name, result in results.items()}, key)
    return values, stacked({name: result.differences for name, result in results.items()}, key)


def _meaning(entry: Axis | Association) -> str:
    if isinstance(entry, Axis):
        return "  ←   →  ".join(", ".join(side[:2]) for side in entry.poles)
    return "effect in standard deviations"


def _pairing(test: Association) -> str:
    first, second = (side[0] for side in test.targets)
    one, other = (side[0] for side in test.attributes)
    return f"words like {first} with {one}, and words like {second} with {other}"


def _with_placebo(values: pd.DataFrame) -> pd.DataFrame:
    """An association's two rows as one."""
    keys = ["association", "model", "group"]
    effect = values[values["word"] == EFFECT].drop(columns="word")
    placebo = values[values["word"] == PLACEBO]
    names = {"value": "placebo", "controlled": "placebo_controlled"}
    beside = placebo[[*keys, *(name for name in names if name in placebo)]].rename(columns=names)
    effect = effect.rename(columns={"value": "effect"})
    return effect.merge(beside, "left", keys) if len(placebo) else effect


def methods(options: Evidence, by_group: bool) -> str:
    """For the report's paragraph."""
    said = {
        "A word's position on an axis is its cosine with the direction between the poles' "
        "means.": options.axes,
        "Associations are WEAT effects (Caliskan et al. 2017).": options.associations,
        "Where enough nouns for things had a vector, the direction from masculine to feminine "
        "ones was first removed, with further such nouns as a placebo.": options.gendered_nouns,
        f"Their intervals are from {options.halves} random halves of the text.": options.halves,
        "Differences between groups were tested against shuffled groups by Student's t, and "
        "corrected by Benjamini and Hochberg.": by_group,
    }
    return " ".join(sentence for sentence, applies in said.items() if applies)


@dataclass
class AxesSection:
    """Adds a part on one comparison's groups or on the whole corpus, whichever `draws` are of."""

    out: Section
    options: Evidence
    draws: Mapping[str, Draws]  # by model

    def _measured(self, entries: Iterable[Entry]) -> Iterator[tuple[Entry, _Result]]:
        """Leaves out those that no model can measure."""
        nouns = self.options.gendered_nouns or []
        for entry in entries:
            by_model = {}
            for model, draws in self.draws.items():
                with if_possible(self.out, entry.name, model):
                    if isinstance(entry, Axis):
                        by_model[model] = measure_axis(draws, entry.words, entry.poles, nouns)
                    else:
                        sides = entry.targets, entry.attributes
                        by_model[model] = measure_association(draws, *sides, nouns)
            if by_model:
                yield entry, _Result(by_model)

    def _notes(self, name: str, result: _Result) -> None:
        out, lacking = self.out, defaultdict(list)
        for model, measured in result.by_model.items():
            if measured.missing:
                lacking[tuple(measured.missing)].append(model)
        for words, models in lacking.items():
            out.say(f"Left out of {name} by {listing(models)}, for want of a vector:", words)
        plain = [model for model, measured in result.by_model.items() if not measured.control]
        if plain and self.options.gendered_nouns:
            named = listing(plain)
            out.warn(f"In {name}, too few nouns have a vector to control {named} for gender.")

    def by_group(self, groups: Groups) -> None:
        out, names = self.out, groups.names
        named = listing(names) if len(names) <= GROUPS_NAMED else f"the {len(names)} groups"
        axes, tests = {}, {}
        for axis, result in self._measured(self.options.axes):
            between = " and ".join(side[0] for side in axis.poles)
            question = f"Do {named} place the words differently between {between}?"
            out.asks(question, *axis_by_group(result.differences), result.by_model)
            self._draw_groups("axis", axis, result, groups.unit)
            axes[axis.name] = result
        if axes:
            values, differences = _tables(axes, "axis")
            positions = values.rename(columns={"value": "position"})
            out.table("axes_by_group", "Positions by group", positions)
            out.table("axis_differences", "Differences between groups in each axis", differences)
        for test, result in self._measured(self.options.associations):
            question = f"Do {named} differ in how they link {_pairing(test)}?"
            answer = association_by_group(result.differences)
            out.asks(question, answer, models=result.by_model)
            self._draw_groups("association", test, result, groups.unit)
            tests[test.name] = result
        if tests:
            values, differences = _tables(tests, "association")
            out.table("associations_by_group", "Associations by group", _with_placebo(values))
            rows = differences.rename(columns={"word": "measure"})
            title = "Differences between groups in each association"
            out.table("association_differences", title, rows)
        if any(result.controlled for result in (*axes.values(), *tests.values())):
            out.say(_CONTROL)

    def _draw_groups(self, kind: str, entry: Entry, result: _Result, unit: str) -> None:
        self.out.heading(f"The {kind} “{entry.name}” by group")
        self.out.rests_on(result.by_model)
        self._notes(entry.name, result)
        draw = partial(figures.by_group, result.values, _meaning(entry))
        caption = f"The value in each group.{self._intervals(f'its {unit}')}"
        self.out.figure(f"{kind}-{entry.name}", caption, draw)
        self.out.figure(
            f"{kind}-{entry.name}+differences",
            f"Each difference, against those that arise when the {unit} are shuffled "
            "between the groups. q is p corrected for the number of words and groups.",
            partial(figures.differences, result.differences, _meaning(entry)),
        )

    def _intervals(self, halved: str) -> str:
        said = f" The lines are 95 % intervals from random halves of {halved}."
        return said if self.options.halves else ""

    def in_corpus(self, seed: int, asks: bool) -> None:
        """`asks` is false where the questions by group open the report."""
        out, lines = self.out, self._intervals("the text")
        out.heading("Axes and associations in the whole corpus")
        axes = list(self._measured(self.options.axes))
        tests = list(self._measured(self.options.associations))
        results = [(entry.name, result) for entry, result in axes + tests]
        for name, result in results:
            self._notes(name, result)
        out.rests_on(m for m in self.draws if any(m in result.by_model for _, result in results))
        if asks and any(result.controlled for _, result in results):
            out.say(_CONTROL)
        for axis, result in axes if asks else ():
            ends, model = [side[0] for side in axis.poles], next(iter(result.by_model))
            question = f"Where do the words lie between {' and '.join(ends)}?"
            out.asks(question, *axis_in_corpus(result.values, ends), [model])
        if axes:
            values = stacked({axis.name: result.values for axis, result in axes}, "axis")
            meanings = {axis.name: _meaning(axis) for axis, _ in axes}
            draw = partial(figures.in_corpus, values, "axis", meanings)
            out.figure("axes", f"Each word's cosine with the axis between the poles.{lines}", draw)
            values = values.drop(columns="group").rename(columns={"value": "position"})
            is_mean = values["word"].isin([MEAN, *THINGS])
            out.table("axes", "Words on the axes", values[~is_mean])
            out.table("axis_means", "The mean of the words, and of the placebo", values[is_mean])
        for test, result in tests if asks else ():
            answer = association_in_corpus(result.values)
            out.asks(f"Does the corpus link {_pairing(test)}?", answer, models=result.by_model)
        if tests:
            values = stacked({test.name: result.values for test, result in tests}, "association")
            meanings = {test.name: _meaning(test) for test, _ in tests}
            draw = partial(figures.in_corpus, values, "association", meanings)
            out.figure("associations", f"Each association's effect (WEAT).{lines}", draw)
            tested = pd.DataFrame(row for pair in tests for row in self._weat_tests(*pair, seed))
            table = tested.merge(_with_placebo(values).drop(columns=["group", "effect"]))
            title = "Do the first targets go with the first attributes? (WEAT, one-sided)"
            out.table("associations", title, table)

    def _weat_tests(self, test: Association, result: _Result, seed: int) -> Iterator[Row]:
        sides = test.targets, test.attributes
        for model, measured in result.by_model.items():
            (vectors,) = self.draws[model].true
            plain = weat(vectors, *sides, seed)
            row = {"association": test.name, "model": model, "effect": plain.effect, "p": plain.p}
            row |= {"exact": plain.exact, "missing": " ".join(plain.missing)}
            if measured.control:
                row["controlled_p"] = weat(measured.control(vectors), *sides, seed).p
            yield row
