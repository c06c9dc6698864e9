"""The commands and their options."""

from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from pathlib import Path
from typing import get_args

from typetoken import __version__
from typetoken.config.base import Precision
from typetoken.config.encoders import SENSE_ENCODER
from typetoken.config.extras import REACH
from typetoken.config.text import Language
from typetoken.runner.launch import STUDY

# By the module and function that carry them out.
COMMANDS = {
    "study:init": "Write a commented config for a folder of texts.",
    "study:check": "Tokenise the corpus, then show what was read, the coverage, and the cost to "
    "expect.",
    "search:concordance": "Show a word in the middle of its contexts. Works as soon as 'check' has "
    "read the corpus.",
    "search:frequency": "Count words over time, and draw them. Works as soon as 'check' has read "
    "the corpus.",
    "study:run": "Run the study, and end with its answer and the path of its report.",
    "words:neighbours": "Show a word's nearest neighbours in all models.",
    "words:contexts": "Show the sentences behind a word's vector.",
    "words:senses": "Cluster a word's occurrences and show typical ones.",
    "axes:axis": "Place words on an axis between two poles.",
    "axes:association": "Test whether two lists of words go with two others.",
    "study:archive": "Write a finished study into one file for a data repository.",
    "benchmark:benchmark": "Score an encoder against people's judgements of change and senses.",
    "study:prune": "Delete the stored files and states that no study here uses.",
}
ARCHIVE = "study.zip"
LINES, LINES_PER_GROUP = 25, 5
QUERY = "a word or a phrase, in quotes if it has spaces or * (any letters), ? (one) or | (or)"
HANDED_ON = """\
Anything else goes to Snakemake. These are the ones that you may need:
  --cores N             use at most N cores (default: all); fewer need less memory
  --config KEY=VALUE    overrule a key of the config, such as seed=2
  -n, --dry-run         only list the jobs
  -k, --keep-going      go on with other jobs when one fails
  --profile FOLDER      run on a cluster, with the profile of 'init --slurm'
  --sdm conda           run each job in a pinned conda environment
  TARGET                an extra to add, such as curves; 'fetch' to download only;
                        or one result, such as results/terms.tsv
Write targets before --configfile and --config, which take several values."""


def command_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="typetoken", description="Static or distilled word vectors: which suit your corpus?"
    )
    parser.add_argument("--version", action="version", version=f"typetoken {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for function, summary in COMMANDS.items():
        name = function.partition(":")[2]
        added = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        added.add_argument(
            "-d", "--directory", type=Path, default=Path(),
            help="the study's folder (default: here)",
        )  # fmt: skip
        added.set_defaults(function=function)
    named = commands.choices
    _study_options(named["init"], named["check"], named["run"], named["prune"])
    _search_options(named["concordance"], named["frequency"])
    _word_options(named["neighbours"], named["contexts"], named["senses"])
    _axis_options(named["axis"], named["association"])
    _archive_options(named["archive"])
    _benchmark_options(named["benchmark"])
    return parser


def _study_options(
    init: ArgumentParser, check: ArgumentParser, run: ArgumentParser, prune: ArgumentParser
) -> None:
    init.add_argument(
        "texts", nargs="?", default="texts", help="a folder or pattern (default: texts)"
    )
    init.add_argument(
        "--language", type=str.lower, choices=get_args(Language), metavar="LANGUAGE",
        help="one of %(choices)s (default: that of the texts)",
    )  # fmt: skip
    init.add_argument("--configfile", type=Path, default=Path(STUDY), help=f"default: {STUDY}")
    init.add_argument("--slurm", action="store_true", help="also copy the SLURM profile to slurm/")
    for parser in (check, run):
        parser.add_argument(
            "--configfile", "--configfiles", type=Path, nargs="+", action="extend", default=[],
            metavar="FILE", help=f"default: {STUDY} if it exists, else the default study",
        )  # fmt: skip
        parser.add_argument(
            "--verbose", action="count", default=0,
            help="show Snakemake's own account of every job; twice, also its debugging output",
        )  # fmt: skip
        parser.epilog, parser.formatter_class = HANDED_ON, RawDescriptionHelpFormatter
        parser.set_defaults(for_snakemake=[])
    prune.add_argument("-n", "--dry-run", action="store_true", help="only list them")
    prune.add_argument("--states", action="store_true", help="delete all encoder states")


def _positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 10**9:
        raise ArgumentTypeError(f"must be a whole number above 0, not '{text}'")
    return int(text)


def _where_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--where", action="append", default=[], metavar="FIELD=VALUE",
        help="only documents such as year=1770-1799, 'author=*Schiller*' or 'genre=Comedy|Tragedy';"
        " may be repeated",
    )  # fmt: skip


