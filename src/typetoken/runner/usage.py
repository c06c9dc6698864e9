"""What each finished study in the folder uses, so that pruning and other studies leave it alone."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from pydantic import BaseModel

from typetoken.corpus.sampling.occurrences import Sample
from typetoken.files import older_releases, records
from typetoken.files.arrow import read_facts, write_table
from typetoken.files.stored import read_stored
from typetoken.files.workspace import Workspace


class Sampled(BaseModel):
    sample: Path
    summary: Path


def note_usage(
    passes: dict[str, Sampled],
    results: list[Path],
    usage: Path,
    configs: list[str],
    given: list[str],
) -> None:
    """Writes down the files, recipes and stored occurrences that the study's results rest on."""
    ids = [Sample.read(sampled.sample).ids for sampled in passes.values()]
    bounds = np.cumsum([0, *map(len, ids)]).astype(np.int32)
    columns = {
        "store": pa.array(
            [read_stored(sampled.summary)["store"] for sampled in passes.values()], pa.string()
        ),
        "ids": pa.ListArray.from_arrays(bounds, np.concatenate([np.empty(0, np.uint64), *ids])),
    }
    used = records.provenance(
        [*results, *(sampled.summary for sampled in passes.values())], set(given)
    )
    recipes = sorted({record.recipe for record in used.values() if record.recipe})
    write_table(
        usage, "usage", columns, configs=configs, files=list(used), recipes=recipes, given=given
    )


@dataclass(frozen=True)
class StudyFootprint:
    note: Path
    files: list[str]  # or their folders
    recipes: list[str]
    given: list[str]


def read_footprints() -> list[StudyFootprint]:
    """Those of the latest study, which comes first, and of all whose configs still exist."""
    paths = Path().glob(Workspace.USAGE.format(study="*"))
    notes = [path for path in paths if re.fullmatch("[0-9a-f]{12}", path.stem)]
    footprints: list[StudyFootprint] = []
    for note in sorted(notes, key=os.path.getmtime, reverse=True):
        facts = older_releases.USAGE_DEFAULTS | read_facts(note, "usage")
        if not footprints or all(map(os.path.exists, facts["configs"])):
            footprints.append(
                StudyFootprint(note, facts["files"], facts["recipes"], facts["given"])
            )
    return footprints
