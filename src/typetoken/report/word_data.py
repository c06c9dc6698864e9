"""What the words' pages show: the stored pages, and each word's share of the sections."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from typetoken.core.errors import listing
from typetoken.evaluation.disguise.caution import caution
from typetoken.files.versioned_json import read_stored
from typetoken.report.columns import column_meanings
from typetoken.report.public import PublicStudy
from typetoken.report.questions import Answer, answers
from typetoken.report.tables import QUOTING, shown

Block = Mapping[str, Any]
Row = Mapping[str, Any]


def _comparison(block: Block) -> str:
    """Its name, or "" if the study has only one or the block belongs to none."""
    return str(block["name"].rpartition("/")[0])


def _is_table(block: Block, name: str) -> bool:
    return bool(block["by_word"] and block["name"].rpartition("/")[2] == name)


def _rows_by_word(block: Block, words: Collection[str]) -> dict[str, list[Row]]:
    rows = defaultdict(list)
    for row in block["by_word"]:
        if row["word"] in words:
            rows[row["word"]].append(row)
    return rows


def _table(section: str, block: Block, words: Collection[str]) -> dict[str, Any]:
    columns = [column for column in block["by_word"][0] if column != "word"]
    numeric = [any(isinstance(row[c], int | float) for row in block["by_word"]) for c in columns]
    rows = [
        (word, [[shown(row[column], column) for column in columns] for row in of_word])
        for word, of_word in _rows_by_word(block, words).items()
    ]
    return {
        "title": block["title"],
        "comparison": _comparison(block),
        "columns": columns,
        "meanings": column_meanings(f"{section}/{block['name']}.tsv", columns),
        "numeric": numeric,
        "rows": rows,
    }


def _flags(rows: Sequence[Row]) -> str:
    """The rest of a sentence that starts with the word, from its rows of a ranking."""
    flagging = [row["model"] for row in rows if row["flagged"]]
    others = " or ".join(row["model"] for row in rows if not row["flagged"])
    if not flagging:
        return f"does not differ beyond chance, by {others}."
    dissent = f", but not by {others}" if others else ""
    return f"differs beyond chance by {listing(flagging)}{dissent}."


def _verdicts(answer: Answer, sections: Iterable[Block], words: Collection[str]) -> dict[str, Any]:
    """An answer with a sentence for each word that it names, or that its comparison ranks."""
    blocks = next(section["blocks"] for section in sections if section["name"] == answer.section)
    following = blocks[int(answer.evidence.rpartition(".")[2]) :]
    comparison = next((_comparison(block) for block in following if "name" in block), "")
    about = {
        word: _flags(rows)
        for block in blocks
        if _is_table(block, "ranking") and _comparison(block) == comparison
        for word, rows in _rows_by_word(block, words).items()
    }
    return {
        "question": answer.question,
        "about": list((about | dict(answer.about)).items()),
        "caveats": answer.caveats,
        "evidence": answer.evidence,
    }


def _bar(row: Row) -> list[Any]:
    """The group, the sense's occurrences and all sampled, and its share and interval in %."""
    counts = (row.get("occurrences"), row.get("sampled"))
    shares = (row.get(column, math.nan) for column in ("share", "low", "high"))
    return [
        row.get("group", ""),
        *(None if pd.isna(count) else count for count in counts),
        *(None if pd.isna(share) else round(100 * share, 1) for share in shares),
    ]


def _sense_verdict(rows: Sequence[Row]) -> str:
    if not (tested := [row for row in rows if pd.notna(row.get("q"))]):
        return ""
    row = min(tested, key=lambda row: row["q"])
    q = shown(row["q"], "q")
    verdict = "beyond" if row["flagged"] else "within"
    stated = f"q {q}" if q.startswith("<") else f"q = {q}"
    return f"The difference is {verdict} chance ({stated})."


def _senses(block: Block, words: Collection[str]) -> dict[str, Any]:
    """Each word's senses, with a bar for each group. A table may repeat a share per sentence."""
    entries = []
    for word, rows in _rows_by_word(block, words).items():
        by_sense = defaultdict[int, dict[str, Row]](dict)
        for row in rows:
            by_sense[row["sense"]][row.get("group", "")] = row
        senses = []
        for sense, by_group in by_sense.items():
            shares = list(by_group.values())
            markers = shares[0].get("markers", "").split()
            senses.append([sense, markers, _sense_verdict(shares), list(map(_bar, shares))])
        entries.append((word, senses))
    title = "Senses by group" if "group" in block["by_word"][0] else "Senses in the whole corpus"
    return {"title": title, "comparison": _comparison(block), "rows": entries}


def word_data(
    path: Path, study: PublicStudy, sections: Sequence[Block], failing: Collection[str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """All that quotes the corpus is in the second part, which an archive may leave out."""
    pages = read_stored(path)
    words = set(pages["words"])
    plain = {key: pages[key] for key in ("words", "forms", "alike", "full", "parts")}
    plain["cautions"] = {model: caution([model], failing) for model in failing}
    plain["verdicts"] = [_verdicts(each, sections, words) for each in answers(sections, failing)]
    plain["senses"], plain["tables"] = [], []
    sources = list(map(study.source, pages["sources"]))
    quotations: dict[str, Any] = {"sentences": pages["sentences"], "sources": sources, "tables": []}
    for section in sections:
        for block in (block for block in section["blocks"] if block["by_word"]):
            if has_shares := _is_table(block, "senses"):
                plain["senses"].append(_senses(block, words))
            if any(column in QUOTING for column in block["by_word"][0]):
                quotations["tables"].append(_table(section["name"], block, words))
            elif not has_shares:
                plain["tables"].append(_table(section["name"], block, words))
    return plain, quotations