def _search_options(concordance: ArgumentParser, frequency: ArgumentParser) -> None:
    concordance.add_argument("word", type=str.strip, help=QUERY)
    frequency.add_argument("words", nargs="+", type=str.strip, metavar="word", help=QUERY)
    for parser, default in ((concordance, ""), (frequency, " (default: year)")):
        _where_option(parser)
        parser.add_argument(
            "--by", metavar="FIELD", help=f"divide by this field of the metadata{default}"
        )
        parser.add_argument(
            "--width", type=_positive, metavar="YEARS", help="the length of a period"
        )
        parser.add_argument(
            "--as-written", action="store_true", help="find this very form, not all of its term"
        )
    concordance.add_argument(
        "-n", "--count", type=_positive,
        help=f"lines to draw by lot (default: {LINES}, or {LINES_PER_GROUP} of each group)",
    )  # fmt: skip
    concordance.add_argument("--all", action="store_true", help="show every line")
    concordance.add_argument(
        "--sort", choices=("year", "left", "word", "right"), default="year", help="default: year"
    )
    concordance.add_argument(
        "--export", type=Path, metavar="FILE.tsv",
        help="also write every line, with its sentence and metadata, to this table",
    )  # fmt: skip
    frequency.add_argument(
        "--export", type=Path, metavar="NAME",
        help="also write the figure as NAME.pdf and NAME.png, and its numbers as NAME.tsv and "
        "NAME-documents.tsv",
    )  # fmt: skip


def _word_options(
    neighbours: ArgumentParser, contexts: ArgumentParser, senses: ArgumentParser
) -> None:
    for parser, default, counted in (
        (neighbours, 10, "neighbours (default: 10)"),
        (contexts, None, "sentences (default: the encoder's)"),
        (senses, 100, "occurrences (default: 100)"),
    ):
        parser.add_argument("word", type=str.strip)
        parser.add_argument("-n", "--count", type=int, default=default, help=f"how many {counted}")
    neighbours.add_argument(
        "--content", action="store_true", help="leave out function words and names"
    )
    neighbours.add_argument("--group", help="in this one of the groups that 'change' compares")
    _where_option(contexts)
    contexts.add_argument("--group", help="only from this one of the groups that 'change' compares")


def _listed(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def _axis_options(axis: ArgumentParser, association: ArgumentParser) -> None:
    axis.add_argument("words", nargs="+", type=_listed, help="the words to place")
    for parser, option, example in (
        (axis, "--poles", "Mann,er Frau,sie"),
        (association, "--targets", "Rose,Lilie Spinne,Floh"),
        (association, "--attributes", "schön,Freude hässlich,Schmerz"),
    ):
        parser.add_argument(
            option, nargs=2, type=_listed, required=True, metavar="WORDS",
            help=f"two lists, each with commas between its words, as in {example}",
        )  # fmt: skip
    for parser in (axis, association):
        parser.add_argument("--model", help="only by this model")
        parser.add_argument(
            "--by-group", nargs="?", const=True, default=False, metavar="COMPARISON",
            help="in each group that 'change' compares, with a test of the difference",
        )  # fmt: skip


def _archive_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, help=f"default: {ARCHIVE} in the study's folder"
    )
    parser.add_argument(
        "--sentences", action="store_true",
        help="keep the sentences that the report and the tables quote from the corpus",
    )  # fmt: skip
    parser.add_argument("--vectors", action="store_true", help="add the word vectors")
    parser.add_argument(
        "--field", action="append", default=[], metavar="NAME",
        help="also publish this field of the documents' metadata; may be repeated",
    )  # fmt: skip


def _benchmark_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("graphs", type=Path, help="a folder or zip file of usage graphs in DWUG's layout")
    add("--encoder", default=SENSE_ENCODER, help="a hub name or folder (default: %(default)s)")
    add("--language", default="german", help="that of the usages (default: %(default)s)")
    add("--variant", help="the judgements' folder in stats/ (default: opt, or else the last)")
    add("--precision", default="auto", choices=get_args(Precision), help="default: auto")
    add("--reach", type=int, default=REACH, help="words read on each side (default: %(default)s)")
    add("--device", default="auto", choices=["auto", "cpu", "cuda", "mps"], help="default: auto")
    add("--allow-pickle", action="store_true", help="load a pytorch_model.bin that you trust")
