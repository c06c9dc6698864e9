"""What a search's winner gains over a baseline, on the items that the search has not seen."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from typetoken.evaluation.analysis.findings import Row
from typetoken.evaluation.analysis.scores import bounds, gap
from typetoken.evaluation.scoring.leaderboard import is_clear
from typetoken.evaluation.scoring.scorer import Scoreboard
from typetoken.extras.recommend.candidates import Entry, Sides
from typetoken.extras.recommend.search import Search, mean_score
from typetoken.report.drawing import COLOURS, legend_above, panels
from typetoken.report.section import Section

MEAN = "(mean)"


class Gains:
    """`label` names the winner in the tables' columns. The best of the `baselines` is taken."""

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
                | bounds(score.bootstrap, f"{self._label}_")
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

    def _draw(self) -> tuple[Figure, pd.DataFrame]:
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
