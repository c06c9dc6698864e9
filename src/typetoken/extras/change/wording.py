"""What the report says about a comparison, in sentences."""

from collections.abc import Mapping, Sequence
from typing import Any

from typetoken.config.change import COLLOCATES, Comparison
from typetoken.core.outline import ModelInfo
from typetoken.core.prose import listing
from typetoken.corpus.selections.groups import Groups
from typetoken.extras.change.control import can_flag


def introduction(groups: Groups, rate: float) -> str:
    return (
        f"The corpus is divided by {groups.field}, and words are ranked by the size of their "
        "change. Any two samples of text differ, so each word is set against a control, in which "
        f"the {groups.unit} are shuffled between the groups. A word is flagged if it stands out "
        f"from the other words further than chance explains; about {rate * 100:g} % of the flags "
        "may be false. A flag can mean another topic, genre or spelling as well as another sense, "
        "so read the sentences."
    )


def caveat(groups: Groups, rate: float) -> str | None:
    if not can_flag(count := groups.distinct_divisions, rate):
        return (
            f"No word can be flagged: so few {groups.unit} have only {count} division(s), "
            f"and an error rate of {rate:g} needs {1 / rate:.0f}. The ranking still describes "
            "these texts. Add texts, or set 'unit: stretches' to test how these very texts differ."
        )
    if groups.unit == "stretches":
        return (
            "Stretches of about 1,000 words are shuffled, not whole documents. The flags therefore "
            "tell how these very texts differ, not how their periods or authors do."
        )
    return None


def answer(model: str, flagged: int, words: int, power: Sequence[Mapping[str, Any]]) -> str:
    tried = [
        f"{row['found']} of {row['planted']} with a new sense in {row['share']:.0%} of a group"
        for row in power
        if row["model"] == model and row["planted"]
    ]
    planted = f" Of words with a planted change, it flags {listing(tried)}." if tried else ""
    return f"By {model}, {flagged:,} of {words:,} words are flagged.{planted} These changed most:"


def methods(
    options: Comparison,
    groups: Groups,
    models: Sequence[ModelInfo],
    shuffles: Mapping[str, int],
    words: int,
) -> str:
    def measure(model: ModelInfo) -> str:
        if model.distilled:
            more = f", or {options.named_contexts} for a word that the study names"
            sampled = f"the means of up to {options.usual_contexts} occurrences a group"
            return sampled if options.named_contexts == options.usual_contexts else sampled + more
        if model.algorithm == COLLOCATES:
            return "the mean PPMI-SVD vectors of the words round all occurrences"
        return "a model for each group, aligned by orthogonal Procrustes"

    sizes = zip(groups.names, groups.sizes(groups.documents), strict=True)
    parts = listing([f"{name} ({n:,} document{'' if n == 1 else 's'})" for name, n in sizes])
    kind = "content words" if options.content_only else "words"
    used = "; ".join(f"{m.name}, by {measure(m)} ({shuffles[m.name]:,} shuffles)" for m in models)
    return (
        (f"For the comparison '{options.name}', we" if options.name else "We")
        + f" divided the corpus by {groups.field} into {parts}. We compared {words:,} words: those "
        f"named and the commonest {kind} that each group has at "
        f"least {options.min_count} times, in {options.min_documents} documents and from "
        f"{options.min_authors} authors (or in half of a smaller group's). The models were {used}. "
        f"Words were ranked by their distance beyond that in groups of shuffled {groups.unit}, and "
        f"flagged at a false discovery rate of {options.error_rate:g} (Benjamini and Hochberg)."
    )
