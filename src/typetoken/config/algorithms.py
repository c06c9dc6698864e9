"""Every static algorithm, with what the rest of the study needs to know about it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter

from typetoken.core.errors import InputError, suggestion

if TYPE_CHECKING:
    from typetoken.config.schema import StaticModel

_LIMITS = {"negatives": (1, 1000), "threshold": (0, 1), "shortest": (0, 1000), "longest": (0, 1000)}


@dataclass(frozen=True)
class Algorithm:
    title: str
    libraries: tuple[str, ...]  # the distributions that may provide it
    options: Mapping[str, Any]  # under the library's own names, with its defaults
    # Those that the fast engine has, each with its name for the setting. Empty without that engine.
    fast_options: Mapping[str, str] = field(default_factory=dict)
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
        "word2vec", ("gensim",),
        {
            "alpha": 0.025, "min_alpha": 0.0001, "sample": 0.001, "hs": 0, "negative": 5,
            "ns_exponent": 0.75, "cbow_mean": 1, "shrink_windows": True, "batch_words": 10000,
            "max_final_vocab": 0, "sorted_vocab": 1,
        },
        fast_options={
            "alpha": "rate", "min_alpha": "last_rate", "sample": "threshold",
            "negative": "negatives", "ns_exponent": "exponent", "shrink_windows": "shrink",
        },
        seconds_per_word=9e-6, fast_seconds_per_word=1.6e-6,
        rate_option="alpha",
    ),
    "fasttext": Algorithm(
        "fastText", ("fasttext", "fasttext-community"),
        {
            "lr": 0.05, "lrUpdateRate": 100, "minn": 3, "maxn": 6, "neg": 5, "loss": "ns",
            "t": 0.0001, "wordNgrams": 1, "pretrainedVectors": "",
        },
        fast_options={
            "lr": "rate", "minn": "shortest", "maxn": "longest", "neg": "negatives",
            "t": "threshold",
        },
        choices={"loss": ("ns", "hs", "softmax", "ova")}, files=("pretrainedVectors",),
        seconds_per_word=26e-6, fast_seconds_per_word=3e-6, auto_epoch_budget=30_000, subwords=True,
        rate_option="lr",
    ),
    "ppmi": Algorithm(
        "PPMI reduced by SVD", ("scipy",),
        {"smoothing": 0.75, "shift": 1.0, "power": 0.5, "max_words": 100_000},
        iterative=False,
    ),
}  # fmt: skip


def algorithm_of(name: str | None) -> Algorithm:
    if name not in ALGORITHMS:
        raise InputError(f"there is no algorithm '{name}'. {suggestion(str(name), ALGORITHMS)}")
    return ALGORITHMS[name]


def epochs_of(model: "StaticModel", words: float) -> int:
    """The passes over a text of so many words."""
    if model.epochs != "auto":
        return model.epochs
    epochs = round(algorithm_of(model.algorithm).auto_epoch_budget / max(words, 1) ** 0.5)
    return min(max(epochs, 5), 50)


def fast_engine_obstacle(algorithm: str, architecture: Any, options: Mapping[str, Any]) -> str:
    """Why the fast engine cannot train such a model, with the remedy. Empty if it can."""
    settings = ALGORITHMS[algorithm].fast_options if algorithm in ALGORITHMS else {}
    if not settings:
        return f"{algorithm} has no fast engine. Remove 'engine'."
    if architecture == "cbow":
        return "the fast engine cannot train 'cbow'. Write 'engine: library'."
    for option, value in options.items():
        if option not in settings:
            return (
                f"the fast engine has no option '{option}', only {', '.join(settings)}. "
                "Remove it, or write 'engine: library'."
            )
        if limits := _LIMITS.get(settings[option]):
            least, most = limits
            with suppress(TypeError, ValueError, OverflowError):  # `checked_options` names these
                if not least <= float(value) <= most:
                    return (
                        f"with the fast engine, '{option}' must be from {least} to {most}, "
                        f"not {value}. Change it, or write 'engine: library'."
                    )
    return ""


def checked_options(model: "StaticModel") -> dict[str, Any]:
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
        choices = algorithm.choices.get(key, [value])
        if value not in choices:
            raise InputError(f"'{key}' cannot be '{value}'. {suggestion('', choices)}")
    obstacle = fast_engine_obstacle(str(model.algorithm), model.architecture, checked)
    if model.engine == "fast" and obstacle:
        raise InputError(obstacle)
    return checked
