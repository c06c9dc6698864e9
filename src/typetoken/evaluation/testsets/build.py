"""The steps that build a test set, synonym pairs or a thesaurus, and list the words to distil."""

import itertools
import random
from collections import UserDict, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from typetoken.core.errors import InputError
from typetoken.core.hashing import fingerprint, seeded_rank
from typetoken.core.progress import log
from typetoken.corpus.counts import read_counts
from typetoken.corpus.terms.table import Terms
from typetoken.evaluation.tasks.table import TASKS
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets import meaning, relations
from typetoken.evaluation.testsets.items import FEW_ITEMS, RANDOM, SYNONYMS, Items
from typetoken.evaluation.testsets.recipe import Ingredients, Recipe
from typetoken.evaluation.testsets.tables import read_word_list
from typetoken.files import records
from typetoken.files.inputs import InputFile
from typetoken.files.versioned_json import write_key, write_stored, write_words
from typetoken.files.workspace import Workspace

PAIRS = 956  # of synonyms, unless the recipe says how many
SAME_SOURCE = 0.95  # independent sets of synonyms never agree this well

BUILDERS: dict[str, Callable[[Ingredients], list[Item]]] = {
    "table": meaning.table,
    "men": meaning.men,
    "multisimlex": meaning.multisimlex,
    "schm280": meaning.schm280,
    "toefl": meaning.toefl,
    "duden": meaning.duden_questions,
    "openthesaurus": meaning.openthesaurus_questions,
    "rated-choice": meaning.from_ratings,
    "germanet": relations.germanet,
    "wiktionary": relations.wiktionary_relations,
    "morphynet": relations.morphynet,
    "nouns": relations.nouns,
    "nouns-and-analogies": relations.nouns_and_analogies,
}
THESAURI = {
    "duden": meaning.duden_entries,
    "germanet": relations.germanet_entries,
    "openthesaurus": meaning.openthesaurus_entries,
}


def synonym_pairs(entries: Iterable[set[str]], given: Ingredients, count: int) -> list[Item]:
    known = [sorted(entry & given.counts.keys()) for entry in entries]
    pairs = {pair for entry in known for pair in itertools.combinations(entry, 2)}
    chosen = sorted(pairs, key=lambda pair: seeded_rank(given.seed, pair))[:count]
    words = sorted({word for pair in chosen for word in pair})
    unrelated: dict[tuple[str, ...], None] = {}
    draw = random.Random(given.seed)
    for _ in range(20 * len(chosen)):  # a short list may not have enough
        pair = tuple(sorted(draw.sample(words, 2)))
        if pair not in pairs and len(unrelated) < len(chosen):
            unrelated[pair] = None
    return [Item(pair, SYNONYMS) for pair in chosen] + [Item(pair, RANDOM) for pair in unrelated]


class _ByTerm(UserDict[str, int]):
    """The terms' counts, for builders that ask with a word's own spelling."""

    def __init__(self, counts: dict[str, int], terms: Terms) -> None:
        self.data, self._terms = counts, terms

    def __contains__(self, word: object) -> bool:
        return self._terms(str(word)) in self.data

    def __getitem__(self, word: str) -> int:
        return self.data[self._terms(word)]


def build_testset(
    sources: dict[str, Path],
    items_file: Path,
    recipe: Recipe,
    seed: int,
    terms: Terms,
    counts: Path | None = None,
) -> None:
    """`counts` is given only if the recipe has a min_count, so other sets ignore the corpus."""
    files = {file.role: file.at(sources[file.role], terms.text.language) for file in recipe.files}
    frequent = read_counts(counts, at_least=recipe.min_count or 1) if counts else {}
    given = Ingredients(recipe.task, files, seed, _ByTerm(frequent, terms))
    build(recipe, given, terms).write(items_file)


