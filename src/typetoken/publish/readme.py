"""The page that tells a stranger what an archive holds, and how to cite it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from typetoken.evaluation.testsets.catalogue import read_catalogue
from typetoken.publish.columns import about_table
from typetoken.report.methods import REFERENCES


def readme(
    manifest: Mapping[str, Any], tables: Sequence[str], catalogue: Path, **included: Any
) -> str:
    entries, config = read_catalogue(catalogue).testsets, manifest["config"]
    named = [testset["name"] for testset in config["testsets"] if "task" not in testset]
    text = Path(__file__).with_name("readme.md.jinja").read_text(encoding="utf-8")
    template = jinja2.Template(
        text, undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    return template.render(
        manifest=manifest,
        tables={path: about_table(path) for path in tables},
        references=REFERENCES,
        testsets={name: entries[name] for name in named if name in entries},
        **included,
    )
