"""The part of the report on axes and associations, by group and in the whole corpus."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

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
    measure_association,
    measure_axis,
)
from typetoken.explore.draws import Draws
from typetoken.extras.evidence import answers, figures
from typetoken.report.section import Section

_CONTROL = (
    "Grammar alone draws feminine nouns towards words for women. So the direction from masculine "
    "to feminine nouns for things is taken out of the vectors. The placebo is other such nouns: "
    "if the control has worked, it shows no gap between the genders. The figures and the tests "
    "are after this control, and the tables have the values before it too."
)


@contextmanager
def if_possible(out: Section, name: str, model: str) -> Iterator[None]:
    """One model's lack of words must not cost the others' results."""
    try:
        yield
    except InputError as error:
        out.say(message := f"{name} is left out for {model}: {error}")
        log.warning(f"warning: {message}")


@dataclass(frozen=True)
class MeasuredByModel:
    """One axis or association, in the whole corpus or in a comparison's groups."""

    by_model: dict[str, Measured]

    @classmethod
    def of(
        cls,
        out: Section,
        name: str,
        draws: Mapping[str, Draws],
        measure: Callable[[Draws], Measured],
    ) -> "MeasuredByModel":
        by_model = {}
        for model, model_draws in draws.items():
            with if_possible(out, name, model):
                by_model[model] = measure(model_draws)
        return cls(by_model)

    @property
    def values(self) -> pd.DataFrame:
        return stacked({model: measured.values for model, measured in self.by_model.items()})

    @property
    def differences(self) -> pd.DataFrame:
        return stacked({model: measured.differences for model, measured in self.by_model.items()})


def stacked(tables: Mapping[str, pd.DataFrame], key: str = "model") -> pd.DataFrame:
    """Concatenates the tables, with their names in a first column."""
    return pd.concat(tables, names=[key]).reset_index(key).reset_index(drop=True)


def _measure(entry: Axis | Association, options: Evidence, draws: Draws) -> Measured:
    nouns = options.gendered_nouns or []
    if isinstance(entry, Axis):
        return measure_axis(draws, entry.words, entry.poles, nouns)
    return measure_association(draws, entry.targets, entry.attributes, nouns)


def _meaning(entry: Axis | Association) -> str:
    if isinstance(entry, Axis):
        return "  ←   →  ".join(", ".join(side[:2]) for side in entry.poles)
    return "effect in standard deviations"


def _pairing(test: Association) -> str:
    (first, second), (one, other) = (
        [side[0] for side in sides] for sides in (test.targets, test.attributes)
    )
    return f"words like {first} with {one}, and words like {second} with {other}"


def _notes(out: Section, name: str, result: MeasuredByModel, options: Evidence) -> None:
    lacking: dict[tuple[str, ...], list[str]] = {}
    for model, measured in result.by_model.items():
        if measured.missing:
            lacking.setdefault(tuple(measured.missing), []).append(model)
    for words, models in lacking.items():
        out.say(f"Left out of {name} by {listing(models)}, for want of a vector:", words)
    plain = [model for model, measured in result.by_model.items() if not measured.control]
    if plain and options.gendered_nouns:
        out.warn(f"In {name}, too few nouns have a vector to control {listing(plain)} for gender.")


def _with_placebo(values: pd.DataFrame) -> pd.DataFrame:
    """An association's two rows as one."""
    keys = ["association", "model", "group"]
    effect, placebo = (
        values[values["word"] == label].drop(columns="word") for label in (EFFECT, PLACEBO)
    )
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


