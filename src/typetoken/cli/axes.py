"""The commands for axes and associations."""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from typetoken.cli.terminal import aligned, show, wrapped
from typetoken.core.errors import InputError
from typetoken.explore.axes import Measured, with_placebo_before
from typetoken.explore.results import Results
from typetoken.report.tables import shown


def show_each(results: Results, options: Namespace, measure: Callable[[str], Measured]) -> None:
    """One model's lack of words does not cost the others' results."""
    models = results.models_by_group(options.by_group) if options.by_group else results.models
    by_model, faults = {}, {}
    for model in [options.model] if options.model or not models else models:
        try:
            by_model[model] = measure(model)
        except InputError as error:
            faults[model] = error
    if not by_model:
        raise next(iter(faults.values()))
    for model, measured in by_model.items():
        show([model, *_tables(measured), *wrapped(measured.caution, indent="  "), ""])
    show(f"{model} is left out: {error}" for model, error in faults.items())
    show(_notes(list(by_model.values())))
    caveats = dict.fromkeys(text for measured in by_model.values() for text in measured.caveats)
    show(wrapped(*caveats))


def _span(low: float, high: float) -> str:
    return f"{low:+.2f} to {high:+.2f}" if low <= high else ""


def _value(row: Any) -> str:
    return f"{row.value:+.2f}" + (f" ({span})" if (span := _span(row.low, row.high)) else "")


def _tables(measured: Measured) -> Iterator[str]:
    values = with_placebo_before(measured.values)
    groups = list(dict.fromkeys(values["group"]))
    by_word = values.groupby("word", sort=False)
    rows = [[word, *map(_value, table.itertuples())] for word, table in by_word]
    yield from aligned([["", *groups], *rows] if any(groups) else rows, "  ")
    for (group, against), tested in measured.differences.groupby(["group", "against"], sort=False):
        rows = [
            [r.word, f"{r.difference:+.2f}", _span(r.chance_low, r.chance_high), shown(r.q, "q")]
            for r in tested.itertuples()
        ]
        head = ["", f"{group} minus {against}", "by chance", "q"]
        yield from ["", *aligned([head, *rows], "  ")]
    if measured.missing:
        yield f"  Left out for want of a vector: {', '.join(measured.missing)}"


def _notes(measurements: Sequence[Measured]) -> Iterator[str]:
    if any(measured.values["low"].notna().any() for measured in measurements):
        yield "In brackets are 95 % intervals, from random halves of the texts."
    else:
        yield "For intervals, write 'evidence: {resamples: 10}' in the config, and run it again."
    if any(len(measured.differences) for measured in measurements):
        yield "Shuffled groups differ as under 'by chance'. A q up to 0.05 is beyond chance."
    if any(measured.control for measured in measurements):
        yield "Grammatical gender is taken out. The placebo, nouns for things, shows what is left."


def axis(options: Namespace) -> None:
    results, words = Results(options.directory), [word for given in options.words for word in given]
    show_each(results, options, lambda m: results.axis(words, options.poles, m, options.by_group))
    first, second = map(", ".join, options.poles)
    show([f"The axis runs from -1 ({first}) to +1 ({second})."])


def association(options: Namespace) -> None:
    results, lists = Results(options.directory), (options.targets, options.attributes)
    show_each(results, options, lambda model: results.association(*lists, model, options.by_group))
    show(["The effect is up to 2 if the first targets go with the first attributes."])
