"""What a comparison's design allows one to say: its caveats, and how else its groups differ."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from typetoken.core.errors import amount, listing
from typetoken.corpus.documents import PLAY_FIELD, folded
from typetoken.corpus.selections.design import NOTABLE_GAP
from typetoken.corpus.selections.fields import by_period, by_value, is_time, width_for
from typetoken.corpus.selections.groups import TEXT, Groups

MOST_VALUES = 12  # a field with more names things, and does not sort them
NOTABLE_SHARE = 0.1  # of the words
NOT_GIVEN = "(not given)"
_NAMES = ("file", "folder", "archive", "id", "title", "author", "speaker", "speaker_id", PLAY_FIELD)
# Reports are passed on. Of any other field, which may be private, they name no value.
_DESCRIPTIVE = re.compile(
    r"genre|gattung|(^|.[_ ]?)(gender|sex|type|kind)$|^(party|language|year)$"
)


def is_testable(groups: Groups, rate: float) -> bool:
    """With fewer divisions, the true one would too often be the most extreme."""
    return not groups.apart and groups.distinct_divisions > 1 / rate


def held_constant(groups: Groups) -> str:
    """Such as 'the same genre and the same 25 years', or nothing."""

    def one(field: str, width: int | None) -> str:
        if field == TEXT:
            return "the same author" if groups.unit == "authors" else "the same text"
        if not width or width == 1:
            return f"the same {field}"
        return f"the same {width} years" if field == "year" else f"the same span of {field}"

    return "" if groups.strata is None else listing([one(*held) for held in groups.within.items()])


def caveats(groups: Groups, rate: float) -> list[str]:
    """Those of every test between the groups, the weightiest first."""
    said = [*_why_untestable(groups, rate), *scope(groups), *_strata(groups)]
    if gap := largest_gap(groups):
        said.append(f"{gap.sentence} 'within: {gap.field}' holds that constant.")
    return said


def _why_untestable(groups: Groups, rate: float) -> Iterator[str]:
    if groups.apart:
        in_time, several = "year" in groups.within, len(groups.apart) > 1
        shared = "time" if in_time else listing(list(groups.within))
        others = (
            "Choose only the other groups, or to"
            if len(groups.names) - len(groups.apart) > 1
            else "To"
        )
        yield (
            f"{listing(list(groups.apart))} {'do' if several else 'does'} not overlap "
            f"{'' if len(groups.names) == 2 else 'enough with another group '}in {shared}. A "
            f"difference may as well come from the {shared}, so none is credited to the "
            f"{groups.field}. {others} compare the texts as they are, write 'within: none'."
        )
    elif not is_testable(groups, rate):
        inside = f" within {held}" if (held := held_constant(groups)) else ""
        yield (
            f"No word can be flagged: so few {groups.unit}{inside} have only "
            f"{amount(groups.distinct_divisions, 'division')}, and an error rate of {rate:g} needs "
            f"over {1 / rate:.0f}. Add texts, or set 'unit: stretches' to test how these very "
            "texts differ."
        )


def scope(groups: Groups) -> Iterator[str]:
    """What a test or an interval speaks of, unless that is such authors in general."""
    known, words = groups.compared.known_authors, groups.stretches.words[groups.units >= 0]
    anonymous = 1 - np.average(groups.stretches.has_author[groups.units >= 0], weights=words)
    wider = "their periods" if groups.are_periods else f"their {groups.field} in general"
    wider = wider if groups.field else "such texts in general"
    if groups.unit == "stretches":
        yield (
            f"This speaks of these very texts, and not of {wider}, since its units are stretches "
            "of about 1,000 words."
        )
    elif groups.unit == "documents" and folded(groups.field) != "author":
        cause, remedy = (
            "Their authors are not known",
            " If a field names them, give it as 'author'.",
        )
        if any(known):
            counts = listing([f"{count:,}" for count in known])
            cause, remedy = f"The units are documents, by {counts} known authors", ""
        yield (
            f"This speaks of these texts, and not of {wider}. {cause}, so one writer's habits "
            f"may pass for more.{remedy}"
        )
    elif groups.unit == "authors" and anonymous >= NOTABLE_SHARE:
        yield (
            f"{anonymous:.0%} of the words have no known author. For those, this speaks of these "
            f"texts and not of {wider}."
        )


def _strata(groups: Groups) -> Iterator[str]:
    if held := held_constant(groups):
        words = groups.stretches.words
        share = words[groups.units >= 0].sum() / words[groups.of_stretch >= 0].sum()
        rest = f" That leaves out {1 - share:.0%} of the words." if share <= 0.995 else ""
        yield f"The groups are compared only within {held}.{rest}"


def other_fields(groups: Groups) -> pd.DataFrame:
    """For each field that sorts the documents, each value's share of each group's words."""
    texts, inside = groups.stretches, np.flatnonzero(groups.of_document >= 0)
    documents, words = [texts.metadata[n] for n in inside], np.bincount(texts.document, texts.words)
    fields = Counter(folded(field) for document in documents for field in document)
    rows = []
    for field in (field for field in fields if field not in (*_NAMES, folded(groups.field))):
        names, numbers = by_value(documents, field)
        if field == "year" and not groups.are_periods:
            names, numbers = by_period(documents, field, width_for(documents, field) or 100)
        elif is_time(documents, field) or len(names) > min(MOST_VALUES, len(documents) / 2):
            continue
        if len(set(numbers)) < 2:
            continue
        if not _DESCRIPTIVE.search(field):
            names = [f"value {number}" for number in range(1, len(names) + 1)]
        sums = np.zeros((len(names) + 1, len(groups.names)))
        np.add.at(sums, (np.array(numbers), groups.of_document[inside]), words[inside])
        for value, shares in zip([*names, NOT_GIVEN], sums / sums.sum(axis=0), strict=True):
            each = zip(groups.names, shares, strict=True) if shares.any() else ()
            rows += [(field, value, group, share) for group, share in each]
    return pd.DataFrame(rows, columns=["field", "value", "group", "share"]).astype({"share": float})


class Gap(NamedTuple):
    field: str
    sentence: str


@lru_cache(maxsize=4)
def largest_gap(groups: Groups) -> Gap | None:
    """The field in which the groups differ most, of those that are not held constant."""
    rows, constant = other_fields(groups), set(map(folded, groups.within))
    rows = rows[(rows["value"] != NOT_GIVEN) & ~rows["field"].isin(constant)]
    is_year = rows["field"] == "year"
    # Groups may differ little in any one period, and yet follow each other.
    rows.loc[is_year, "share"] = rows[is_year].groupby("group")["share"].cumsum()
    rows.loc[is_year, "value"] = [
        f"the time up to {v.split('–')[-1]}" for v in rows["value"][is_year]
    ]
    gaps = rows.groupby(["field", "value"], sort=False)["share"].agg(np.ptp).sort_values()
    if not len(gaps := gaps[gaps >= NOTABLE_GAP]):
        return None
    (field, value), fields = gaps.index[-1], list(gaps.index.unique("field"))
    shares = rows[(rows["field"] == field) & (rows["value"] == value)].set_index("group")["share"]
    sentence = (
        f"The groups also differ in {listing(fields)}, which may be the cause: "
        f"{value if _DESCRIPTIVE.search(field) else f'one value of {field}'} has "
        f"{shares.max():.0%} of the words of {shares.idxmax()}, and {shares.min():.0%} of "
        f"those of {shares.idxmin()}."
    )
    return Gap(field, sentence)
