"""The commands and their options."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from pathlib import Path
from typing import get_args

from typetoken import __version__
from typetoken.cli.question_options import add_question_options
from typetoken.config.base import Precision
from typetoken.config.encoders import SENSE_ENCODER
from typetoken.config.extras import REACH
from typetoken.config.text import Language
from typetoken.runner.launch import STUDY

# Each with the module and function that carry it out.
_ASK = "questions:ask"
COMMANDS = {
    "init": ("study:init", "Write a commented config for a folder of texts."),
    "check": (
        "study:check",
        "Read the corpus, then show what was read, the coverage, and the cost.",
    ),
    "explore": ("questions:explore", "Explore the corpus in a browser, from any word or number."),
    "concordance": (_ASK, "Show a word in the middle of its contexts."),
    "frequency": (_ASK, "Count words or a word field over time, and draw them."),
    "collocates": (
        _ASK,
        "List the words that stand round a word, and which differ between groups.",
    ),
    "keywords": (_ASK, "List the words that mark each group."),
    "senses": (_ASK, "Find a word's senses or teach them, and show their shares by group."),
    "compare": (_ASK, "Test whether words are used differently in the groups."),
    "run": ("study:run", "Run the study, and end with its answer and the path of its report."),
    "neighbours": (_ASK, "Show the nearest neighbours of one or several words. Needs a run."),
    "passages": (_ASK, "Find where the corpus speaks of something, in any words. Needs a run."),
    "contexts": ("questions:contexts", "Show the sentences behind a word's vector."),
    "axis": ("axes:axis", "Place words on an axis between two poles."),
    "association": ("axes:association", "Test whether two lists of words go with two others."),
    "archive": ("study:archive", "Write a finished study into one file for a data repository."),
    "benchmark": ("benchmark:benchmark", "Score an encoder against people's judgements."),
    "prune": ("study:prune", "Delete the stored files and states that no study here uses."),
}
ARCHIVE = "study.zip"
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
    for name, (function, summary) in COMMANDS.items():
        added = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        added.add_argument(
            "-d", "--directory", type=Path, default=Path(),
            help="the study's folder (default: here)",
        )  # fmt: skip
        added.set_defaults(function=function)
    named = commands.choices
    _study_options(named["init"], named["check"], named["run"], named["prune"])
    add_question_options(named)
    _axis_options(named["axis"], named["association"])
    _explore_options(named["explore"])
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


def _explore_options(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=0, metavar="N", help="default: any free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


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
