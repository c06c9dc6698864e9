"""How large the groups of each comparison are, and how often the user's words occur in them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from typetoken.corpus.documents import field_named
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus, SelectedWords, each_group
from typetoken.corpus.shards import Shard
from typetoken.corpus.terms.table import Terms
from typetoken.files.workspace import Workspace
from typetoken.plan.inputs import Inputs
from typetoken.plan.study import Study

WORDS_SHOWN, NAME_WIDTH = 30, 20


def group_sizes(study: Study, terms: Terms, listed: Sequence[str]) -> Iterator[str]:
    """`listed` are the words that the config names outside the comparisons."""
    files = Inputs(study, checkpoints=None).shards.values()
    shards = [Shard(Path(shard["sentences"]), Path(shard["types"])) for shard in files]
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
        if field_named("author", corpus.stretches.fields):
            sizes["authors"] = groups.sizes(groups.authors)
        name = f"'{asked.options.name}'" if asked.options.name else "change"
        yield from ("", f"The groups of {name}, by {groups.field}:")
        by_word = dict(zip(words, zip(*counts, strict=True), strict=True))
        yield from _table(groups.names, sizes | {"words": totals}, by_word, asked.options.min_count)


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
