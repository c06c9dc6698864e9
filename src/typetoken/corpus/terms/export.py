"""The step that lists every merged form, for users to check and overrule."""

from collections import Counter, defaultdict
from pathlib import Path

from typetoken.corpus.shards import Shards
from typetoken.corpus.terms.table import KIND
from typetoken.files.arrow import read_facts, read_table
from typetoken.files.export import write_tsv


def write_terms(terms: Path, shards: Shards, table: Path) -> None:
    """The commonest terms come first. One that has only itself as a form is left out."""
    forms: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for row in read_table(terms, KIND, ["form", "term", "by", "count"]).to_pylist():
        if row["count"]:
            forms[row["term"]][row["form"], row["by"]] += row["count"]
    for shard in shards:
        for term, form, count in read_facts(shard.types, "counts")["phrases"]:
            forms[term][form, "phrases"] += count
    merged = [term for term, counts in forms.items() if list(counts) != [(term, "")]]
    rows = (
        (term, form, count, by)
        for term in sorted(merged, key=lambda term: (-forms[term].total(), term))
        for (form, by), count in forms[term].most_common()
    )
    write_tsv(table, ("term", "form", "count", "by"), rows)
