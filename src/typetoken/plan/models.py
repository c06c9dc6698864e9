"""The config's static and derived models, checked against the algorithms."""

from pathlib import Path

from typetoken.config.schema import Config, Source, StaticModel
from typetoken.core.errors import InputError, located_at
from typetoken.embeddings.static.algorithms import algorithm_of, checked_options
from typetoken.sources.locate import Locator


def check_models(config: Config) -> None:
    startable = []
    for number, model in enumerate(config.static, 1):
        if model.algorithm:
            with located_at(f"config, static, entry {number}"):
                checked_options(model)
            if algorithm_of(model.algorithm).iterative:
                startable.append(model.name)
    for derived in config.derived:
        if derived.start and derived.of[0] not in startable:
            raise InputError(
                f"config, derived, {derived.name}: with 'start', 'of' must name a word2vec or "
                "fastText model."
            )


def training_files(model: StaticModel, locator: Locator) -> list[str]:
    """The files that the model's options name."""
    keys = algorithm_of(model.algorithm).files if model.algorithm else ()
    named = [str(model.options[key]) for key in keys if model.options.get(key)]
    return [locator.locate_one(Source(path=p), f"config, static, {model.name}").path for p in named]


def imported_files(model: StaticModel, locator: Locator) -> list[str]:
    """The file with its vectors, and then those that name the words of a spaCy model."""
    config_key, folder = f"config, static, {model.name}", Path(str(model.path)).expanduser()
    patterns = ("vectors", "vocab/vectors", "*/vocab/vectors")
    tables = [file for pattern in patterns for file in folder.glob(pattern) if file.is_file()]
    paths = [str(model.path)]
    if len(tables) == 1 and tables[0].with_name("key2row").exists():
        paths = [str(tables[0].with_name(name)) for name in ("vectors", "key2row", "strings.json")]
    return [locator.locate_one(Source(path=path), config_key).path for path in paths]
