"""The step that chooses the recommended and the faithful model, and reports on both."""

from functools import partial
from pathlib import Path

import pandas as pd

from typetoken.core.errors import InputError
from typetoken.core.outline import Outline
from typetoken.core.vectors import Vectors
from typetoken.embeddings.derived.derive import Thesaurus, read_thesaurus, synonym_graph
from typetoken.evaluation.disguise.score import DISGUISED, PLAIN, DisguisedScores, covered
from typetoken.evaluation.testsets.items import Items
from typetoken.extras.recommend.candidates import Candidates, DisguiseFiles, TestSets, divided
from typetoken.extras.recommend.gains import Gains
from typetoken.extras.recommend.recipes import recipe_text
from typetoken.extras.recommend.search import Search
from typetoken.report.section import Section

Sides = tuple[TestSets, TestSets]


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
    sides = divided(
        {name: Items.read(path) for name, path in shared.items()}, choose_on, outline.seed
    )
    if not all(sides):
        raise InputError(
            "config, recommend: too few items are covered to choose on some and report on others. "
            "Add a test set whose words occur in the corpus."
        )
    models, entries = Candidates(sources), read_thesaurus(thesaurus)
    if disguised:
        models.add_disguised(disguised, outline.imported, min_count)
    words = {word for side in sides for items in side.values() for word in items.words}
    usable = {name: model for name, model in models.plain.items() if words <= model.row.keys()}
    out, search = (
        Section("recommend", "The recommended model", folder),
        Search(usable, sides[0], entries),
    )
    gains = Gains(search, "recommended", sides, outline.seed)
    best = search.models[gains.winner]
    best.write(recommended)
    out.say(gains.sentence(outline.baseline, len(best.words)))
    if any(step.retrofit for step in search.recipe(gains.winner)):
        out.say(
            f"The thesaurus links {_linked(sides[1], entries):,} of those items' word pairs "
            "directly. What it adds is knowledge from outside the corpus."
        )
    _report(
        out,
        folder,
        "",
        recipe_text(gains.winner, search.recipe(gains.winner), models.added),
        gains,
        outline.baseline,
    )
    if faithful:
        in_disguise = search.remade(
            gains.winner, models.disguised, list(map(models.disguise.meant, entries))
        )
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
    known = set(models.disguise.spellings).intersection(
        *(m.words for m in models.disguised.values())
    )
    sides = covered(whole[0], known), covered(whole[1], known)
    if not all(sides):
        name = next(iter(models.added))
        out.say(f"Too few items can be disguised for a search, so vectors/faithful.bin is {name}.")
        return models.plain[name]
    search = Search(models.disguised, sides[0], [])
    gains = Gains(search, "faithful", sides, outline.seed)
    best = search.remade(gains.winner, models.plain, [])
    # The best on the reported items themselves, which makes the gain a cautious one.
    static = [model.name for model in outline.models if not model.distilled]
    baseline = max(static or [outline.baseline], key=lambda name: gains.means[name].value)
    out.say(gains.sentence(baseline, len(best.words), " in disguise"))
    recipe = recipe_text(gains.winner, search.recipe(gains.winner), models.added)
    _report(out, folder, "faithful_", recipe, gains, baseline)

    both = {"recommended": recommended, "faithful": (best, search.models[gains.winner])}
    versions = {
        (name, how): pair[n]
        for name, pair in both.items()
        for n, how in enumerate((PLAIN, DISGUISED))
    }
    scores, names = DisguisedScores(sides[1], versions, outline.seed), list(sides[1])
    means = list(scores.mean_rows(names, scores.means(names)))
    title = "Both models as they are and in disguise, on the reported items"
    out.table("faithfulness", title, pd.DataFrame(means).dropna(axis=1, how="all"))
    return best


def _report(
    out: Section, folder: Path, prefix: str, recipe: str, gains: Gains, baseline: str
) -> None:
    if recipe:
        (folder / f"{prefix}recipe.yaml").write_text(recipe, encoding="utf-8")
        out.data("code", recipe)
    caption = (
        f"Each candidate's mean gain over {baseline} on the reported items, with 95 % intervals."
    )
    out.figure(f"{prefix}candidates", caption, partial(gains.draw, baseline))
    title = f"{gains.winner} against {baseline}, on the reported items"
    out.table(f"{prefix}scores", title, gains.per_testset(baseline))
    title = "Every model, and the best setting of each step"
    out.table(f"{prefix}candidates", title, gains.candidates(baseline))


def _linked(testsets: TestSets, thesaurus: Thesaurus) -> int:
    words = sorted({word for items in testsets.values() for word in items.words})
    linked = synonym_graph(words, thesaurus)
    row = {word: number for number, word in enumerate(words)}
    pairs = [item.words for items in testsets.values() for item in items.items]
    return sum(bool(linked[row[pair[0]], row[pair[1]]]) for pair in pairs)
