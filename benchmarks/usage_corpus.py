"""Writes German usage graphs as an ordinary corpus, with a study that ranks their words."""

import argparse
import json
from pathlib import Path

from typetoken.config.encoders import SENSE_ENCODER
from typetoken.explore.meaning.usage_graphs import read_usage_graphs


def write_study(path: Path, folder: Path) -> None:
    graphs = read_usage_graphs(path)
    records = (
        {"id": number, "period": usage.group, "text": usage.text}
        for number, usage in enumerate(graphs.usages)
    )
    study = {
        "corpus": [{"path": "usages.jsonl"}],
        "text": {"lemmas": True, "spelling": "modern"},
        "testsets": [],
        "change": {"by": "period", "encoder": SENSE_ENCODER, "max_words": 0}
        | {"words": list(graphs.change), "ratings": "ratings.tsv"},
    }
    files = {
        "usages.jsonl": map(json.dumps, records),
        "ratings.tsv": (f"{word}\t{rating}" for word, rating in graphs.change.items()),
        "study.yaml": [json.dumps(study, indent=2, ensure_ascii=False)],
    }
    folder.mkdir()
    for name, lines in files.items():
        (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", type=Path)
    parser.add_argument("folder", type=Path, help="a new one")
    write_study(*vars(parser.parse_args()).values())
