"""The step that chooses the recommended and the faithful model, and reports on both."""

from pathlib import Path

import pandas as pd

from typetoken.core.errors import InputError
from typetoken.core.outline import Outline
from typetoken.core.vectors import Vectors
from typetoken.embeddings.derived.derive import Thesaurus, read_thesaurus, synonym_graph
from typetoken.evaluation.disguise.score import DISGUISED, PLAIN, covered, mean_rows
from typetoken.evaluation.scoring.scorer import Scoreboard
from typetoken.evaluation.testsets.items import Items, TestSets, words_of
from typetoken.extras.recommend.candidates import Candidates, DisguiseFiles, Sides, divided
from typetoken.extras.recommend.gains import Gains
from typetoken.extras.recommend.search import Search
from typetoken.report.section import Section


def recommend(
    sources: dict[str, Path],
    shared: dict[str, Path],
    recommended: Path,
    folder: Path,
    section: Path,
    outline: Outline,
    choose_on: list[str],
    min_count: int,
    thesaurus: Path | None = None,
    disguised: DisguiseFiles | None = None,
    faithful: Path | None = None,
) -> None:
    testsets = {name: Items.read(path) for name, path in shared.items()}
    sides = divided(testsets, choose_on, outline.seed)
    if not all(sides):
        raise InputError(
            "config, recommend: too few items are covered to choose on some and report on others. "
            "Add a test set whose words occur in the corpus."
        )
    models, entries = Candidates(sources), read_thesaurus(thesaurus)
    if disguised:
        models.add_disguised(disguised, outline.imported, min_count)
    words = {word for side in sides for word in words_of(side.values())}
    usable = {name: model for name, model in models.plain.items() if words <= model.row.keys()}
    out = Section("recommend", "The recommended model", folder)
    search = Search(usable, sides[0], entries)
    gains = Gains(search, "recommended", sides, [outline.baseline], outline.seed)
    best = search.models[search.winner]
    best.write(recommended)
    out.say(gains.sentence(len(best.words)))
    if any(step.retrofit for step in search.steps(search.winner)):
        out.say(
            f"The thesaurus links {_linked(sides[1], entries):,} of those items' word pairs "
            "directly. What it adds is knowledge from outside the corpus."
        )
    gains.report(out, folder, "", models.added)
    if faithful:
        meant = list(map(models.disguise.meant, entries))
        in_disguise = search.remade(search.winner, models.disguised, meant)
        _faithful(out, folder, models, sides, outline, (best, in_disguise)).write(faithful)
    out.write(section)


def _faithful(
    out: Section,
    folder: Path,
    models: Candidates,
    whole: Sides,
    outline: Outline,
    recommended: tuple[Vectors, Vectors],
) -> Vectors:
    """The same search, by the scores in disguise. A thesaurus would go by spelling."""
    known = set(models.disguise.spellings)
    known.intersection_update(*(model.words for model in models.disguised.values()))
    sides = covered(whole[0], known), covered(whole[1], known)
    if not all(sides):
        name = next(iter(models.added))
        out.say(f"Too few items can be disguised for a search, so vectors/faithful.bin is {name}.")
        return models.plain[name]
    search = Search(models.disguised, sides[0], [])
    # The best of these on the reported items themselves makes the gain a cautious one.
    static = [model.name for model in outline.models if not model.distilled]
    gains = Gains(search, "faithful", sides, static or [outline.baseline], outline.seed)
    best = search.remade(search.winner, models.plain, [])
    out.say(gains.sentence(len(best.words), " in disguise"))
    gains.report(out, folder, "faithful_", models.added)

    versions = {("recommended", PLAIN): recommended[0], ("recommended", DISGUISED): recommended[1]}
    versions |= {("faithful", PLAIN): best, ("faithful", DISGUISED): search.models[search.winner]}
    board, names = Scoreboard.of(sides[1], versions, outline.seed), list(sides[1])
    means = mean_rows(names, board.means(names), board.chance(names))
    title = "Both models as they are and in disguise, on the reported items"
    out.table("faithfulness", title, pd.DataFrame(means).dropna(axis=1, how="all"))
    return best


def _linked(testsets: TestSets, thesaurus: Thesaurus) -> int:
    words = words_of(testsets.values())
    linked = synonym_graph(words, thesaurus)
    row = {word: number for number, word in enumerate(words)}
    pairs = [item.words for items in testsets.values() for item in items.items]
    return sum(bool(linked[row[pair[0]], row[pair[1]]]) for pair in pairs)
