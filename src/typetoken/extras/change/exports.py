"""Each group's texts and vectors among the results, so that a group can be asked by name."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from typetoken.core.vectors import Vectors
from typetoken.corpus.selections.groups import Groups
from typetoken.files.groups import Group
from typetoken.files.workspace import Workspace
from typetoken.report.section import write_frame


def export_groups(
    folder: Path,
    comparison: str,
    groups: Groups,
    document_words: np.ndarray,
    vectors: Mapping[str, Sequence[Vectors]],
) -> Iterator[Group]:
    texts = Path(comparison, Workspace.GROUP_TEXTS)
    for number, name in enumerate(groups.names):
        files = {
            model: Path(comparison, Workspace.GROUP_VECTORS.format(model=model, number=number + 1))
            for model in vectors
        }
        for model, file in files.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            vectors[model][number].write(folder / file)
        yield Group(
            comparison=comparison,
            name=name,
            texts=texts.as_posix(),
            vectors={model: file.as_posix() for model, file in files.items()},
        )
    write_frame(folder / texts, _texts(groups, document_words))


def _texts(groups: Groups, document_words: np.ndarray) -> pd.DataFrame:
    rows = []
    for number, name in enumerate(groups.names):
        for document in groups.members(number):
            row = {"group": name, "words": int(document_words[document])}
            fields = groups.stretches.metadata[document].items()
            rows.append(row | {f"its_{key}" if key in row else key: value for key, value in fields})
    return pd.DataFrame(rows, dtype=object)
