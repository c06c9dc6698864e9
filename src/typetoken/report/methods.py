"""A paragraph on the study's methods, to paste into a paper."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import PurePath
from typing import Any

from typetoken.config.algorithms import algorithm_of, epochs_of
from typetoken.config.schema import StaticModel
from typetoken.core.errors import listing
from typetoken.core.outline import Outline
from typetoken.embeddings.encoders.families import FAMILIES

REFERENCES = (
    "Ehrmanntraut, Hagen, Konle and Jannidis (2021), Type- and Token-based Word Embeddings in the "
    "Digital Humanities, CHR 2021",
    "Corani, Benavoli, Demšar, Mangili and Zaffalon (2017), Statistical Comparison of Classifiers "
    "through Bayesian Hierarchical Modelling",
)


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


def paragraph(manifest: Mapping[str, Any], outline: Outline) -> str:
    config, corpus, packages = manifest["config"], manifest["corpus"], manifest["packages"]

    def release(*names: str) -> str:
        return next((f"{name} {packages[name]}" for name in names if name in packages), names[0])

    tokenised = f"with sentences split by Punkt ({release('nltk')}) and punctuation removed"
    if config["text"]["tokens"] == "nltk":
        tokenised = f"after tokenising with {release('nltk')} and removing punctuation"
    text = [
        f"We followed Ehrmanntraut et al. (2021) using typetoken {manifest['typetoken']} with seed "
        f"{config['seed']}. The corpus ({_counted(corpus['files'], 'file')}, "
        f"fingerprint {corpus['fingerprint']}) has {corpus['words']:,} words in "
        f"{corpus['sentences']:,} sentences ({config['language'].capitalize()}), {tokenised}."
    ]
    text += _filters(config["corpus"])
    changes = {
        "lower-cased": config["text"]["lowercase"],
        "mended of line-end hyphens": config["text"]["dehyphenate"],
        "brought into modern spelling by rule": config["text"]["spelling"] == "modern",
        f"lemmatised with {release('simplemma')}": config["text"]["lemmas"] is True,
        "reduced to its own lemmas": config["text"]["lemmas"] == "given",
        "freed of repeated sentences": config["deduplicate"],
    }
    if applied := [change for change, wanted in changes.items() if wanted]:
        text.append(f"The text was {listing(applied)}.")
    if config["text"]["merge"] or config["text"]["phrases"]:
        text.append("Listed forms or phrases counted as single terms (see terms.tsv).")
    text += [_static_method(model, corpus["words"], release) for model in config["static"]]
    for encoder in config["encoders"]:
        facts = manifest["encoders"][encoder["name"]]
        libraries = ", ".join(map(release, FAMILIES[facts["reader"]].libraries))
        text.append(
            f"From {facts['model']} (revision {facts['revision']}; {libraries}, "
            f"{facts['precision']}) we distilled type vectors from up to "
            f"{encoder['contexts']} occurrences per word, as {listing(encoder['cells'])} "
            "(vectorization, pooling, aggregation)."
        )
    text += [_derived_method(model, config.get("thesaurus")) for model in config["derived"]]
    sets = [f"{t.name} ({t.title}, {t.task})" for t in outline.testsets]
    items = "the items it knows" if outline.per_model else "the items that all models know"
    text.append(
        f"Each model was scored on {items} from {listing(sets)}. "
        "Intervals are 95 % bootstrap intervals over word pairs; those of the best model and its "
        "leads hold for all models at once. Relations were cross-validated."
    )
    if config["faithfulness"]["run"]:
        text.append(
            "For the disguised scores, the words of a seeded sample of the items exchanged their "
            "spellings, and each model that sees spelling was made again."
        )
    if len(outline.models) > 1:
        test = config["comparison"]
        text.append(
            "Where two test sets had enough items, models were compared on 100 shared folds per "
            "test set with the Bayesian hierarchical correlated t-test (Corani et al. 2017; rope "
            f"{test['rope']}, {test['engine'].capitalize()} sampler)."
        )
    return " ".join(text)
