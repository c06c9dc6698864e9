"""Every static algorithm, with what the rest of the study needs to know about it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter

from typetoken.config.models import fast_engine_obstacle
from typetoken.config.schema import StaticModel
from typetoken.core.errors import InputError, suggestion

if TYPE_CHECKING:
    from typetoken.core.vectors import Vectors
    from typetoken.embeddings.static.training import Training


@dataclass(frozen=True)
class TrainingEngine:
    """One way to train an algorithm."""

    trainer: str
    libraries: tuple[str, ...]
    credit: str = "{release}"  # in the methods paragraph, with the library's release
    reads_shards: bool = False  # and no written text

    @property
    def train(self) -> Callable[["Training"], "Vectors"]:
        return resolve_name(self.trainer)


_FAST_ENGINE = TrainingEngine(
    "typetoken.embeddings.static.fast.train:train_fast",
    ("numba",),
    "typetoken's fast engine with {release}",
    reads_shards=True,
)


@dataclass(frozen=True)
class Algorithm:
    title: str
    trainer: str
    libraries: tuple[str, ...]  # the distributions that may provide it
    options: Mapping[str, Any]  # under the library's own names, with its defaults
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    files: tuple[str, ...] = ()  # the options that name one
    seconds_per_word: float = 0  # in an epoch, at 300 dimensions and window 5
    fast_seconds_per_word: float = 0  # the same with the fast engine
    iterative: bool = True  # it has epochs and an architecture, and can start from given vectors
    auto_epoch_budget: float = 50_000  # `epochs: auto` is this over √words; see docs/method.md
    subwords: bool = False
    rate_option: str | None = None  # the one that sets the learning rate


ALGORITHMS = {
    "word2vec": Algorithm(
        "word2vec", "typetoken.embeddings.static.word2vec:train_word2vec", ("gensim",),
        {
            "alpha": 0.025, "min_alpha": 0.0001, "sample": 0.001, "hs": 0, "negative": 5,
            "ns_exponent": 0.75, "cbow_mean": 1, "shrink_windows": True, "batch_words": 10000,
            "max_final_vocab": 0, "sorted_vocab": 1,
        },
        seconds_per_word=9e-6, fast_seconds_per_word=1.6e-6,
        rate_option="alpha",
    ),
    "fasttext": Algorithm(
        "fastText", "typetoken.embeddings.static.fasttext:train_fasttext",
        ("fasttext", "fasttext-community"),
        {
            "lr": 0.05, "lrUpdateRate": 100, "minn": 3, "maxn": 6, "neg": 5, "loss": "ns",
            "t": 0.0001, "wordNgrams": 1, "pretrainedVectors": "",
        },
        choices={"loss": ("ns", "hs", "softmax", "ova")}, files=("pretrainedVectors",),
        seconds_per_word=26e-6, fast_seconds_per_word=3e-6, auto_epoch_budget=30_000, subwords=True,
        rate_option="lr",
    ),
    "ppmi": Algorithm(
        "PPMI reduced by SVD", "typetoken.embeddings.static.ppmi:train_ppmi", ("scipy",),
        {"smoothing": 0.75, "shift": 1.0, "power": 0.5, "max_words": 100_000},
        iterative=False,
    ),
}  # fmt: skip


def algorithm_of(name: str | None) -> Algorithm:
    if name not in ALGORITHMS:
        raise InputError(f"there is no algorithm '{name}'. {suggestion(str(name), ALGORITHMS)}")
    return ALGORITHMS[name]


def engine_of(model: StaticModel) -> TrainingEngine:
    algorithm = algorithm_of(model.algorithm)
    if model.engine == "fast":
        return _FAST_ENGINE
    return TrainingEngine(algorithm.trainer, algorithm.libraries)


def epochs_of(model: StaticModel, words: float) -> int:
    """The passes over a text of so many words."""
    if model.epochs != "auto":
        return model.epochs
    epochs = round(algorithm_of(model.algorithm).auto_epoch_budget / max(words, 1) ** 0.5)
    return min(max(epochs, 5), 50)


def divergence_error(model: StaticModel) -> InputError:
    """For a training that gave NaN; names the learning rate as the config does."""
    algorithm, message = algorithm_of(model.algorithm), f"{model.name}: training diverged to NaN."
    if not (option := algorithm.rate_option):
        return InputError(f"{message} Check its 'options'.")
    rate = model.options.get(option, algorithm.options[option])
    return InputError(f"{message} Lower the learning rate: '{option}' under 'options', now {rate}.")


def checked_options(model: StaticModel) -> dict[str, Any]:
    """The model's options, each of the type that its library takes."""
    algorithm, checked = algorithm_of(model.algorithm), {}
    if model.unseen and not algorithm.subwords:
        raise InputError("only fastText has vectors for unseen words. Remove 'unseen'.")
    for key, value in model.options.items():
        if key not in (known := algorithm.options):
            raise InputError(f"{model.algorithm} has no option '{key}'. {suggestion(key, known)}")
        try:
            checked[key] = TypeAdapter(type(known[key])).validate_python(value)
            if not isinstance(known[key], str) and not checked[key] >= 0:
                raise ValueError
        except ValueError:
            raise InputError(
                f"the option '{key}' must be like {known[key]!r}, not {value!r}."
            ) from None
        if value not in algorithm.choices.get(key, [value]):
            raise InputError(
                f"'{key}' cannot be '{value}'. {suggestion('', algorithm.choices[key])}"
            )
    obstacle = fast_engine_obstacle(model.algorithm, model.architecture, checked)
    if model.engine == "fast" and obstacle:
        raise InputError(obstacle)
    return checked
