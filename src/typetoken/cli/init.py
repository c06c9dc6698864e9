"""The command that starts a study."""

import json
import os
import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from typetoken.core.errors import InputError
from typetoken.files.atomic import atomic, fresh_file
from typetoken.runner.launch import ROOT, STUDY


def init_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "texts", nargs="?", default="texts", help="a folder or pattern (default: texts)"
    )
    parser.add_argument("--configfile", type=Path, default=Path(STUDY), help=f"default: {STUDY}")
    parser.add_argument(
        "--slurm", action="store_true", help="also copy the SLURM profile to slurm/"
    )


def init(options: Namespace) -> None:
    """Write a commented config for a folder of texts."""
    options.directory.mkdir(parents=True, exist_ok=True)
    os.chdir(options.directory)
    count = write_starter(options.texts, options.configfile)
    if options.slurm and not os.path.lexists("slurm"):
        with atomic(Path("slurm")) as draft:
            shutil.copytree(ROOT / "profiles/slurm", draft)
    print(f"Wrote {options.configfile} for {count:,} file(s). Next: typetoken check")


def write_starter(texts: str, config: Path) -> int:
    """Returns how many files the corpus has."""
    from typetoken.sources.local import matching_files

    fresh_file(config)
    files = matching_files(texts, "The folder of texts")
    if Path(texts).is_dir() and Path.cwd().is_relative_to(Path(texts).resolve()):
        raise InputError(
            f"The study would lie inside '{texts}' and read its own results as text. "
            "Run this beside that folder, or give a pattern such as '*.txt'."
        )
    quoted = json.dumps(texts, ensure_ascii=False)
    template = Path(__file__).with_name("starter.yaml").read_text(encoding="utf-8")
    with atomic(config) as draft:
        draft.write_text(template.replace("TEXTS", quoted), encoding="utf-8")
    return len(files)