def by_group(
    out: Section,
    options: Evidence,
    groups: Groups,
    draws: Mapping[str, Draws],
) -> None:
    named, controlled = answers.groups_in_words(groups.names), False
    kinds: dict[str, Sequence[Axis | Association]]
    kinds = {"axis": options.axes, "association": options.associations}
    for kind, entries in kinds.items():
        results = {}
        for entry in entries:
            result = MeasuredByModel.of(out, entry.name, draws, partial(_measure, entry, options))
            if not result.by_model:
                continue
            results[entry.name] = result
            controlled |= any(measured.control for measured in result.by_model.values())
            if isinstance(entry, Axis):
                between = " and ".join(side[0] for side in entry.poles)
                question = f"Do {named} place the words differently between {between}?"
                answer, words = answers.axis_by_group(result.differences)
            else:
                question = f"Do {named} differ in how they link {_pairing(entry)}?"
                answer, words = answers.association_by_group(result.differences), []
            out.asks(question, answer, words, result.by_model)
            out.heading(f"The {kind} “{entry.name}” by group")
            out.rests_on(result.by_model)
            _notes(out, entry.name, result, options)
            lines = f" The lines are 95 % intervals from random halves of its {groups.unit}."
            out.figure(
                f"{kind}-{entry.name}",
                f"The value in each group.{lines if options.halves else ''}",
                partial(figures.by_group, result.values, _meaning(entry)),
            )
            out.figure(
                f"{kind}-{entry.name}+differences",
                f"Each difference, against those that arise when the {groups.unit} are shuffled "
                "between the groups. q is p corrected for the number of words and groups.",
                partial(figures.differences, result.differences, _meaning(entry)),
            )
        if results:
            values = stacked({name: result.values for name, result in results.items()}, kind)
            differences = stacked(
                {name: result.differences for name, result in results.items()}, kind
            )
            if kind == "axis":
                out.table(
                    "axes_by_group",
                    "Positions by group",
                    values.rename(columns={"value": "position"}),
                )
            else:
                out.table("associations_by_group", "Associations by group", _with_placebo(values))
                differences = differences.rename(columns={"word": "measure"})
            out.table(
                f"{kind}_differences", f"Differences between groups in each {kind}", differences
            )
    if controlled:
        out.say(_CONTROL)


def in_corpus(
    out: Section,
    options: Evidence,
    draws: Mapping[str, Draws],
    seed: int,
    asks: bool,
) -> None:
    """`asks` is false where the questions by group open the report."""
    entries: list[Axis | Association] = [*options.axes, *options.associations]
    out.heading("Axes and associations in the whole corpus")
    results = [
        MeasuredByModel.of(out, entry.name, draws, partial(_measure, entry, options))
        for entry in entries
    ]
    pairs = [
        (entry, result) for entry, result in zip(entries, results, strict=True) if result.by_model
    ]
    for entry, result in pairs:
        _notes(out, entry.name, result, options)
    out.rests_on(model for model in draws if any(model in result.by_model for _, result in pairs))
    if asks and any(each.control for _, result in pairs for each in result.by_model.values()):
        out.say(_CONTROL)
    intervals = " The lines are 95 % intervals from random halves of the text."
    lines = intervals if options.halves else ""
    if axes := [(entry, result) for entry, result in pairs if isinstance(entry, Axis)]:
        for axis, result in axes if asks else ():
            ends, model = [side[0] for side in axis.poles], next(iter(result.by_model))
            answer, words = answers.axis_in_corpus(result.values, ends)
            question = f"Where do the words lie between {' and '.join(ends)}?"
            out.asks(question, answer, words, [model])
        values = stacked({axis.name: result.values for axis, result in axes}, "axis")
        draw = partial(figures.in_corpus, values, "axis", {a.name: _meaning(a) for a, _ in axes})
        out.figure("axes", f"Each word's cosine with the axis between the poles.{lines}", draw)
        values = values.drop(columns="group").rename(columns={"value": "position"})
        is_mean = values["word"].isin([MEAN, *THINGS])
        out.table("axes", "Words on the axes", values[~is_mean])
        out.table("axis_means", "The mean of the words, and of the placebo", values[is_mean])
    if tests := [(entry, result) for entry, result in pairs if isinstance(entry, Association)]:
        for test, result in tests if asks else ():
            answer = answers.association_in_corpus(result.values)
            out.asks(f"Does the corpus link {_pairing(test)}?", answer, models=result.by_model)
        values = stacked({test.name: result.values for test, result in tests}, "association")
        draw = partial(
            figures.in_corpus, values, "association", {t.name: _meaning(t) for t, _ in tests}
        )
        out.figure("associations", f"Each association's effect (WEAT).{lines}", draw)
        weat_rows = [
            row for test, result in tests for row in _weat_tests(test, result, draws, seed)
        ]
        table = pd.DataFrame(weat_rows).merge(
            _with_placebo(values).drop(columns=["group", "effect"])
        )
        title = "Do the first targets go with the first attributes? (WEAT, one-sided)"
        out.table("associations", title, table)


def _weat_tests(
    test: Association, result: MeasuredByModel, draws: Mapping[str, Draws], seed: int
) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []
    for model, measured in result.by_model.items():
        (vectors,) = draws[model].true
        plain = weat(vectors, test.targets, test.attributes, seed)
        rows.append(
            {"association": test.name, "model": model, "effect": plain.effect, "p": plain.p}
            | {"exact": plain.exact, "missing": " ".join(plain.missing)}
        )
        if measured.control:
            rows[-1]["controlled_p"] = weat(
                measured.control(vectors), test.targets, test.attributes, seed
            ).p
    return rows
