"""The fast engine's scores beside the libraries', on the default study's test sets."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from benchmarks import training
from benchmarks.harness import apart, race
from typetoken.config.load import read_config, validate
from typetoken.config.schema import StaticModel
from typetoken.core.vectors import Vectors
from typetoken.corpus.terms.table import Terms
from typetoken.evaluation.scoring.scorer import Scorer
from typetoken.evaluation.testsets.build import build_testset
from typetoken.evaluation.testsets.items import Items
from typetoken.files.vectors import read_vectors
from typetoken.plan.testsets import TestSetPlan
from typetoken.runner.launch import ROOT
from typetoken.sources.fetch import fetch
from typetoken.sources.locate import Locator

SEEDS = (1, 2, 3)
HEADER = "| algorithm | test set | items | library | fast | difference |\n|---|---|---|---|---|---|"


def default_testsets(counts: Path) -> dict[str, Items]:
    config, locator = validate(read_config(ROOT / "config.yaml")), Locator()
    plan, built = TestSetPlan(config, ROOT / "resources/catalogue.yaml", locator), {}
    for path, source in locator.downloads.items():
        if not Path(path).exists():
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            fetch(Path(path), source)
    for name, testset in plan.planned.items():
        sources = {role: Path(file.path) for role, file in testset.sources.items()}
        terms = Terms(config.text_settings)
        given = config.seed, terms, counts if testset.recipe.min_count else None
        build_testset(sources, Path("items.json"), testset.recipe, *given)
        built[name] = Items.read(Path("items.json"))
    return built


def _score(items: Items, vectors: Vectors) -> float:
    """By the metric that holds for new items, which for relations is cross-validated."""
    scores = Scorer(1)(items, vectors).scores
    return next(score.value for score in scores if score.metric == items.kind.advised_by)


def compared(
    label: str, testsets: Mapping[str, Items], *engines: Sequence[Vectors]
) -> Iterator[str]:
    """Rows of the means over the library's models and over the fast engine's."""

    def line(name: str, items: object, theirs: float, ours: float) -> str:
        return f"| {label} | {name} | {items} | {theirs:.3f} | {ours:.3f} | {ours - theirs:+.3f} |"

    rated = []
    for name, built in testsets.items():
        items = built.covered_by(engines[0][0].row)
        if not items.why_unscored:
            means = [np.mean([_score(items, model) for model in models]) for models in engines]
            rated += [means] * items.kind.rated
            yield line(name, len(items.items), *map(float, means))
    if rated:
        yield line("mean of the rated sets", "", *np.mean(rated, axis=0))


def scores() -> Iterator[str]:
    """Trains on the whole corpus, with the default settings. The libraries take long."""
    apart(training.prepare, "whole", float("inf"))
    testsets = default_testsets(Path("whole.total"))
    words = {word for items in testsets.values() for word in items.words}

    def trained(model: StaticModel, seed: int) -> Vectors:
        race([training.trainer, "whole", model.model_dump_json(), seed], rounds=1)
        return read_vectors(training.vectors_of("whole", model, seed), words)

    yield HEADER
    for algorithm in training.EPOCHS:
        library = StaticModel(name="m", algorithm=algorithm, engine="library", epochs=5, threads=1)
        models = library, library.model_copy(update={"engine": "fast"})
        yield from compared(algorithm, testsets, *([trained(m, s) for s in SEEDS] for m in models))
