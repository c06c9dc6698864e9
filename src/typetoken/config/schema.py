"""The keys of the config, with their types and defaults. docs/configuration.md explains them."""

import os
import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from typetoken.config.algorithms import fast_engine_obstacle
from typetoken.config.base import (
    Count,
    Keys,
    Listed,
    Name,
    Positive,
    Share,
    Texts,
    Whole,
    check_distinct,
    key,
)
from typetoken.config.encoders import SENSE_ENCODER, ComparingEncoder, Encoder, with_name
from typetoken.config.extras import COLLOCATES, Comparison, Extras, Faithfulness
from typetoken.config.sources import CorpusSource, Source
from typetoken.config.text import Language, LeaveOut, TextOptions, TextSettings
from typetoken.core.errors import InputError, suggestion

RESERVED_NAMES = ("recommended", "faithful", COLLOCATES)  # of the models that extras make

Scale = Literal["none", "centre", "standardize"]


def _name_as_entry(value: Any) -> Any:
    return {"name": value} if isinstance(value, str) else value


class TestSet(Source):
    """A name from the catalogue, or a table of the user's."""

    __test__ = False

    name: Name = key(
        "The name in the results. With a name from the [catalogue](testsets.md#the-catalogue), a "
        "source replaces the download."
    )
    task: str | None = key("For your own table: {tasks}.", None)
    norms: str | None = key("For `duden`: the table of affective norms.", None)
    vocabulary: str | None = key(
        "Keep the items within this word list; `paper` is the paper's.", None
    )
    min_count: Count | None = key("Keep the items whose words occur this often.", None)
    sample: Count | None = key(
        "A seeded sample of this many items, or pairs per relation, from those that the corpus "
        "covers.",
        None,
    )


class StaticModel(Keys):
    name: Name = key("The name in the results; not `recommended`, `faithful` or `collocates`.")
    algorithm: str | None = key("One of {algorithms}.", None)
    path: str | None = key(
        "Instead of an algorithm: [vectors to import](data.md#pretrained-vectors).", None
    )
    engine: Literal["library", "fast"] = key(
        "`library` trains with gensim or fastText. `fast` is [typetoken's own skip-gram]"
        "(method.md#the-fast-engine), which is several times as fast and resumes after a stop.",
        shown="`fast` if it can train the model",
    )
    architecture: Literal["skipgram", "cbow"] = key("`skipgram` or `cbow`.", "skipgram")
    dim: Count = key("The numbers in a vector.", 300)
    window: Count = key("How many words on each side count as a word's context.", 5)
    min_count: Count = key("The occurrences that a word needs to get a vector.", 5)
    epochs: Count | Literal["auto"] = key(
        "The passes over the corpus. `auto` makes [more of them on a small one](method.md#epochs).",
        shown="`auto` if the fast engine can train the model, else 5",
    )
    buckets: Count = key(
        "fastText's table of n-grams. It takes 4 bytes × `dim` × `buckets` of memory; with the "
        "fast engine, at most that.",
        2_000_000,
    )
    threads: Count = key(
        "With 1, training repeats exactly. With more it does not.", 16, "16, or the cores given"
    )
    options: dict[str, Any] = key("Further options under the library's own names: {options}.", {})
    unseen: bool = key(
        "Also score fastText's vectors for words that it never saw, in a table of their own. "
        "This keeps the whole model on disk.",
        False,
    )

    @model_validator(mode="before")
    @classmethod
    def _default_engine_and_epochs(cls, data: Any) -> Any:
        """Both depend on the other keys, so they are filled in here and every dump holds them."""
        if not isinstance(data, dict):
            return data
        options = data["options"] if isinstance(data.get("options"), dict) else {}
        if fast_engine_obstacle(str(data.get("algorithm")), data.get("architecture"), options):
            return {"engine": "library", "epochs": 5} | data
        return {"engine": "fast", "epochs": "auto"} | data

    @field_validator("epochs", mode="wrap")
    @classmethod
    def _number_or_auto(cls, value: Any, check: Any) -> Any:
        """One message, and not one per possible type."""
        try:
            return check(value)
        except ValueError:
            raise ValueError(f"must be a whole number above 0 or 'auto', not '{value}'.") from None

    @model_validator(mode="after")
    def _trained_or_imported(self) -> Self:
        if bool(self.algorithm) == bool(self.path):
            raise ValueError("give either an 'algorithm' to train or a 'path' to import.")
        if self.path and self.options:
            raise ValueError("imported vectors are not trained. Remove 'options'.")
        if self.path and self.engine == "fast":
            raise ValueError("imported vectors are not trained. Remove 'engine'.")
        return self


