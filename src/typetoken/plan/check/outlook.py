"""What a study will cover, compare and cost, once its corpus and its test sets are read."""

import shutil
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from typetoken.core.errors import amount
from typetoken.core.progress import duration, size
from typetoken.corpus.counts import read_counts
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus, SelectedWords, each_group
from typetoken.corpus.terms.table import Terms
from typetoken.embeddings.encoders.families import Card
from typetoken.embeddings.encoders.gpus import has_vnni
from typetoken.embeddings.states.choice import store_for
from typetoken.evaluation.testsets.items import FEW_ITEMS, Items
from typetoken.evaluation.testsets.tables import read_word_list
from typetoken.explore.design import caveats
from typetoken.files.arrow import read_facts
from typetoken.files.inputs import InputFile
from typetoken.files.workspace import Workspace
from typetoken.plan import costs
from typetoken.plan.check.speed import slowness
from typetoken.plan.costs import Cost, Estimates
from typetoken.plan.devices import Devices
from typetoken.plan.passes import Pass
from typetoken.plan.steps import REPORTING, STAGES
from typetoken.plan.study import Study

_COUNTS = Path(Workspace.COUNTS)

WORDS_SHOWN, NAME_WIDTH = 30, 20


def expected(
    study: Study, counts: Mapping[str, int], word_uses: int
) -> tuple[dict[str, Cost], float]:
    """The jobs, on this machine's CPU, and the bytes on disk. `counts` are of the listed words."""
    facts, slow = read_facts(_COUNTS, "counts"), slowness()
    devices = Devices(vnni=has_vnni())
    estimates, jobs = Estimates(study, devices, counted=True), {}

    def add(name: str, parts: list[Cost], factor: float = slow.loops) -> None:
        whole = costs.in_turn(parts)
        jobs[name] = Cost(whole.megabytes, factor * whole.core_seconds)

    disk = 0.0 if all(map(costs.resumes, study.trained.values())) else estimates.text_bytes
    for name, model in study.trained.items():
        for purpose, shares in _trainings(study, estimates, name):
            add(f"training {name}{purpose}", [estimates.training(name, share) for share in shares])
            rows = (costs.vocabulary(share * facts["words"], model.min_count) for share in shares)
            disk += 4 * model.dim * sum(rows)
    others = _scoring(study, word_uses)
    for encoder_pass, occurrences in _occurrences(study, counts):
        encoder = encoder_pass.encoder.model_copy(update={"device": "cpu"})
        choice = devices.choice(replace(encoder_pass, encoder=encoder))
        store = store_for(Card.read(Path(encoder_pass.card)), encoder_pass.keep, choice)
        sentences = min(occurrences * 0.9, facts["sentences"])
        name = f"encoding up to {sentences:,.0f} sentences with {encoder_pass.name} on a CPU"
        add(name, [estimates.encoding(encoder, store, sentences)], slow.products)
        others += [costs.scanning(estimates.text_bytes, occurrences)] * 4  # up to the index
        others += [costs.exporting(10 * occurrences)] * len(encoder.cells)
        disk += occurrences * costs.PIECES_PER_WORD * store.row_bytes
    if testsets := len(study.outline.grid_testsets):
        for name in study.outline.grids:
            part = costs.grid(word_uses / testsets, study.encoders[name].contexts)
            add(f"the grid of {name}", [part] * testsets)
    add("scores, figures and all else" if study.config.testsets else "all else", others)
    add("in all", list(jobs.values()), 1)
    return jobs, disk


def _scoring(study: Study, word_uses: int) -> list[Cost]:
    config, testsets = study.config, len(study.testsets.planned)
    models, uses = len(config.models), word_uses / max(testsets, 1)
    summarising = sum(len(extra.models) for extra in study.extras_on)
    return [
        *[costs.indexing(0)] * models,
        *[costs.searching(uses, 0), costs.evaluation(uses, models)] * testsets,
        *([costs.comparison(models, config.comparison.engine)] if testsets else []),
        *[costs.SMALL] * (len(STAGES[REPORTING]) + 2 * summarising),
    ]


def _trainings(study: Study, estimates: Estimates, model: str) -> Iterator[tuple[str, list[float]]]:
    """For each purpose, the share of the corpus in each of its trainings."""
    yield "", [1]
    if study.disguise.on and model in study.disguise.trained:
        yield " in disguise", [1]
    for extra in study.extras_on:
        variants = extra.variants.get(model, [])
        if shares := [share for variant in variants for share in estimates.shares(variant)]:
            yield f" for {extra.name}", shares


def _occurrences(study: Study, counts: Mapping[str, int]) -> Iterator[tuple[Pass, int]]:
    """Of each pass that reads whole sentences."""
    added = {w: n for extra in study.extras_on for w, n in extra.further_words(_COUNTS).items()}
    disguised_share = min(2 * sum(study.disguise.bounds.values()) / max(len(counts), 1), 1)
    for encoder_pass in study.passes.values():
        contexts = encoder_pass.encoder.contexts
        listed = sum(min(count, contexts) for count in counts.values())
        further = sum(min(count, contexts) for word, count in added.items() if word not in counts)
        if encoder_pass.kind == "main":
            yield encoder_pass, listed
        elif encoder_pass.kind in ("disguised", "masked"):
            yield encoder_pass, round(listed * disguised_share)
        elif encoder_pass.kind == "change":
            yield encoder_pass, sum(map(study.change.sampled, encoder_pass.comparisons))
        elif extra := study.extras.get(encoder_pass.kind):
            yield encoder_pass, extra.occurrences(listed, further)


