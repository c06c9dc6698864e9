"""The options of the commands that ask about words. Each has the name of its question's key."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args

from typetoken.config.base import Unit
from typetoken.config.questions import KINDS, within_of

QUERY = "a word or a phrase, in quotes if it has spaces or * (any letters), ? (one) or | (or)"


def _positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 10**9:
        raise ArgumentTypeError(f"must be a whole number above 0, not '{text}'")
    return int(text)


def _flag(help: str) -> dict[str, Any]:
    return {"action": "store_true", "help": help}


_OPTIONS: dict[str, dict[str, Any]] = {
    "word": {"type": str.strip, "help": QUERY},
    "words": {"nargs": "+", "type": str.strip, "metavar": "word", "help": QUERY},
    "text": {"help": "a sentence or a few words, in quotes"},
    "--as-written": _flag("find this very form, not all of its term"),
    "--form": {"help": "only where the word stands in this one of its counted forms"},
    "--near": {"metavar": "WORD", "help": "only where this word stands within the window"},
    "--window": {"type": _positive, "help": "words on each side, within the sentence (default: 5)"},
    "--all": _flag("take every occurrence"),
    "--sort": {"choices": ("year", "left", "word", "right"), "help": "default: year"},
    "--field": {
        "metavar": "NAME",
        "help": "count the words together under this name; without words, a field that the "
        "config's 'evidence' or a saved question names",
    },
    "--content": _flag("leave out function words and names"),
    "--minus": {"nargs": "+", "type": str.strip, "metavar": "WORD", "help": "words to subtract"},
    "--group": {"help": "only in this group, of those that --by gives or 'change' compares"},
    "--other-words": _flag("only passages that have none of the text's words"),
    "--model": {"help": "whose neighbours count (default: the first static one)"},
    "--encoder": {"help": "builtin:senses, a hub name or a folder (default: the study's)"},
    "--labels": {"metavar": "FILE", "help": "a table of usages with some in its column 'label'"},
    "--by": {"metavar": "FIELD", "help": "divide by this field of the metadata"},
    "--width": {"type": _positive, "metavar": "YEARS", "help": "the length of a period"},
    "--where": {
        "action": "append", "default": [], "metavar": "FIELD=VALUE",
        "help": "only documents such as year=1770-1799, 'author=*Schiller*' or "
        "'genre=Comedy|Tragedy'; may be repeated",
    },
    "--title": {"help": "of the figure and the report's section"},
}  # fmt: skip
_DESIGN: dict[str, dict[str, Any]] = {
    "--within": {
        "type": within_of, "metavar": "FIELD",
        "help": "hold this constant, such as genre or year=25; or none (default: auto)",
    },
    "--unit": {"choices": get_args(Unit), "help": "what is shuffled (default: auto)"},
}  # fmt: skip
_COUNTED = {
    "concordance": "lines to draw by lot (default: 25, or 5 of each group)",
    "collocates": "collocates of each group (default: 15)",
    "keywords": "keywords of each group (default: 15)",
    "neighbours": "neighbours (default: 10)",
    "passages": "passages of each group (default: 10)",
    "senses": "usages of each group (default: 100)",
    "compare": "usages of each word and group (default: 100)",
    "contexts": "sentences (default: the encoder's)",
}


def add_question_options(parsers: Mapping[str, ArgumentParser]) -> None:
    keys = {name: set(kind.model_fields) for name, kind in KINDS.items()}
    for name, own in (keys | {"contexts": {"word", "where", "group"}}).items():
        add = parsers[name].add_argument
        is_tested = name in KINDS and KINDS[name].is_tested
        for option, settings in (_OPTIONS | (_DESIGN if is_tested else {})).items():
            if option.lstrip("-").replace("-", "_") in own:
                optional: dict[str, Any] = (
                    {"nargs": "*"} if (name, option) == ("frequency", "words") else {}
                )
                add(option, **settings | optional)
        if name in _COUNTED:
            kind = _positive if name == "concordance" else int
            add("-n", "--count", type=kind, help=f"how many {_COUNTED[name]}")
        if name in KINDS:
            written = "the tables as NAME*.tsv, and any figure as NAME.pdf and NAME.png"
            written = "every line to NAME.tsv" if name == "concordance" else written
            add("--export", type=Path, metavar="NAME", help=f"also write {written}")
            add("--save", metavar="NAME", help="keep the question, so that each run answers it")
    parsers["senses"].add_argument(
        "--name", action="append", metavar="SENSE=NAME",
        help="name a sense for good, as in 1=honour; may be repeated",
    )  # fmt: skip