class Derived(Keys):
    """Its steps apply in the order of the keys."""

    name: Name = key("The name in the results; not `recommended`, `faithful` or `collocates`.")
    of: Texts = key(
        "A model, or a list of models to stack. Derived ones must be listed earlier.", []
    )
    through: str | None = key(
        "Instead of `of`: an encoder, in whose space each word is placed by its neighbours.", None
    )
    window: Count = key("With `through`: how many words on each side are neighbours.", 15)
    start: str | None = key("The model whose vectors the training of `of` starts from.", None)
    weights: list[Positive] = key("One for each stacked model.", [], "equal")
    scale: Scale = key("`centre` or `standardize`. The next two keys centre in any case.", "none")
    remove: Whole = key("Principal components to remove.", 0)
    pca: Count | None = key("Principal components to keep.", None, "all")
    retrofit: Positive | None = key(
        "The weight of a word's synonyms, against 1 for the word itself.", None
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        given = self.model_dump(exclude_defaults=True).keys()
        if bool(self.of) == bool(self.through):
            raise ValueError("give either the models that it is made 'of', or 'through'.")
        if "window" in given and not self.through:
            raise ValueError("'window' belongs to 'through'. Remove it.")
        if self.through and given - {"name", "through", "window"}:
            raise ValueError(
                "'through' makes one model. Put further steps in an entry of their own."
            )
        if self.weights and len(self.weights) != len(self.of):
            raise ValueError("give as many 'weights' as there are models in 'of'.")
        if self.start and (len(self.of) > 1 or given - {"name", "of", "start"}):
            raise ValueError(
                "'start' trains one model. Put further steps in an entry of their own."
            )
        return self


class BayesianTest(Keys):
    engine: Literal["gibbs", "stan"] = key(
        "`stan` is baycomp's own sampler. It needs `pip install '.[stan]'` and a C++ compiler, "
        "and does not run with `--sdm conda`.",
        "gibbs",
    )
    rope: Share = key("The difference in score that counts as a tie.", 0.03)


Named = Annotated[TestSet, BeforeValidator(_name_as_entry)]
TestSets = Annotated[list[Named], Listed]


class Config(Extras):
    seed: Annotated[Whole, Field(lt=2**31 - 1000)] = key(
        "For training, samples, folds and intervals.", 1
    )
    language: Language = key("The language of the corpus: {languages}.", "german")
    corpus: Annotated[list[CorpusSource], Listed] = key(
        "A list of [corpus entries](#corpus-entries).", min_length=1
    )
    text: TextOptions = key(
        "[Text options](#text-options), for the corpus and the test sets alike.", TextOptions()
    )
    leave_out: LeaveOut = key(
        "The [words to leave out](#words-to-leave-out) of neighbours and rankings.", LeaveOut()
    )
    deduplicate: bool = key(
        "Count and train on a repeated sentence once. Encoders always see it once.", False
    )
    testsets: TestSets = key(
        "A list of [test sets](#test-sets). Without any, the models are not scored.", []
    )
    synonyms: TestSets = key(
        "Lists for the synonym spread: `openthesaurus`, `germanet` or `duden`. Without a path, "
        "one takes that of the test set with its name.",
        [],
    )
    static: Annotated[list[StaticModel], Listed] = key(
        "A list of [static models](#static-models).", []
    )
    encoders: Annotated[list[Encoder], Listed] = key("A list of [encoders](#encoders).", [])
    grid: Literal["all", "centroids", "none"] = key(
        "The cells that are scored: `all`, `centroids` or `none`.", "all"
    )
    words: Texts = key("Files of further words to distil, one a line.", [])
    items: Literal["shared", "per-model"] = key(
        "Score on the items that all models know or, with `per-model`, each on all that it "
        "knows. Comparisons and the grid always use the shared items.",
        "shared",
    )
    faithfulness: Faithfulness = key(
        "Also score every model [in disguise](method.md#the-disguised-score), to see what it has "
        "learnt from the corpus. Write `false` to spare that, or its [settings](#faithfulness).",
        Faithfulness(run=True),
        "true",
    )
    comparison: BayesianTest = key(
        "[Settings](#the-bayesian-comparison) of the Bayesian comparison.", BayesianTest()
    )
    derived: Annotated[list[Derived], Listed] = key(
        "A list of [derived models](#derived-models).", []
    )
    thesaurus: Named | None = key(
        "To retrofit to: `openthesaurus`, `germanet` or `duden`, with a source as for a test "
        "set; or another `name` with the `path` of a file that has one set of synonyms a line, "
        "separated by semicolons.",
        None,
    )

    @property
    def has_words(self) -> bool:
        """Whether anything names words to distil from the whole corpus."""
        asked = self.evidence
        named = asked.run and (asked.senses or asked.axes or asked.associations or asked.fields)
        return bool(self.testsets or self.words or self.vocabulary.run or named)

    @property
    def distilled_encoders(self) -> list[Encoder]:
        return self.encoders if self.has_words else []

    @property
    def models(self) -> list[str]:
        """Those with vectors of the whole corpus."""
        distilled = [model for encoder in self.distilled_encoders for model in encoder.models]
        return [model.name for model in self.static] + distilled

    @property
    def listed_models(self) -> list[str]:
        """With those that only a comparison of groups may use."""
        return [model.name for model in self.static] + self.encoder_models

    @property
    def encoder_models(self) -> list[str]:
        """Also those that only a comparison distils."""
        return [model for encoder in self.all_encoders for model in encoder.models]

    def leading_encoder(self, comparison: Comparison) -> Encoder | None:
        """The one that it names, which may be a listed one."""
        if not (keys := comparison.encoder):
            return None
        listed = (encoder for encoder in self.encoders if encoder.name == keys.model)
        return next(listed, None) or ComparingEncoder(**keys.model_dump())

    @property
    def all_encoders(self) -> list[Encoder]:
        """Those that lead a comparison, and then the other listed ones. The first finds senses."""
        leading = map(self.leading_encoder, self.change.each.values() if self.change.run else ())
        each = [*filter(None, leading), *self.encoders]
        return [encoder for n, encoder in enumerate(each) if encoder not in each[:n]]

    def sense_encoder(self, named: str | None = None) -> Encoder:
        """The one that a question names, or else the study's first, or else the built-in one."""
        listed = self.all_encoders
        if found := [e for e in listed if named in (None, e.name, e.model)]:
            return found[0]
        if named and not re.search("[/:]", named) and not os.path.isdir(named):
            advice = suggestion(named, [SENSE_ENCODER, *(encoder.name for encoder in listed)])
            raise InputError(f"The study has no encoder '{named}'. {advice}")
        return ComparingEncoder(**with_name(named or SENSE_ENCODER))

    @property
    def exported(self) -> list[str]:
        return self.models + [model.name for model in self.derived]

    @property
    def vector_files(self) -> list[str]:
        """The exported models, and those that `recommend` adds."""
        faithful = ["faithful"] if self.recommends_faithful else []
        return self.exported + faithful + (["recommended"] if self.recommend.run else [])

    @property
    def recommends_faithful(self) -> bool:
        return bool(self.recommend.run and self.faithfulness.run)

    @property
    def text_settings(self) -> TextSettings:
        return TextSettings(language=self.language, **self.text.model_dump())

    @property
    def plain(self) -> dict[str, Any]:
        """JSON values, defaults included, that validate to this config again."""
        switches = self.extras | {"faithfulness": self.faithfulness}
        values = self.model_dump(mode="json", exclude_none=True)
        return values | {name: values[name] | {"run": e.run} for name, e in switches.items()}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.text.spelling == "modern" and self.language != "german":
            raise ValueError("'spelling: modern' is for German. List old spellings under 'merge'.")
        if self.testsets and not self.models:
            raise ValueError(
                "there is no model to score. List one under 'static' or 'encoders', or write "
                "'testsets: []'."
            )
        others = [model.name for model in self.derived] + [e.name for e in self.encoders]
        check_distinct("encoders", (encoder.name for encoder in self.all_encoders))
        check_distinct("models", self.listed_models + others)
        check_distinct("test sets", (testset.name for testset in self.testsets))
        check_distinct("synonym lists", (synonyms.name for synonyms in self.synonyms))
        return self

    @model_validator(mode="after")
    def _no_reserved_names(self) -> Self:
        for name in (*self.exported, *self.encoder_models):
            if name.casefold() in RESERVED_NAMES:
                raise ValueError(
                    f"the name '{name}' is reserved for a model that typetoken makes itself. "
                    f"Rename yours, for example to 'my-{name}'."
                )
        return self

    @model_validator(mode="after")
    def _known_models(self) -> Self:
        known, encoders = self.models, [encoder.name for encoder in self.encoders]
        for model in self.derived:
            location = f"derived, {model.name}"
            for name in filter(None, [*model.of, model.start]):
                if name not in known and any(name in e.models for e in self.encoders):
                    raise ValueError(
                        f"{location}: '{name}' has no words to distil. Add 'vocabulary: true', "
                        "'words' or a test set."
                    )
                if name not in known:
                    raise ValueError(
                        f"{location}: no model '{name}' comes before it. {suggestion(name, known)}"
                    )
            if model.through and model.through not in encoders:
                hint = suggestion(model.through, encoders)
                raise ValueError(f"{location}: there is no encoder '{model.through}'. {hint}")
            if model.retrofit and not self.thesaurus:
                raise ValueError(f"{location}: 'retrofit' needs a 'thesaurus'. Name one.")
            known.append(model.name)
        return self
