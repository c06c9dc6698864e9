"""The part of the report on axes and associations, by group and in the whole corpus."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

import pandas as pd

from typetoken.config.extras import Association, Axis, Evidence
from typetoken.core.errors import InputError, listing
from typetoken.core.progress import log
from typetoken.corpus.selections.groups import Groups
from typetoken.explore.associations import weat
from typetoken.explore.axes import (
    EFFECT,
    MEAN,
    PLACEBO,
    THINGS,
    Measured,
    after_control,
    measure_association,
    measure_axis,
)
from typetoken.explore.design import held_constant
from typetoken.explore.draws import ERROR_RATE, Draws
from typetoken.extras.evidence import figures
from typetoken.report.section import Section
from typetoken.report.tables import stacked, stated

GROUPS_NAMED = 3
_CONTROL = (
    "Grammar alone draws feminine nouns towards words for women. So the direction from masculine "
    "to feminine nouns for things is taken out of the vectors. The placebo is other such nouns: "
    "if the control has worked, it shows no gap between the genders. The figures and the tests "
    "are after this control, and the tables have the values before it too."
)
Entry = TypeVar("Entry", bound=Axis | Association)


def _beyond_chance(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["q"] <= ERROR_RATE]


def _verdict(subject: str, rows: pd.DataFrame) -> str:
    """Of one measure that is no word. With several groups, the smallest q of each model counts."""
    parts = []
    for model, q in rows.groupby("model", sort=False)["q"].min().items():
        verdict = "beyond chance" if q <= ERROR_RATE else "within chance"
        tested = f"{verdict} by {model} (q {stated(q, 'q')})"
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
    by_model = dict(list(words.groupby("model", sort=False)))
    reaches = [
        f"{(rows['chance_high'] - rows['chance_low']).median() / 2:#.2g} with {model}"
        for model, rows in by_model.items()
    ]
    text.append(
        f"Chance alone can move a typical word by {listing(reaches)}, so smaller differences go "
        "unseen."
    )
    if not (flagged := list(dict.fromkeys(_beyond_chance(words).sort_values("q")["word"]))):
        return " ".join([*text, "No single word differs beyond chance."]), []
    counts = [
        f"{_beyond_chance(rows)['word'].nunique()} of {rows['word'].nunique()} by {model}"
        for model, rows in by_model.items()
    ]
    return " ".join([*text, f"Single words beyond chance: {listing(counts)}, namely"]), flagged


def association_by_group(differences: pd.DataFrame) -> str:
    effect = _verdict("the effect", differences[differences["word"] == EFFECT])
    return " ".join([effect, *_placebo(differences)])


def _with_interval(row: Any) -> str:
    interval = "" if pd.isna(row.low) else f" ({row.low:z.2f} to {row.high:z.2f})"
    return f"{row.value:z.2f}{interval}"


def axis_in_corpus(values: pd.DataFrame, poles: Sequence[str]) -> str:
    is_word, said = ~values["word"].isin([MEAN, *THINGS]), []
    for model, rows in after_control(values[is_word]).groupby("model", sort=False):
        ends = rows.sort_values("value").iloc[[0, -1]].drop_duplicates("word").itertuples()
        span = " to ".join(f"{row.word.replace('_', ' ')} at {_with_interval(row)}" for row in ends)
        said.append(f"By {model}, {'they run from' if len(rows) > 1 else 'there is'} {span}.")
    return " ".join([f"The scale runs from -1 at {poles[0]} to 1 at {poles[1]}.", *said])


def association_in_corpus(values: pd.DataFrame) -> str:
    effects = after_control(values[values["word"] == EFFECT]).itertuples()
    parts = [f"{_with_interval(row)} by {row.model}" for row in effects]
    return f"On a scale from about -2 to 2, the effect is {listing(parts)}."


@contextmanager
def if_possible(out: Section, name: str, model: str) -> Iterator[None]:
    """One model's lack of words must not cost the others' results."""
    try:
        yield
    except InputError as error:
        out.say(message := f"{name} is left out for {model}: {error}")
        log.warning(f"warning: {message}")


class _Result(Generic[Entry]):
    """One axis or association, by each of the models that can measure it."""

    def __init__(self, entry: Entry, by_model: dict[str, Measured], wants_control: bool) -> None:
        self.entry, self.by_model = entry, by_model
        self.notes = list(_notes(entry.name, by_model, wants_control))
        self.values = stacked({model: each.values for model, each in by_model.items()})
        self.differences = stacked({model: each.differences for model, each in by_model.items()})
        if isinstance(entry, Axis):
            self.meaning = "  ←   →  ".join(", ".join(side[:2]) for side in entry.poles)
            self._about = {"axis": entry.name, "poles": " → ".join(map(_some_of, entry.poles))}
        else:
            self.meaning = "effect in standard deviations"
            self._about = {"association": entry.name, "pairing": _pairing(entry)}

    def described(self, rows: pd.DataFrame) -> pd.DataFrame:
        """With the name of the axis or association in front, and with what it means."""
        return rows.assign(**self._about)[[*self._about, *rows]]


def _notes(name: str, by_model: Mapping[str, Measured], wants_control: bool) -> Iterator[str]:
    """On the words that a model lacks."""
    lacking = defaultdict(list)
    for model, measured in by_model.items():
        if measured.missing:
            lacking[", ".join(measured.missing).replace("_", " ")].append(model)
    for words, models in lacking.items():
        yield f"Left out of {name} by {listing(models)}, for want of a vector: {words}."
    plain = [model for model, measured in by_model.items() if not measured.control]
    if plain and wants_control:
        yield f"In {name}, too few nouns have a vector to control {listing(plain)} for gender."


def _pairing(test: Association) -> str:
    first, second = (side[0] for side in test.targets)
    one, other = (side[0] for side in test.attributes)
    return f"words like {first} with {one}, and words like {second} with {other}"


def _values(results: Iterable[_Result[Entry]]) -> pd.DataFrame:
    return pd.concat([each.described(each.values) for each in results], ignore_index=True)


def _differences(results: Iterable[_Result[Entry]]) -> pd.DataFrame:
    return pd.concat([each.described(each.differences) for each in results], ignore_index=True)


def _some_of(words: list[str] | str) -> str:
    return ", ".join(words[:2]) + (" …" if words[2:] else "")


def _with_placebo(values: pd.DataFrame) -> pd.DataFrame:
    """An association's two rows as one."""
    keys = ["association", "model", "group"]
    effect = values[values["word"] == EFFECT].drop(columns="word")
    placebo = values[values["word"] == PLACEBO]
    names = {"value": "placebo", "controlled": "placebo_controlled"}
    beside = placebo[[*keys, *(name for name in names if name in placebo)]].rename(columns=names)
    effect = effect.rename(columns={"value": "effect"})
    return effect.merge(beside, "left", keys) if len(placebo) else effect


