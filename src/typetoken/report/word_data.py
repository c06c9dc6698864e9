"""What the words' pages show: the stored pages, and each word's share of the sections."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from typetoken.core.errors import listing
from typetoken.evaluation.disguise.caution import caution
from typetoken.files.versioned_json import read_stored
from typetoken.report.columns import column_meanings
from typetoken.report.public import PublicStudy
from typetoken.report.questions import Answer, answers
from typetoken.report.tables import QUOTING, shown
from typetoken.report.templates import templates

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


def address_in_report(words: Collection[str], word: str) -> str:
    """Empty unless it is one of the words that have a page."""
    return f"#word={quote(word)}" if word in words else ""


def _senses(block: Block, words: Collection[str]) -> dict[str, Any]:
    """Each word's figure, as HTML."""
    context = {"address_of": partial(address_in_report, words)}
    macros: Any = templates().get_template("blocks.html").make_module(context)
    rows = [(word, macros.senses(rows)) for word, rows in _rows_by_word(block, words).items()]
    title = "Senses by group" if "group" in block["by_word"][0] else "Senses in the whole corpus"
    return {"title": title, "comparison": _comparison(block), "rows": rows}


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
