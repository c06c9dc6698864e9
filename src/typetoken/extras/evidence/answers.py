"""What the axes and associations show, in plain words. Each takes the rows of all models."""

from collections.abc import Sequence

import pandas as pd

from typetoken.core.errors import listing
from typetoken.explore.axes import EFFECT, ERROR_RATE, MEAN, PLACEBO, THINGS, after_control
from typetoken.report.tables import shown


def _beyond_chance(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["q"] <= ERROR_RATE]


def _verdict(subject: str, rows: pd.DataFrame) -> str:
    """Of one measure that is no word. With several groups, the smallest q of each model counts."""
    parts = []
    for model, q in rows.groupby("model", sort=False)["q"].min().items():
        verdict = "beyond chance" if q <= ERROR_RATE else "within chance"
        chance = shown(q, "q") if q < 0.001 else f"= {q:.3f}"
        tested = f"{verdict} by {model} (q {chance})"
        parts.append(f"not testable by {model}" if pd.isna(q) else tested)
    return f"The difference in {subject} is {listing(parts)}."


def _placebo(rows: pd.DataFrame) -> list[str]:
    placebos = rows[rows["word"].isin([PLACEBO, *THINGS])]
    models = list(_beyond_chance(placebos)["model"].unique())
    return [f"By {listing(models)}, the placebo differs too, so take care."] if models else []


def axis_by_group(differences: pd.DataFrame) -> tuple[str, list[str]]:
    """The answer, and the flagged words, which are listed after it."""
    words = differences[~differences["word"].isin([MEAN, *THINGS])].dropna(subset="q")
    text = [_verdict("the words' mean position", differences[differences["word"] == MEAN])]
    text += _placebo(differences)
    if words.empty:
        return " ".join(text), []
    counts = [
        f"{_beyond_chance(rows)['word'].nunique()} of {rows['word'].nunique()} by {model}"
        for model, rows in words.groupby("model", sort=False)
    ]
    reach = (words["chance_high"] - words["chance_low"]).median() / 2
    text.append(
        f"Chance alone can move a typical word by {reach:.2f}, so smaller differences go unseen."
    )
    flagged = list(dict.fromkeys(_beyond_chance(words).sort_values("q")["word"]))
    text.append(f"Single words beyond chance: {listing(counts)}{', namely' if flagged else '.'}")
    return " ".join(text), flagged


def association_by_group(differences: pd.DataFrame) -> str:
    effect = _verdict("the effect", differences[differences["word"] == EFFECT])
    return " ".join([effect, *_placebo(differences)])


def axis_in_corpus(values: pd.DataFrame, poles: Sequence[str]) -> tuple[str, list[str]]:
    model = values["model"].iloc[0]
    is_word = ~values["word"].isin([MEAN, *THINGS])
    positions = after_control(values[is_word & (values["model"] == model)])
    ends = positions.sort_values("value")["word"].iloc[[0, -1]]
    return f"By {model}, the farthest towards {poles[0]} and towards {poles[1]} are:", list(ends)


def association_in_corpus(values: pd.DataFrame) -> str:
    parts = [
        f"{row.value:.2f} by {row.model}"
        + ("" if pd.isna(row.low) else f" ({row.low:.2f} to {row.high:.2f})")
        for row in after_control(values[values["word"] == EFFECT]).itertuples()
    ]
    return f"On a scale from about -2 to 2, the effect is {listing(parts)}."
