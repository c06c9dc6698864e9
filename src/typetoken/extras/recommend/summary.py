"""The step that chooses the recommended and the faithful model, and reports what each gains."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd

from typetoken.core.errors import InputError
from typetoken.core.outline import Outline
from typetoken.core.vectors import Vectors
from typetoken.embeddings.derived.derive import Thesaurus, read_thesaurus, synonym_graph
from typetoken.evaluation.analysis.findings import Row, bounds, gap
from typetoken.evaluation.disguise.score import DISGUISED, PLAIN, covered, mean_rows
from typetoken.evaluation.scoring.scorer import Scoreboard, is_clear
from typetoken.evaluation.testsets.items import Items, TestSets, words_of
from typetoken.extras.recommend.candidates import Candidates, DisguiseFiles, Entry, Sides, divided
from typetoken.extras.recommend.search import Search, mean_score
from typetoken.report.drawing import COLOURS, Drawn, legend_above, panels
from typetoken.report.section import Section

MEAN = "(mean)"


class Gains:
    """What a search's winner gains over the best of the `baselines`, on items it has not seen.

    `label` names the winner in the tables' columns.
    """

    def __init__(
        self, search: Search, label: str, sides: Sides, baselines: list[str], seed: int
    ) -> None:
        self._search, self._label, (self._choosing, self._reported) = search, label, sides
        self._board = Scoreboard.of(self._reported, search.models, seed)
        self._means = means = self._board.means(list(self._reported))
        self._baseline = max(baselines, key=lambda name: means[name].value)
        self._candidates = pd.DataFrame(
            {"model": name, "words": len(model.words), label: name == search.winner}
            | {"choosing": mean_score(self._choosing, model), "reported": means[name].value}
            | gap(means[name], means[self._baseline])
            for name, model in search.models.items()
        )
        self._per_testset = pd.DataFrame(self._rows())

    def _rows(self) -> Iterator[Row]:
        chosen = {name: len(part.items) for name, part in self._choosing.items()}
        totals = {name: part.total for name, part in self._reported.items()}
        scores = {name: self._board.on(name) for name in self._reported} | {MEAN: self._means}
        for name, by_model in scores.items():
            score, baseline = by_model[self._search.winner], by_model[self._baseline]
            yield (
                {"testset": name, "items": score.items}
                | {"items_choosing": sum(chosen.values()) if name == MEAN else chosen.get(name, 0)}
                | {"items_total": totals.get(name, sum(totals.values()))}
                | {"baseline": baseline.value, self._label: score.value}
                | bounds(score, f"{self._label}_")
                | gap(score, baseline)
            )

    def sentence(self, words: int, how: str = "") -> str:
        mean = self._per_testset.iloc[-1]
        verdict = "clear" if is_clear(mean["low"], mean["items"]) else "not clear"
        return (
            f"vectors/{self._label}.bin is {self._search.winner}, with {words:,} words: the best "
            f"of {self._search.tried:,} settings{how} on {mean['items_choosing']:,} items. On "
            f"{mean['items']:,} other items it scores {mean[self._label]:.3f}{how}, against "
            f"{mean['baseline']:.3f} for {self._baseline}. The gain of {mean['difference']:+.3f} "
            f"(95 % interval {mean['low']:+.3f} to {mean['high']:+.3f}) is {verdict}."
        )

    def report(self, out: Section, folder: Path, prefix: str, added: Mapping[str, Entry]) -> None:
        if recipe := self._search.recipe(added):  # a model of the config needs none
            (folder / f"{prefix}recipe.yaml").write_text(recipe, encoding="utf-8")
            out.data("code", recipe)
        caption = f"Each candidate's mean gain over {self._baseline} on the reported items"
        out.figure(f"{prefix}candidates", f"{caption}, with 95 % intervals.", self._draw)
        title = f"{self._search.winner} against {self._baseline}, on the reported items"
        out.table(f"{prefix}scores", title, self._per_testset)
        title = "Every model, and the best setting of each step"
        out.table(f"{prefix}candidates", title, self._candidates)

    def _draw(self) -> Drawn:
        rows = self._candidates
        figure, (panel,) = panels(1, 1, 0.7 + 0.22 * len(rows))
        panel.axvline(0, color="grey", linewidth=0.8)
        for chosen, marked in rows.groupby(self._label):
            colour, label = (COLOURS[3], self._label) if chosen else (COLOURS[0], "others")
            panel.hlines(-marked.index, marked["low"], marked["high"], color=colour)
            marker = "D" if chosen else "o"
            panel.plot(marked["difference"], -marked.index, marker, color=colour, label=label)
        panel.set_yticks(-rows.index, rows["model"])
        panel.set(xlabel="gain in mean score")
        panel.grid(axis="x")
        legend_above(figure, panel)
        return figure, rows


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
