"""What `Results` answers about the study with extras, as plain values.

As a script it writes them to a file, so that an earlier release can be asked too.
"""

import json
import sys
from dataclasses import asdict, is_dataclass
from pathlib import Path

import typetoken

WORDS = ["baku", "deku", "maku"]
POLES = [["baba", "bade", "bafi"], ["deba", "dede", "fehlt"]]
TARGETS = [["bago", "baku", "balö"], ["dego", "deku", "delö"]]


def plain(value):
    if hasattr(value, "matrix"):
        return dict(zip(value.words, value.matrix.tolist(), strict=True))
    if hasattr(value, "to_dict"):
        return value.to_dict("list")
    if hasattr(value, "tolist"):
        return value.tolist()
    if is_dataclass(value):
        return plain(asdict(value))
    if hasattr(value, "_asdict"):
        return plain(value._asdict())
    if isinstance(value, dict):
        return {key: plain(inner) for key, inner in value.items()}
    return list(map(plain, value)) if isinstance(value, list | tuple) else value


def since_0_2_0(study):
    yield "models", study.models
    yield "whole_vocabulary", study.whole_vocabulary
    yield "count", [study.count(word) for word in ("baba", "nünü", "fehlt")]
    yield "neighbours", study.neighbours("baba")
    yield "contexts", [study.contexts("nünü"), study.contexts("baba", 30)]
    yield "senses", study.senses("baba")
    for model in (None, *study.models):
        yield f"vectors {model}", study.vectors(model)
        yield f"project {model}", study.project(WORDS, POLES, model)
        yield f"weat {model}", study.weat(TARGETS, POLES, model)


def since_0_3_0(study):
    yield "groups", study.groups
    yield "models_by_group", study.models_by_group()
    yield "caution", study.caution()
    yield "term", study.term("baba")
    yield "word_class", study.word_class("baba")
    yield "count of a phrase", study.count("fifi fiku")
    yield "neighbours of content", study.neighbours("baba", content_only=True)
    yield "contexts of a phrase", sorted(study.contexts("fifi fiku", 100), key=str)  # in any order
    yield "contexts where", study.contexts("baba", 10, where={"year": {"max": 1820}})
    for model in study.models:
        yield f"axis {model}", study.axis(WORDS, POLES, model)
        yield f"association {model}", study.association(TARGETS, POLES, model)
    for group in study.groups:
        yield f"neighbours in {group}", study.neighbours("baba", group=group)
        yield f"contexts in {group}", study.contexts("baba", 10, group=group)
        for model in sorted({*study.models_by_group(), *study.neighbours("baba", group=group)}):
            yield f"vectors {model} in {group}", study.vectors(model, group)
            yield f"project {model} in {group}", study.project(WORDS, POLES, model, group)
            yield f"weat {model} in {group}", study.weat(TARGETS, POLES, model, group)
    for model in study.models_by_group():
        yield f"axis {model} by group", study.axis(WORDS, POLES, model, by_group=True)
        yield f"association {model} by group", study.association(TARGETS, POLES, model, True)


def since_0_4_0(study):
    yield "forms", study.forms("baba")
    yield "collocates", study.collocates("baba", width=50)
    yield "keywords", study.keywords(width=50)
    yield "compare", study.compare("baba", width=50)
    yield "passages", study.passages("baba fifi")
    yield "frequency", study.ask("frequency", words="baba").table


def answers(folder):
    """To all the questions that the imported release knows."""
    study = typetoken.Results(folder)
    questions = list(since_0_2_0(study))
    if typetoken.__version__ != "0.2.0":
        questions += since_0_3_0(study)
    if typetoken.__version__ not in ("0.2.0", "0.3.0"):
        questions += since_0_4_0(study)
    return {question: plain(answer) for question, answer in questions}


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(json.dumps(answers(".")))
