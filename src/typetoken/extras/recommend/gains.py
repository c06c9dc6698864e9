"""What a search's winner gains over a baseline, on the items that the search has not seen."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from typetoken.evaluation.analysis.scores import bounds, gap
from typetoken.evaluation.scoring.leaderboard import is_clear
from typetoken.evaluation.scoring.scorer import Scorer, mean_scores
from typetoken.extras.recommend.candidates import TestSets
from typetoken.extras.recommend.search import Search, mean_score
from typetoken.report.style import COLOURS, legend_above, panels

MEAN = "(mean)"


class Gains:
    """`label` names the winner in the tables' columns."""

    def __init__(
        self, search: Search, label: str, sides: tuple[TestSets, TestSets], seed: int
    ) -> None:
        self._search, self._label, (self._choosing, self._reported) = search, label, sides
        self.winner, scorer, reported = search.run(), Scorer(seed), self._reported
        outcomes = {
            name: [items.outcomes(model, seed) for items in reported.values()]
            for name, model in search.models.items()
        }
        self.means = mean_scores(list(reported.values()), outcomes, seed)
        self._scores = {
            name: {
                testset: scorer.score(items, items.kind.advised_by, outcome)
                for (testset, items), outcome in zip(reported.items(), per_testset, strict=True)
            }
            | {MEAN: self.means[name]}
            for name, per_testset in outcomes.items()
        }

    def per_testset(self, baseline: str) -> pd.DataFrame:
        chosen = {name: len(part.items) for name, part in self._choosing.items()}
        totals = {name: part.total for name, part in self._reported.items()}
        return pd.DataFrame(
            {"testset": name, "items": score.items}
            | {"items_choosing": sum(chosen.values()) if name == MEAN else chosen.get(name, 0)}
            | {"items_total": totals.get(name, sum(totals.values()))}
            | {"baseline": self._scores[baseline][name].value, self._label: score.value}
            | {
                f"{self._label}_{key}": end
                for key, end in bounds(np.array(score.bootstrap)).items()
            }
            | gap(score, self._scores[baseline][name])
            for name, score in self._scores[self.winner].items()
        )

    def candidates(self, baseline: str) -> pd.DataFrame:
        return pd.DataFrame(
            {"model": name, "words": len(model.words), self._label: name == self.winner}
            | {"choosing": mean_score(self._choosing, model), "reported": self.means[name].value}
            | gap(self.means[name], self.means[baseline])
            for name, model in self._search.models.items()
        )

    def sentence(self, baseline: str, words: int, how: str = "") -> str:
        mean = self.per_testset(baseline).iloc[-1]
        verdict = "clear" if is_clear(mean["low"], mean["items"]) else "not clear"
        return (
            f"vectors/{self._label}.bin is {self.winner}, with {words:,} words: the best of "
            f"{self._search.tried:,} settings{how} on {mean['items_choosing']:,} items. On "
            f"{mean['items']:,} other items it scores {mean[self._label]:.3f}{how}, against "
            f"{mean['baseline']:.3f} for {baseline}. The gain of {mean['difference']:+.3f} (95 % "
            f"interval {mean['low']:+.3f} to {mean['high']:+.3f}) is {verdict}."
        )

    def draw(self, baseline: str) -> tuple[Figure, pd.DataFrame]:
        rows = self.candidates(baseline)
        figure, (panel,) = panels(1, 1, 0.7 + 0.22 * len(rows))
        panel.axvline(0, color="grey", linewidth=0.8)
        for chosen, marked in rows.groupby(self._label):
            colour, label = (COLOURS[3], self._label) if chosen else (COLOURS[0], "others")
            panel.hlines(-marked.index, marked["low"], marked["high"], color=colour)
            panel.plot(
                marked["difference"],
                -marked.index,
                "D" if chosen else "o",
                color=colour,
                label=label,
            )
        panel.set_yticks(-rows.index, rows["model"])
        panel.set(xlabel="gain in mean score")
        panel.grid(axis="x")
        legend_above(figure, panel)
        return figure, rows
