"""What the page's script needs to show each word. Quotations are kept apart from the rest."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from typetoken.evaluation.faithfulness.caution import caution
from typetoken.report.tables import QUOTING, shown


def _by_word(block: Mapping[str, Any], words: Collection[str]) -> dict[str, Any]:
    first, rows = block["by_word"][0], dict[str, list[list[str]]]()
    columns = [column for column in first if column != "word"]
    for row in block["by_word"]:
        if row["word"] in words:
            rows.setdefault(row["word"], []).append([shown(row[c], c) for c in columns])
    numeric = [isinstance(first[column], int | float) for column in columns]
    table = {"title": block["title"], "columns": columns, "numeric": numeric}
    return table | {"rows": list(rows.items())}


def word_data(
    pages: Mapping[str, Any], sections: Sequence[Mapping[str, Any]], failing: Collection[str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The stored word pages with each word's rows of the sections' tables; and the quotations."""
    words = set(pages["words"])
    plain = {key: pages[key] for key in ("words", "full", "parts")}
    quotations = {key: pages[key] for key in ("sentences", "sources")}
    plain["tables"], quotations["tables"] = [], []
    plain["cautions"] = {model: caution([model], failing) for model in failing}
    for block in (block for section in sections for block in section["blocks"]):
        if block["by_word"]:
            table = _by_word(block, words)
            quotes = any(column in QUOTING for column in table["columns"])
            (quotations if quotes else plain)["tables"].append(table)
    return plain, quotations
