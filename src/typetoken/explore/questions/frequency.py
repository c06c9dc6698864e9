"""How often some words occur in each group, one by one or together as a word field."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from typetoken.config.questions import Frequency
from typetoken.core.errors import InputError, amount, listing
from typetoken.corpus.selections.groups import MIN_AUTHORS
from typetoken.explore.design import largest_gap
from typetoken.explore.questions.reply import Reply, extent, not_found, titled
from typetoken.explore.study_files import StudyFiles
from typetoken.explore.text.frequency import Frequencies
from typetoken.explore.text.search import Search

DOMINANT, LEAD = 0.5, 2  # of a field's occurrences, and times those of its second word


@dataclass(kw_only=True)
class Rates(Reply):
    counted: Frequencies
    lacking: list[str]  # a message on each word that does not occur


def is_of_texts(unit: str, by: str) -> bool:
    return unit == "documents" and by.casefold() != "author"


def _caveats(counted: Frequencies) -> Iterator[str]:
    search = counted.search
    if any(is_of_texts(unit, search.by) for unit in counted.by_group["unit"]):
        wider = "period" if search.width else f"{search.by} in general"
        yield (
            f"* This interval speaks of these texts, and not of their {wider}, since fewer than "
            f"{MIN_AUTHORS} of their authors are known. The config's 'author' names their field."
        )
    yield from counted.paired
    if gap := largest_gap(search.groups):
        yield f"{gap.sentence} --where can hold the {gap.field} constant."
    if counted.ungrouped:
        yield f"Left out: {amount(counted.ungrouped, 'document')} without a usable '{search.by}'."


def _of_members(counted: Frequencies) -> Iterator[str]:
    totals = counted.by_member.groupby("word", sort=False)["count"].sum()
    share = totals.iloc[0] / sum(map(sum, counted.hits.values()))
    if len(totals) > 1 and share > DOMINANT and totals.iloc[0] >= LEAD * totals.iloc[1]:
        yield f"{totals.index[0]} alone has {share:.0%} of the field, and so sets its course."


def frequency(question: Frequency, study: StudyFiles) -> Rates:
    search = Search(study.index, question.model_copy(update={"by": question.by or "year"}))
    queries = [search.query(word, question.as_written) for word in question.words]
    counted, field = Frequencies(search, queries, question.field), question.field
    lacking = [not_found(w, question) for w in counted.forms if not counted.forms[w].forms.counted]
    if len(lacking) == len(counted.forms):
        raise InputError(" ".join(lacking))

    def draw() -> Any:
        from typetoken.explore.text.frequency_figure import frequency_figure

        return frequency_figure(counted, bool(field))

    table, further = counted.by_group, {"documents": counted.by_document, "forms": counted.by_form}
    subject = f"the field {field}" if field else listing(list(counted.hits))
    words = table.drop_duplicates("group")["words"].sum()
    return Rates(
        title=titled(f"The frequency of {subject}", question, search),
        size=f"{table['count'].sum():,} occurrences in {extent(search, words)}.",
        table=table,
        said=list(_of_members(counted)) if field else [],
        caveats=list(_caveats(counted)),
        further=further | ({"members": counted.by_member} if field else {}),
        draw=draw,
        counted=counted,
        lacking=lacking,
    )