def outlook(study: Study) -> Iterator[str]:
    config, facts = study.config, read_facts(_COUNTS, "counts")
    yield (
        f"Corpus: {facts['words']:,} words, {facts['types']:,} of them distinct, in "
        f"{facts['sentences']:,} sentences from {amount(len(study.corpus.paths), 'file')}."
    )
    built = {n: Items.read(Path(Workspace.ITEMS.format(testset=n))) for n in study.testsets.planned}
    words = {word for items in built.values() for word in items.words}
    lists = [InputFile(Path(file.path), language=config.language) for file in study.word_lists]
    listed = [word for file in lists for word in read_word_list(file)]
    terms = Terms(config.text_settings, study.prepared.terms)
    words.update(terms.each([*listed, *study.named_words]))
    counts = read_counts(_COUNTS, words)
    yield from group_sizes(study, terms, [*study.named_words, *listed])
    least = max((model.min_count for model in study.trained.values()), default=1)
    known = {word for word, count in counts.items() if count >= least}
    yield ""
    if built:
        yield f"Coverage, counting words that occur at least {amount(least, 'time')}:"
    else:
        yield "The study has no test set, so it scores no model."
    for encoder in config.encoders:
        if encoder.name not in study.encoders:
            yield f"Nothing uses the encoder {encoder.name}, so it is neither fetched nor run."
    word_uses = 0
    for name, items in built.items():
        covered = items.covered_by(known)
        word_uses += sum(len(i.words) for i in covered.items) * items.kind.passes
        few = f" (fewer than {FEW_ITEMS})" if len(covered.items) < FEW_ITEMS else ""
        note = f"; no score: {covered.why_unscored}" if covered.why_unscored else few
        yield f"  {name}: {len(covered.items):,} of {items.total:,} items{note}"
    for name, reason in study.testsets.skipped.items():
        yield f"  {name}: left out, since {reason}"
    jobs, disk = expected(study, counts, word_uses)
    yield ""
    yield "To expect from scratch, roughly:"
    for name, cost in jobs.items():
        memory = size(cost.megabytes * 1e6)
        yield f"  {name}: {duration(cost.core_seconds)} on one core, {memory} of memory"
    free = shutil.disk_usage(".").free
    yield f"  disk: {size(disk)}, with {size(free)} free" + (" (too little)" if disk > free else "")


def group_sizes(study: Study, terms: Terms, listed: Sequence[str]) -> Iterator[str]:
    """`listed` are the words that the config names outside the comparisons."""
    shards = study.prepared.term_shards
    corpus = Corpus(shards, Path(Workspace.STRETCHES), deduplicate=study.config.deduplicate)
    for key, asked in study.change.comparisons.items() if study.change.on else ():
        if not (path := Path(Workspace.GROUPS.format(comparison=key))).exists():
            continue
        groups = Groups.read(path, corpus.stretches)
        words = terms.each([*asked.named, *listed])
        counts, totals = [], []
        for selection in each_group(groups, study.config.seed):
            in_group = SelectedWords(corpus, selection).counts
            counts.append([in_group.get(word, 0) for word in words])
            totals.append(sum(in_group.values()))
        sizes = {"documents": groups.sizes(groups.documents)}
        if any(groups.known_authors):
            sizes["authors"] = groups.known_authors
        name = f"'{asked.options.name}'" if asked.options.name else "change"
        yield from ("", f"The groups of {name}, by {groups.field}:")
        by_word = dict(zip(words, zip(*counts, strict=True), strict=True))
        yield from _table(groups.names, sizes | {"words": totals}, by_word, asked.options.min_count)
        for caveat in caveats(groups, asked.options.error_rate):
            yield from textwrap.wrap(caveat, 96, initial_indent="  ", subsequent_indent="  ")


def _table(
    groups: list[str], sizes: dict[str, list[int]], counts: dict[str, tuple[int, ...]], least: int
) -> Iterator[str]:
    rows = [["", *(name[:NAME_WIDTH] for name in groups)]]
    rows += [[name, *(f"{n:,}" for n in numbers)] for name, numbers in sizes.items()]
    notes = [""] * len(rows)
    for word, by_group in list(counts.items())[:WORDS_SHOWN]:
        rows.append([f"'{word.replace('_', ' ')}'", *(f"{n:,}" for n in by_group)])
        rare = f"too rare to compare, which needs {least} in each" if min(by_group) < least else ""
        notes.append("not counted, since it is not under 'phrases'" if " " in word else rare)
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for (name, *cells), note in zip(rows, notes, strict=True):
        yield "  ".join(["", name.ljust(first), *map(str.rjust, cells, widths), note]).rstrip()
    if further := list(counts.values())[WORDS_SHOWN:]:
        rare_ones = sum(min(by_group) < least for by_group in further)
        yield f"  and {len(further):,} more of your words, of which {rare_ones:,} are too rare"