def build(recipe: Recipe, given: Ingredients, terms: Terms) -> Items:
    task = TASKS[recipe.task]
    if not task.scored:
        entries = [set(map(terms, entry)) for entry in THESAURI[recipe.builder](given)]
        pairs = synonym_pairs(entries, given, recipe.sample or PAIRS)
        return Items(recipe.task, pairs, len(pairs))
    built = BUILDERS[recipe.builder](given)
    if not built and not recipe.min_count:
        raise InputError(f"{given.source} yields no item. Check that it is the right file.")
    items = [item.mapped(terms) for item in built]
    # An item says nothing once two of its words have become one term.
    collapsed = {new for new, old in zip(items, built, strict=True) if terms.merges(old.words)}
    if collapsed:
        count = len(collapsed)
        log.warning(f"warning: {count:,} items are left out, since their words are one term.")
    if task.has_classes and recipe.builder != "table":
        items = list(dict.fromkeys(items))
    if "vocabulary" in given.files:
        vocabulary = set(map(terms, read_word_list(given.files["vocabulary"])))
        items = [item for item in items if vocabulary.issuperset(item.words)]
    if recipe.min_count:
        items = [item for item in items if all(word in given.counts for word in item.words)]
    if recipe.sample:  # or items that are left out below would use it up
        items = [item for item in _without_phrases(items) if item not in collapsed]
    items = _sampled(items, recipe, given.seed)
    single = _without_phrases(items)
    usable = [item for item in single if item not in collapsed]
    return Items(recipe.task, usable, len(items), len(items) - len(single))


def _without_phrases(items: list[Item]) -> list[Item]:
    return [item for item in items if all(len(word.split()) == 1 for word in item.words)]


def _sampled(items: list[Item], recipe: Recipe, seed: int) -> list[Item]:
    """At most `sample` items, of each relation if there are relations; no relation too small."""
    groups = defaultdict(list)
    for index, item in enumerate(items):
        groups[item.label if TASKS[recipe.task].has_classes else None].append(index)
    kept: list[int] = []
    for group in groups.values():
        if len(group) >= recipe.min_pairs:
            group.sort(key=lambda index: seeded_rank(seed, items[index].words))
            kept += group[: recipe.sample]
    return [items[index] for index in sorted(kept)]


def read_thesaurus(
    source: Path, testsets: dict[str, Path], entries: Path, recipe: Recipe, terms: Terms
) -> None:
    file = recipe.files[0].at(source, terms.text.language)
    synsets = THESAURI[recipe.builder](Ingredients(recipe.task, {"source": file}))
    sets = [sorted(terms.each(entry)) for entry in synsets if len(entry) > 1]
    if not sets:
        raise InputError(
            f"{file} holds no synonyms. Write one set a line, separated by semicolons."
        )
    entries_of = defaultdict(set)
    for number, entry in enumerate(sets):
        for word in entry:
            entries_of[word].add(number)
    for name, path in testsets.items():
        pairs = [item.words[:2] for item in Items.read(path).items if item.label != RANDOM]
        linked = sum(not entries_of[a].isdisjoint(entries_of[b]) for a, b in pairs)
        if len(pairs) >= FEW_ITEMS and linked >= SAME_SOURCE * len(pairs):
            raise InputError(
                f"{file} holds {linked:,} of the {len(pairs):,} answers of {name}, "
                "which therefore seems built from it. Remove one of the two."
            )
    write_stored(entries, {"entries": sets})


def list_words(
    testsets: list[Path], lists: list[Path], key: Path, terms: Terms, named: list[str]
) -> list[Path]:
    """Store the list under a name made from its content, and that name in `key`."""
    files = (InputFile(path, language=terms.text.language) for path in lists)
    listed = [word for file in files for word in read_word_list(file)]
    words = {word for path in testsets for word in Items.read(path).words}
    words.update(term for term in terms.each([*named, *listed]) if " " not in term)
    name = fingerprint(sorted(words))
    if not (stored := Path(Workspace.WORDS.format(word_list=name))).exists():
        write_words(stored, sorted(words))
        records.register(stored)
    write_key(key, name)
    return [stored]
