"""A paragraph on the study's methods, to paste into a paper."""

import re
from collections.abc import Callable, Container, Iterator, Mapping
from pathlib import PurePath
from typing import Any

from typetoken.config.algorithms import algorithm_of, epochs_of
from typetoken.config.encoders import SENSE_ENCODER
from typetoken.config.schema import StaticModel
from typetoken.config.text import TAGGED
from typetoken.core.cells import Cell
from typetoken.core.errors import listing
from typetoken.core.outline import Outline
from typetoken.embeddings.encoders.families import FAMILIES
from typetoken.evaluation.analysis.findings import Findings
from typetoken.evaluation.tasks.table import TASKS
from typetoken.evaluation.tasks.task import FOLDS, RUNS
from typetoken.evaluation.testsets.items import FEW_ITEMS
from typetoken.report.public import encoders_in

PAPER = (
    "Ehrmanntraut, Hagen, Konle and Jannidis (2021), Type- and Token-based Word Embeddings in the "
    "Digital Humanities, CHR 2021"
)
HIERARCHICAL_TEST = (
    "Corani, Benavoli, Demšar, Mangili and Zaffalon (2017), Statistical Comparison of Classifiers "
    "through Bayesian Hierarchical Modelling"
)
MAX_SOURCES = 5  # that the paragraph names


def references(tables: Container[str]) -> list[str]:
    """Those of the methods that gave these tables of results/tables."""
    return [PAPER, HIERARCHICAL_TEST] if "comparisons" in tables else [PAPER]


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _static_method(model: Mapping[str, Any], words: int, release: Callable[..., str]) -> str:
    if "path" in model:
        return f"{model['name']} are pretrained vectors from {PurePath(model['path']).name}."
    sizes = "{dim} dimensions, window {window} and minimum count {min_count}".format(**model)
    options = "".join(f", {key} = {value}" for key, value in model["options"].items())
    settings = StaticModel(**model)
    algorithm = algorithm_of(settings.algorithm)
    engine = release(*algorithm.libraries)
    if settings.engine == "fast":
        engine = f"typetoken's fast engine with {release('numba')}"
    library = f"{algorithm.title} ({engine})"
    if not algorithm.iterative:
        return f"{model['name']} is {library} with {sizes}{options}."
    kind = "CBOW" if model["architecture"] == "cbow" else "skip-gram"
    epochs = epochs_of(settings, words)
    passes = _counted(epochs, "epoch")
    return f"{model['name']} is {kind} {library} with {sizes}, for {passes}{options}."


def _derived_method(model: Mapping[str, Any], thesaurus: Mapping[str, Any] | None) -> str:
    if "through" in model:
        return (
            f"{model['name']} places each word among the input embeddings of {model['through']} "
            f"by its neighbours within {model['window']} words (after Khodak et al. 2018)."
        )
    name, (first, *others) = model["name"], model["of"]
    if "start" in model:
        return f"{name} is {first}, trained from the principal components of {model['start']}."
    weights = " : ".join(f"{weight:g}" for weight in model["weights"]) or "equally"
    scale = "centre" if model["remove"] or "pca" in model else "none"
    scale = scale if model["scale"] == "none" else model["scale"]
    steps = [
        others and f"stacked with {listing(others)} (weighted {weights})",
        {"centre": "centred", "standardize": "standardized"}.get(scale),
        model["remove"] and f"freed of its top {model['remove']} principal components",
        "pca" in model and f"reduced to {model['pca']} principal components",
        thesaurus
        and "retrofit" in model
        and f"retrofitted to {thesaurus['name']} with strength {model['retrofit']:g}",
    ]
    return f"{name} is {first}, {listing([step for step in steps if step] or ['unchanged'])}."


def _condition(wanted: Any) -> str:
    if isinstance(wanted, list):
        return " or ".join(map(_condition, wanted))
    if isinstance(wanted, Mapping):
        ends = {"at least": wanted.get("min"), "at most": wanted.get("max")}
        return " and ".join(f"{how} {end:.10g}" for how, end in ends.items() if end is not None)
    return f"“{wanted}”" if isinstance(wanted, str) else f"{wanted:.10g}"


def _filters(sources: list[Mapping[str, Any]]) -> Iterator[str]:
    for number, source in enumerate(sources, 1):
        if where := source.get("where"):
            wanted = [f"whose {name} is {_condition(value)}" for name, value in where.items()]
            which = "We" if len(sources) == 1 else f"Of source {number} of {len(sources)}, we"
            yield f"{which} kept the documents {listing(wanted)}."


def _source(source: Mapping[str, Any]) -> str:
    """`source` is as the public may see it, so a folder outside the study has a stand-in."""
    if "pypi" in source:
        name = f"the Python package {source['pypi'].replace('==', ' ')}"
    elif "hf" in source:
        name = f"the Hugging Face data set {source['hf']} ({', '.join(source['files'])})"
    elif "url" in source:
        name = source["url"]
    else:
        name = re.sub(r"^external-\d+(/|$)", "", source["path"]) or "a local folder"
    return f"{PurePath(source['member']).name} in {name}" if "member" in source else name


def _corpus_name(sources: list[Mapping[str, Any]]) -> str:
    names = list(dict.fromkeys(map(_source, sources)))
    further = [_counted(len(names) - MAX_SOURCES, "further source")] if names[MAX_SOURCES:] else []
    return listing([*names[:MAX_SOURCES], *further])