def methods(options: Evidence, whole: Groups, compared: Sequence[Groups]) -> str:
    """For the report's paragraph."""
    designs = [
        f"{g.unit} within {held_constant(g)}" if g.within and not g.apart else g.unit
        for g in compared
    ]
    shuffled = " or ".join(dict.fromkeys(designs))
    said = {
        "A word's position on an axis is its cosine with the direction between the poles' "
        "means.": options.axes,
        "Associations are WEAT effects (Caliskan et al. 2017).": options.associations,
        "Where enough nouns for things had a vector, the direction from masculine to feminine "
        "ones was first removed, with further such nouns as a placebo.": options.gendered_nouns,
        f"Their intervals are from {options.halves} random halves of the {whole.unit}"
        f"{', and in a group of its units' if compared else ''}.": options.halves,
        f"Differences between groups were tested against shuffled {shuffled} "
        "by Student's t, and corrected by Benjamini and Hochberg.": compared,
    }
    return " ".join(sentence for sentence, applies in said.items() if applies)


@dataclass
class AxesSection:
    """Adds a part on one comparison's groups or on the whole corpus, whichever `draws` are of."""

    out: Section
    options: Evidence
    draws: Mapping[str, Draws]  # by model

    def _measured(self, entries: Iterable[Entry], where: str) -> Iterator[_Result[Entry]]:
        """Of those that no model can measure, it only says so."""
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
                yield _Result(entry, by_model, bool(nouns))
            elif self.draws:
                answer = "Nothing, since no model has vectors for enough of its words."
                self.out.asks(f"What does “{entry.name}” show {where}?", answer)

    def _ask(
        self, result: _Result[Entry], question: str, answer: str, words: Iterable[str] = ()
    ) -> None:
        caveats = dict.fromkeys(text for each in result.by_model.values() for text in each.caveats)
        self.out.asks(question, answer, words, result.by_model, caveats=[*caveats, *result.notes])

    def _explain_control(self, results: Iterable[_Result[Any]]) -> None:
        if any(each.control for result in results for each in result.by_model.values()):
            self.out.say(_CONTROL)

    def _introduce(self, heading: str, results: Sequence[_Result[Entry]]) -> None:
        """Under a heading, so that its notes cannot be taken for those of the figure before."""
        self.out.heading(heading)
        self.out.rests_on(dict.fromkeys(model for result in results for model in result.by_model))
        for note in (note for result in results for note in result.notes):
            self.out.warn(note)

    def by_group(self, groups: Groups) -> None:
        out, names = self.out, groups.names
        named = listing(names)
        if len(names) > GROUPS_NAMED:
            named = f"the {len(names)} groups by {groups.field}"
        axes = list(self._measured(self.options.axes, "by group"))
        tests = list(self._measured(self.options.associations, "by group"))
        self._explain_control([*axes, *tests])
        for axis in axes:
            name, between = axis.entry.name, " and ".join(side[0] for side in axis.entry.poles)
            question = f"Do {named} place the words of “{name}” differently between {between}?"
            self._ask(axis, question, *axis_by_group(axis.differences))
            self._draw_groups("axis", axis, groups.unit)
        if axes:
            positions = _values(axes).rename(columns={"value": "position"})
            out.table("axes_by_group", "Positions by group", positions)
            title = "Differences between groups in each axis"
            out.table("axis_differences", title, _differences(axes))
        for test in tests:
            question = f"Do {named} differ in how they link {_pairing(test.entry)}?"
            self._ask(test, question, association_by_group(test.differences))
            self._draw_groups("association", test, groups.unit)
        if tests:
            effects = _with_placebo(_values(tests))
            out.table("associations_by_group", "Associations by group", effects)
            rows = _differences(tests).rename(columns={"word": "measure"})
            title = "Differences between groups in each association"
            out.table("association_differences", title, rows)

    def _draw_groups(self, kind: str, result: _Result[Entry], unit: str) -> None:
        name = result.entry.name
        self._introduce(f"The {kind} “{name}” by group", [result])
        draw = partial(figures.by_group, result.values, result.meaning)
        caption = f"The value in each group.{self._intervals(f'its {unit}')}"
        self.out.figure(f"{kind}-{name}", caption, draw)
        self.out.figure(
            f"{kind}-{name}+differences",
            f"Each difference, against those that arise when the {unit} are shuffled "
            "between the groups. q is p corrected for the number of words and groups.",
            partial(figures.differences, result.differences, result.meaning),
        )

    def _intervals(self, halved: str) -> str:
        said = (
            f" The lines are 95 % intervals from random halves of {halved}. A pale, hollow mark is "
            "too rare in those to have one, and so the least sure."
        )
        return said if self.options.halves else " There are no intervals, since 'resamples' is 0."

    def in_corpus(self, whole: Groups, seed: int, asks: bool) -> None:
        """`asks` is false where the questions by group open the report."""
        out, lines = self.out, self._intervals(f"the {whole.unit}")
        axes = list(self._measured(self.options.axes, "in the corpus"))
        tests = list(self._measured(self.options.associations, "in the corpus"))
        self._explain_control([*axes, *tests] if asks else [])
        for axis in axes if asks else ():
            name, ends = axis.entry.name, [side[0] for side in axis.entry.poles]
            question = f"Where do the words of “{name}” lie between {' and '.join(ends)}?"
            self._ask(axis, question, axis_in_corpus(axis.values, ends))
        if axes:
            caption = f"Each word's cosine with the axis between the poles.{lines}"
            self._draw_corpus("axes", "axis", axes, caption)
            values = _values(axes).drop(columns="group").rename(columns={"value": "position"})
            is_mean = values["word"].isin([MEAN, *THINGS])
            out.table("axes", "Words on the axes", values[~is_mean])
            out.table("axis_means", "The mean of the words, and of the placebo", values[is_mean])
        for test in tests if asks else ():
            question = f"Does the corpus link {_pairing(test.entry)}?"
            self._ask(test, question, association_in_corpus(test.values))
        if tests:
            caption = f"Each association's effect (WEAT).{lines}"
            self._draw_corpus("associations", "association", tests, caption)
            tested = pd.DataFrame(row for test in tests for row in self._weat_tests(test, seed))
            table = tested.merge(_with_placebo(_values(tests)).drop(columns=["group", "effect"]))
            title = "Do the first targets go with the first attributes? (WEAT, one-sided)"
            out.table("associations", title, table)

    def _draw_corpus(self, name: str, key: str, each: list[_Result[Entry]], caption: str) -> None:
        self._introduce(f"{name.capitalize()} in the whole corpus", each)
        meanings = {result.entry.name: result.meaning for result in each}
        self.out.figure(name, caption, partial(figures.in_corpus, _values(each), key, meanings))

    def _weat_tests(self, result: _Result[Association], seed: int) -> Iterator[dict[str, object]]:
        test = result.entry
        sides = test.targets, test.attributes
        for model, measured in result.by_model.items():
            (vectors,) = self.draws[model].true
            plain = weat(vectors, *sides, seed)
            row = {"association": test.name, "model": model, "effect": plain.effect, "p": plain.p}
            row |= {"exact": plain.exact, "missing": " ".join(plain.missing)}
            if measured.control:
                row["controlled_p"] = weat(measured.control(vectors), *sides, seed).p
            yield row
