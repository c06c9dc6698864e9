"""The command that starts a study."""

import json
import os
import shutil
from argparse import Namespace
from pathlib import Path

from typetoken.core.errors import InputError
from typetoken.files.atomic import atomic, fresh_file
from typetoken.runner.launch import ROOT
from typetoken.sources.local import find_texts


def init(options: Namespace) -> None:
    options.directory.mkdir(parents=True, exist_ok=True)
    os.chdir(options.directory)
    texts, config = options.texts, options.configfile
    fresh_file(config)
    files, _ = find_texts(texts, "The folder of texts")
    if Path(texts).is_dir() and Path.cwd().is_relative_to(Path(texts).resolve()):
        raise InputError(
            f"The study would lie inside '{texts}' and read its own results as text. "
            "Run this beside that folder, or give a pattern such as '*.txt'."
        )
    quoted = json.dumps(texts, ensure_ascii=False)
    template = Path(__file__).with_name("starter.yaml").read_text(encoding="utf-8")
    with atomic(config) as draft:
        draft.write_text(template.replace("TEXTS", quoted), encoding="utf-8")
    if options.slurm and not os.path.lexists("slurm"):
        with atomic(Path("slurm")) as draft:
            shutil.copytree(ROOT / "profiles/slurm", draft)
    print(f"Wrote {config} for {len(files):,} file(s). Next: typetoken check")
