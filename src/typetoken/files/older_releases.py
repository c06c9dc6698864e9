"""Reads what older releases stored. No other module knows their formats."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from typetoken.core.hashing import fingerprint
from typetoken.files.workspace import Workspace

Facts = dict[str, Any]  # the content of a stored JSON file

UNPROVEN = "0.2.0"  # the recipe of what that release wrote, whose records name none
RECORDS = Workspace.RECORDS[Workspace.WORK]  # where 0.2.0 kept all records, also those of results
USAGE_DEFAULTS = {"recipes": [UNPROVEN], "given": []}  # what its notes of usage lack

_TIME = rb"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d "
_FINISHED_LOG = re.compile(rb"(?s)(?=%b).*%bdone in [\d.]+ s with \d+ MB\n" % (_TIME, _TIME))


def with_key(content: Any, key: str | None) -> Any:
    """Version 1 of some formats is one bare value, which later versions have under `key`."""
    has_version = isinstance(content, dict) and isinstance(content.get("version"), int)
    return {key: content} if key and not has_version else content


def upgrade_record(facts: Facts) -> Facts:
    """Version 1 has sizes but no hashes, and lists a subfolder like a file."""
    if "sizes" not in facts:
        return facts
    sizes: dict[Path, int] = {}
    for name, size in facts.pop("sizes").items():
        if Path(name).is_dir():
            inside = [Path(name, "vectors.bin"), Path(name, "counts.json")]
            sizes |= {file: file.stat().st_size for file in inside if file.exists()}
        else:
            sizes[Path(name)] = size
    files = {str(file.relative_to(facts["output"])): (size, None) for file, size in sizes.items()}
    return facts | {"files": files, "recipe": UNPROVEN if "step" in facts else None}


def upgrade_asked(facts: Facts) -> Facts:
    """The extras by study. Version 1 knows one study, and 2 repeats the latest one's extras."""
    if facts.keys() == {"configs", "extras"}:
        return {"studies": {fingerprint(facts["configs"]): facts["extras"]}}
    if facts.keys() == {"studies", "extras"}:
        return {"studies": facts["studies"]}
    return facts


def upgrade_card(facts: Facts) -> Facts:
    """An encoder's card of 0.2.0 names no reader, since that release had only two."""
    return {"reader": "elmo" if facts["family"] == "elmo" else "transformers"} | facts


def predates_reach(store: Facts) -> bool:
    """Up to 0.3.0, comparisons read whole sentences too."""
    return "reach" not in store


def upgrade_config(values: Facts) -> Facts:
    """The config in a manifest of 0.2.0, which had no disguise and no fast engine."""
    static = [{"engine": "library"} | model for model in values.get("static", [])]
    return {"faithfulness": False} | values | {"static": static}


def upgrade_answer(row: Facts) -> Facts:
    """A row of two_answers.tsv of 0.3.0 does not say whether its best model is advised."""
    sure = int(row["items"]) >= 30 and float(row["low"] or "nan") > float(row["chance"])
    return {"advised": row["best"] if sure else ""} | row


def is_log(text: bytes) -> bool:
    """0.2.0's logs have no heading. Only that of a finished job can be told from a user's."""
    return bool(_FINISHED_LOG.fullmatch(text))


def is_refusal(listed: list[dict[Any, Any]]) -> bool:
    """0.2.0 kept the listing of a gated data set, in which the hub masks the hashes."""
    return any("****" in str(file.get("sha256")) for file in listed)


def extraction_libraries(jobs: list[Facts]) -> list[tuple[str, str]]:
    """0.2.0's states do not name the libraries that computed them, but its jobs' records do."""
    old = [job["packages"] for job in jobs if job["recipe"] == UNPROVEN]
    return [release for packages in old if "torch" in packages for release in packages.items()]


def shard_files(outputs: Iterable[str]) -> list[tuple[str, str]]:
    """0.2.0's manifest does not list the shards, but its jobs have written them."""
    sentences = sorted(output for output in outputs if output.endswith(".sentences.arrow"))
    return [(path, path.removesuffix("sentences.arrow") + "counts.arrow") for path in sentences]


def groups_file(comparison: str) -> str:
    """Up to 0.3.0, a comparison's paths had a plus and its name, if it had one."""
    suffix = "" if comparison == Workspace.UNNAMED else f"+{comparison}"
    return f"work/extras/groups{suffix}.arrow"


def variant_folders(
    model: str, outputs: Iterable[str], locate: Callable[[str], Path]
) -> dict[str, Path]:
    """By today's names. Up to 0.3.0 each extra had its layout, and shuffle 0 was the truth."""
    scope, escaped = r"(?P<scope>corpus|change)(\+(?P<name>[^/]+))?", re.escape(model)
    folders = {}
    for output in outputs:
        if match := re.fullmatch(rf"work/extras/{scope}/{escaped}\+(?P<number>\d+)", output):
            draws = {f"shuffle-{match['number']}": locate(output)}
        elif match := re.fullmatch(f"work/extras/evidence/{scope}/{escaped}", output):
            draws = {folder.name: folder for folder in locate(output).iterdir()}
        else:
            continue
        prefix = "" if match["scope"] == "corpus" else f"{match['name'] or Workspace.UNNAMED}+"
        for draw, folder in draws.items():
            folders[prefix + ("groups" if draw == "shuffle-0" else draw)] = folder
    return folders