def _scoring(findings: Findings, outline: Outline) -> Iterator[str]:
    if (rows := findings.tables.get("intervals")) is None:
        yield "No test set had enough covered items for a score."
        return
    titles = {testset.name: testset.title for testset in outline.testsets}
    parts = []
    for task, of_task in rows.groupby("task", sort=False):
        names = [
            n if titles[n] in ("", n) else f"{n} ({titles[n]})" for n in of_task["testset"].unique()
        ]
        metrics = listing(list(TASKS[task].metrics.values()))
        parts.append(f"for {task} by {metrics} on {listing(names)}")
    items = "the items it knows" if outline.per_model else "the items that all models know"
    yield f"Each model was scored on {items}: {'; '.join(parts)}."
    if any(TASKS[task].cross_validated for task in rows["task"]):
        yield f"Relations were cross-validated in {RUNS} runs of {FOLDS} folds."
    at_once = "; those of the best model and its leads hold for all models at once"
    yield (
        "Intervals are at 95 %, from standard errors that allow for the words which items share"
        f"{at_once if rows['model'].nunique() > 1 else ''}."
    )


def _grids(findings: Findings) -> Iterator[str]:
    ranking = findings.tables.get("ranking")
    for encoder, cells in () if ranking is None else ranking.groupby("encoder", sort=False):
        sizes = [_counted(cells[axis].nunique(), axis) for axis in Cell._fields]
        yield f"For {encoder} we also scored a grid of {len(cells):,} cells: {listing(sizes)}."


def _disguise(findings: Findings) -> Iterator[str]:
    if (rows := findings.tables.get("faithfulness")) is None:
        return
    yield (
        "For the disguised scores, the words of a seeded sample of the items exchanged their "
        "spellings, and each model that sees spelling was made again."
    )
    distilled = rows[rows["no_corpus"].notna()].groupby("model", sort=False)["masked"].count()
    if distilled.any():
        yield (
            "For the masked scores, an encoder read the same sentences with its mask token for "
            "the word; we averaged its last layer there, and standardized each dimension."
        )
    if unmasked := distilled.index[distilled == 0].tolist():
        yield f"There is no masked score for {listing(unmasked)}, for want of a mask token."


def _comparison(findings: Findings, test: Mapping[str, Any]) -> Iterator[str]:
    if "comparisons_per_testset" in findings.tables:
        yield (
            f"On each test set with at least {FEW_ITEMS} items, models were compared on "
            f"{RUNS * FOLDS} shared folds with the Bayesian correlated t-test "
            f"(rope {test['rope']})."
        )
    if "comparisons" in findings.tables:
        yield (
            "Over the test sets we used its hierarchical form (Corani et al. 2017; "
            f"{test['engine'].capitalize()} sampler)."
        )


def paragraph(manifest: Mapping[str, Any], outline: Outline, findings: Findings) -> str:
    config, corpus, packages = manifest["config"], manifest["corpus"], manifest["packages"]

    def release(*names: str) -> str:
        return next((f"{name} {packages[name]}" for name in names if name in packages), names[0])

    tokenised = f"with sentences split by Punkt ({release('nltk')}) and punctuation removed"
    if config["text"]["tokens"] == "nltk":
        tokenised = f"after tokenising with {release('nltk')} and removing punctuation"
    opening = f"We followed Ehrmanntraut et al. (2021) using typetoken {manifest['typetoken']}"
    if not outline.testsets:
        opening = f"We used typetoken {manifest['typetoken']} (after Ehrmanntraut et al. 2021)"
    text = [
        f"{opening} with seed {config['seed']}. The corpus is {_corpus_name(config['corpus'])} "
        f"({_counted(corpus['files'], 'file')}, fingerprint {corpus['fingerprint']}). "
        f"It has {corpus['words']:,} words in "
        f"{corpus['sentences']:,} sentences ({config['language'].capitalize()}), {tokenised}."
    ]
    text += _filters(config["corpus"])
    tagger = f" and the tables of {release('HanTa')}" if config["language"] in TAGGED else ""
    changes = {
        "lower-cased": config["text"]["lowercase"],
        "mended of line-end hyphens": config["text"]["dehyphenate"],
        "brought into modern spelling by rule": config["text"]["spelling"] == "modern",
        f"lemmatised with {release('simplemma')}{tagger}": config["text"]["lemmas"] is True,
        "reduced to its own lemmas": config["text"]["lemmas"] == "given",
        "freed of repeated sentences": config["deduplicate"],
    }
    if applied := [change for change, wanted in changes.items() if wanted]:
        text.append(f"The text was {listing(applied)}.")
    if config["text"]["merge"] or config["text"]["phrases"]:
        text.append("Listed forms or phrases counted as single terms (see terms.tsv).")
    text += [_static_method(model, corpus["words"], release) for model in config["static"]]
    for encoder in {keys["name"]: keys for keys in encoders_in(config)}.values():
        facts = manifest["encoders"].get(encoder["name"], {})
        if "store" not in facts:  # it made no model
            continue
        libraries = ", ".join(map(release, FAMILIES[facts["reader"]].libraries))
        source = "{model} (revision {revision}; {0}, {precision})".format(libraries, **facts)
        if "cells" not in encoder:
            what = ", which is XLM-R base with an adapter for senses"
            text.append(f"{encoder['name']} is {source}{what * (facts['model'] == SENSE_ENCODER)}.")
            continue
        of_corpus = any(model.encoder == encoder["name"] for model in outline.models)
        sample = f" from up to {encoder['contexts']} occurrences per word" if of_corpus else ""
        text.append(
            f"From {source} we distilled type vectors{sample}, as {listing(encoder['cells'])} "
            "(vectorization, pooling, aggregation)."
        )
    text += [_derived_method(model, config.get("thesaurus")) for model in config["derived"]]
    if outline.testsets:
        text += [*_scoring(findings, outline), *_grids(findings), *_disguise(findings)]
    return " ".join([*text, *_comparison(findings, config["comparison"])])
