"""The step that joins the comparisons' samples into one for an encoder."""

from pathlib import Path

import pandas as pd

from typetoken.corpus.sampling.selected import write_joint_sample
from typetoken.corpus.selections.variants import true_groups
from typetoken.extras.change.chosen import ComparedWords
from typetoken.files.arrow import read_table


def sample_groups(
    quotes: dict[str, Path], words: dict[str, Path], sample: Path, members: Path
) -> None:
    """Each comparison's members are in the order of its quotes."""
    tables = []
    for comparison, path in quotes.items():
        table = read_table(path, "quotes", ["word", "group", "stretch", "hash", "start"])
        rows, terms = table.to_pandas(), pd.Index(list(ComparedWords.read(words[comparison]).words))
        tables.append(rows.assign(word=terms[rows["word"]], variant=true_groups(comparison).name))
    rows = pd.concat(tables)
    rows["word"], sampled = pd.factorize(rows["word"], sort=True)
    write_joint_sample(list(sampled), rows, sample, members)
