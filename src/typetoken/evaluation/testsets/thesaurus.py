"""The step that reads the thesaurus to retrofit to."""

from collections import defaultdict
from pathlib import Path

from typetoken.config.schema import TextSettings
from typetoken.core.errors import InputError
from typetoken.corpus.terms.table import Terms
from typetoken.evaluation.testsets.build import THESAURI
from typetoken.evaluation.testsets.items import FEW_ITEMS, RANDOM, Items
from typetoken.evaluation.testsets.recipe import Ingredients, Recipe
from typetoken.files.inputs import InputFile
from typetoken.files.stored import write_stored

# Independent sets of synonyms never agree this well.
SAME_SOURCE = 0.95


def read_thesaurus(
    source: Path,
    testsets: dict[str, Path],
    entries: Path,
    recipe: Recipe,
    text: TextSettings,
    terms: Path | None = None,
) -> None:
    file = InputFile(source, recipe.files[0].member, recipe.files[0].encoding, text.language)
    term_of = Terms(text, terms)
    synsets = THESAURI[recipe.builder](Ingredients(recipe.task, {"source": file}))
    sets = [sorted(term_of.each(entry)) for entry in synsets if len(entry) > 1]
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
