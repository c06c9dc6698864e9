"""The one estimate of what each of a study's jobs costs, from the rates in docs/performance.md.

A cluster is asked for it with some headroom, the progress bar counts it down, and `check` adds it
up.
"""

import math
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

from typetoken.config.algorithms import algorithm_of, epochs_of
from typetoken.config.encoders import Encoder
from typetoken.config.questions import Encoded
from typetoken.config.schema import StaticModel
from typetoken.core.progress import duration, say
from typetoken.corpus.selections.variants import Variant
from typetoken.embeddings.encoders.families import FAMILIES, Card
from typetoken.embeddings.encoders.gpus import GPU_BATCH_BYTES
from typetoken.embeddings.states.store import Store
from typetoken.extras.evidence.spec import EvidenceSpec
from typetoken.extras.recommend.candidates import WIDE_COUNTS
from typetoken.files.arrow import read_facts
from typetoken.files.records import files_below
from typetoken.files.versioned_json import read_stored
from typetoken.files.workspace import Workspace
from typetoken.plan.devices import Devices
from typetoken.plan.steps import STEPS
from typetoken.plan.study import Study

BYTES_PER_WORD = 7.5
SAMPLE_BYTES_PER_OCCURRENCE = 5  # at least; compressed
LIST_BYTES_PER_WORD = 10
ITEM_BYTES_PER_WORD = 25  # in a file of items, for each use of a word
CANDIDATE_BYTES = 650_000_000  # of a model's commonest words, among which neighbours are sought
PIECES_PER_SENTENCE = 35
PIECES_PER_WORD = 1.5
PIECES_PER_CORE_SECOND = 600  # a base-sized encoder in float32
INT8_GAIN = 2.8
PIECES_PER_GPU_SECOND = 20_000  # assumed: half of what 7 TFLOP/s allow
BASE_MEGABYTES = 440  # of a base-sized encoder's weights
JOB_SECONDS = 1  # to start one
HEADROOM = 3  # clusters are slower than the machine measured, and a timeout costs the whole job
SHARED_WORK = 0.85  # n threads work like n to this power
_COUNTS = Path(Workspace.COUNTS)


@dataclass(frozen=True)
class Cost:
    megabytes: float
    core_seconds: float  # what is likely
    threaded: bool = False
    reserve: float = 0  # further seconds to ask a cluster for, where jobs vary widely

    def seconds(self, threads: int) -> float:
        return self.core_seconds / (threads**SHARED_WORK if self.threaded else 1)

    def memory_request(self, attempt: int) -> int:
        return round(self.megabytes * (1 + 0.5 * (attempt - 1)))

    def minutes_request(self, threads: int, attempt: int) -> int:
        return round((10 + HEADROOM * (self.seconds(threads) + self.reserve) / 60) * attempt)


SMALL = Cost(1500, 2, reserve=60)
ANALYSIS = Cost(4000, 6, reserve=600)


def in_turn(parts: list[Cost]) -> Cost:
    """Of doing one after the other."""
    largest = max(parts, key=lambda part: part.megabytes)
    return replace(largest, core_seconds=sum(part.core_seconds for part in parts))


@cache
def further_attempts(rule: str, job: str, minutes: int, limit: int, resumes: bool) -> int:
    """How many more a job needs under a time limit. Warns, once, of one that may never finish."""
    if resumes:
        return math.ceil(minutes / limit) - 1
    if minutes > HEADROOM * limit:
        remedy = ", or write 'engine: fast'." if STEPS[rule].resumes else "."
        say(
            f"warning: {job} may take {duration(minutes * 60 / HEADROOM)} and cannot resume, "
            f"but max_runtime is {duration(limit * 60)}. Give it a longer limit{remedy}"
        )
    return 0


def types_in(words: float) -> float:
    """Heaps' law, fitted to German Wikipedia."""
    return float(min(words, 8 * words**0.7))


def vocabulary(words: float, min_count: int) -> float:
    return types_in(words) / min_count


def counting(text_bytes: float) -> Cost:
    words = text_bytes / BYTES_PER_WORD
    return Cost(500 + types_in(words) / 4000, JOB_SECONDS + words / 5_000_000)


def scanning(text_bytes: float, occurrences: float = 0) -> Cost:
    """`occurrences` are those of a sample that the job holds."""
    seconds = JOB_SECONDS + text_bytes / 30_000_000 + occurrences / 500_000
    return Cost(1500 + occurrences / 5000, seconds)


def resumes(model: StaticModel) -> bool:
    return model.engine == "fast"


def training(model: StaticModel, text_bytes: float) -> Cost:
    words = text_bytes / BYTES_PER_WORD
    known = vocabulary(words, model.min_count)
    algorithm = algorithm_of(model.algorithm)
    if not algorithm.iterative:
        pairs = words * model.window
        seconds = JOB_SECONDS + words / 1e6 + min(pairs, 1e9) * model.dim / 2e8
        return Cost(1000 + min(pairs / 25_000, 60_000), seconds)
    if resumes(model):
        ngrams = min(model.buckets, 40 * known**0.83) * algorithm.subwords
        rows, rate = 2 * known + ngrams, algorithm.fast_seconds_per_word
    else:
        rows, rate = 3 * known + model.buckets * algorithm.subwords, algorithm.seconds_per_word
    # Finding a word's rows costs as much as 100 of their numbers.
    per_word = rate * (100 + model.dim) / 400 * (model.window + 1) / 6
    megabytes = 700 + counting(text_bytes).megabytes + (4 * model.dim * rows + 400 * known) / 1e6
    seconds = JOB_SECONDS + model.dim * rows / 1e8 + per_word * words * epochs_of(model, words)
    return Cost(megabytes, seconds, threaded=True)


def extraction(
    sentences: float,
    pieces: float = PIECES_PER_SENTENCE,
    card: Card | None = None,
    on_gpu: bool = False,
    stored: float = 0,
    in_int8: bool = False,
) -> Cost:
    """Without a card, of a base-sized encoder. `stored` are the occurrences in its store."""
    size, weights = 1.0, float(BASE_MEGABYTES)
    if card:
        family = FAMILIES[card.reader]
        size = max(card.depth / 12 * (card.width / 768) ** 2, family.least_work)
        folder = Path(card.folder)
        files = {file for pattern in family.files_in(folder) for file in folder.glob(pattern)}
        weights = max(sum(file.stat().st_size for file in files) / 1e6, size * BASE_MEGABYTES)
    megabytes, work = 1500 + 3 * weights + stored / 5000, sentences * pieces * size
    if not on_gpu:
        rate = PIECES_PER_CORE_SECOND * (INT8_GAIN if in_int8 else 1)
        return Cost(megabytes, 10 + work / rate, threaded=True)
    # CUDA's libraries, and four batches in pinned buffers, which torch keeps in each size.
    megabytes += 3000 + 8 * GPU_BATCH_BYTES / 1e6
    return Cost(megabytes, 60 + work / PIECES_PER_GPU_SECOND + sentences / 1000)


def grid(word_uses: float, contexts: int) -> Cost:
    seconds = 5 + word_uses * (0.005 + 0.0004 * contexts + 2e-6 * contexts**2)
    return Cost(4000 + 0.01 * word_uses, seconds)


def indexing(file_bytes: float) -> Cost:
    return Cost(1000, JOB_SECONDS + file_bytes / 100_000_000)


def exporting(index_bytes: float) -> Cost:
    return Cost(1500 + index_bytes / 50_000, 2 * JOB_SECONDS + index_bytes / 30_000)


def searching(word_uses: float, table_bytes: float) -> Cost:
    """Words are looked up in indexes and counts, of which one batch is in memory at a time."""
    return Cost(1000 + word_uses / 1000, JOB_SECONDS + word_uses / 50_000 + table_bytes / 20e6)


def evaluation(word_uses: float, models: int, table_bytes: float = 0) -> Cost:
    """It holds the items' vectors of two models at most, and every model's outcomes."""
    seconds = searching(word_uses, table_bytes).core_seconds + (0.1 + 0.001 * word_uses) * models
    return Cost(1500 + word_uses * (0.02 + 0.0001 * models), JOB_SECONDS + seconds)


def holding(text_bytes: float, held_bytes: float, read_bytes: float) -> Cost:
    """A job that reads the corpus and some vector files, and holds a few copies of some of them."""
    scan = scanning(text_bytes).core_seconds
    seconds = ANALYSIS.core_seconds + scan + indexing(read_bytes).core_seconds
    reserve = ANALYSIS.reserve + 9 * scan + held_bytes / 600_000
    return Cost(2000 + 6 * held_bytes / 1e6, seconds, reserve=reserve)


def comparison(models: int, engine: str) -> Cost:
    pairs = models * (models - 1) / 2
    return Cost(3000 + pairs, 3 * JOB_SECONDS + pairs * (120 if engine == "stan" else 0.4))


class Job(NamedTuple):
    """With Snakemake's named lists. An input that is not made yet counts as empty."""

    rule: str
    wildcards: Any
    input: Any
    threads: int = 1


class Estimates:
    def __init__(self, study: Study, devices: Devices, counted: bool = False) -> None:
        """Until the corpus is `counted`, its size is guessed from its files."""
        self._study, self._devices = study, devices
        self.text_bytes: float = study.corpus.text_bytes
        if counted:
            self.text_bytes = read_facts(_COUNTS, "counts")["words"] * BYTES_PER_WORD

    def cost(self, job: Job) -> Cost:
        study, config = self._study, self._study.config
        wildcards, input = job.wildcards, job.input
        match STEPS[job.rule].cost:
            case "small":
                return SMALL
            case "analyse":
                return ANALYSIS
            case "split":
                return scanning(study.corpus.files[wildcards.file].text_bytes)
            case "tokenise":
                words = study.corpus.shards[wildcards.shard].text_bytes / BYTES_PER_WORD
                return Cost(700 + types_in(words) / 5000, 5 + words / 500_000)
            case "count":
                return counting(self.text_bytes)
            case "scan":
                return scanning(self.text_bytes)
            case "every_word":
                return self._every_word()
            case "build":
                recipe = study.testsets.planned[wildcards.testset].recipe
                counted = counting(self.text_bytes if recipe.min_count else 0)
                seconds = {"wiktionary": 900, "duden": 300, "germanet": 120}.get(recipe.builder, 2)
                return Cost(1000 + counted.megabytes, seconds, reserve=30)
            case "train":
                return self.training(wildcards.model)
            case "wide_counts":
                return training(WIDE_COUNTS, self.text_bytes)
            case "variant":
                shares = self.shares(study.variants[wildcards.variant]) or [1]
                return in_turn([self.training(wildcards.model, share) for share in shares])
            case "load":
                size = max(map(_size, input))
                return Cost(1500 + size / 500_000, JOB_SECONDS + size / 10_000_000, reserve=30)
            case "sample":
                shards = study.corpus.bundles[wildcards.bundle]
                text_bytes = sum(study.corpus.shards[shard].text_bytes for shard in shards)
                words = _size(input.words) / LIST_BYTES_PER_WORD
                return scanning(text_bytes, words * self._encoder(job).contexts)
            case "merge":
                sizes = [_size(bundle) / SAMPLE_BYTES_PER_OCCURRENCE for bundle in input.bundles]
                held = scanning(0, min(sum(sizes), 4 * max(sizes)))  # later ones add ever fewer
                return Cost(held.megabytes, scanning(0, sum(sizes)).core_seconds)
            case "sampled":
                return scanning(self.text_bytes, _occurrences(wildcards))
            case "extract":
                if not (path := Path(Workspace.PLAN.format(**wildcards))).exists():
                    return extraction(0)
                plan = read_stored(path)
                sizes = [plan["requests"].get(wildcards.request, 0), _occurrences(wildcards)]
                return self.encoding(self._encoder(job), Store(**plan["store"]), *sizes)
            case "distil":
                return exporting(sum(_size(path) for path in input if path != Workspace.COUNTS))
            case "grid":
                return grid(_word_uses(input.shared), study.encoders[wildcards.encoder].contexts)
            case "index":
                return indexing(_size(input.vectors))
            case "share":
                return searching(_word_uses(input.items_file), sum(_sizes(input, "indexes")))
            case "evaluate":
                tables = sum(_sizes(input, "indexes", "counts"))
                return evaluation(_word_uses(input.items_file), len(config.models), tables)
            case "compare":
                return comparison(len(config.models), config.comparison.engine)
            case "score_disguised":
                read = sum(_sizes(input, "indexes")) + sum(_sizes(input, "disguised", "alone")) / 5
                models = 5 * len(config.exported) + 2 * len(config.encoders)  # these at a mask
                scoring = evaluation(2 * _word_uses(input.disguise), models, read)
                return in_turn([scoring, *map(exporting, _sizes(input, "masked"))])
            case "disguised_grid":
                contexts = study.encoders[wildcards.encoder].contexts
                return grid(4 * _word_uses(input.disguise), contexts)
            case "whole_models":
                return self._whole_models(input)
            case "groups":
                return self._groups(input)
            case "senses":
                evidence = cast(EvidenceSpec, study.extras["evidence"])
                return in_turn([self._asking, extraction(100 * len(evidence.options.senses))])
            case "question":
                asked = study.questions.each[wildcards.question]
                words = len(getattr(asked, "words", "a")) + 5  # and the usual ones
                usages = 5 * words * asked.count if isinstance(asked, Encoded) else 0
                return in_turn([self._asking, *[extraction(usages)] * bool(usages)])
            case unknown:
                raise KeyError(unknown)

    @property
    def _asking(self) -> Cost:
        """With the index, which may have to be made. It holds all shards' words at once."""
        return Cost(1500 + self.text_bytes / 400_000, 15 + self.text_bytes / 5_000_000)

    def memory(self, wildcards: Any, input: Any, attempt: int, rulename: str) -> int:
        """A rule's resource `mem_mb`."""
        return self.cost(Job(rulename, wildcards, input)).memory_request(attempt)

    def minutes(self, wildcards: Any, input: Any, threads: int, attempt: int, rulename: str) -> int:
        """A rule's resource `runtime`."""
        return self.cost(Job(rulename, wildcards, input)).minutes_request(threads, attempt)

    def resumes(self, rule: str, wildcards: Any) -> bool:
        """Of the trainers, only the fast engine does."""
        model = self._study.trained.get(wildcards.get("model"))
        return STEPS[rule].resumes and (model is None or resumes(model))

    def training(self, model: str, share: float = 1) -> Cost:
        return training(self._study.trained[model], share * self.text_bytes)

    def shares(self, variant: Variant) -> list[float]:
        """For each of a variant's trainings, the share of the corpus that costs as much."""
        if variant.kind == "share":
            share = variant.share(max(round(self.text_bytes / BYTES_PER_WORD), 1))
            longer = self._study.config.curves.max_epochs / 5  # times the usual epochs
            return [min(share * longer, 1)] if share < 1 else []
        groups = self._study.change.group_shares(variant.comparison) if variant.comparison else [1]
        return [share / 2 if variant.kind == "half" else share for share in groups]

    def encoding(self, encoder: Encoder, store: Store, sentences: float, stored: float = 0) -> Cost:
        """`stored` are the occurrences that the store will hold."""
        pieces: float = PIECES_PER_SENTENCE
        if _COUNTS.exists():
            facts = read_facts(_COUNTS, "counts")
            # Long sentences hold more occurrences, so a sample favours them.
            pieces = PIECES_PER_WORD * 1.4 * facts["words"] / facts["sentences"] + 2
        if store.reach:
            pieces = min(pieces, 2 + PIECES_PER_WORD * 1.5 * store.reach)
        card = Card.read(Path(Workspace.CARD.format(encoder=encoder.name)))
        if store.precision == "int8":
            return extraction(sentences, pieces, card, False, stored, self._devices.vnni)
        return extraction(sentences, pieces, card, self._devices.on_gpu(encoder), stored)

    def _encoder(self, job: Job) -> Encoder:
        return self._study.passes[job.wildcards.encoder_pass].encoder

    def _every_word(self) -> Cost:
        """A job that holds all distinct words as Python's strings, and does something with each."""
        types = types_in(self.text_bytes / BYTES_PER_WORD)
        base = holding(self.text_bytes, 0, 0)
        return Cost(2000 + types / 2000, base.core_seconds, reserve=base.reserve + types / 1000)

    def _whole_models(self, input: Any) -> Cost:
        """`sources` are held whole; of other models only the commonest words, one at a time."""
        whole, partly = _sizes(input, "sources"), _sizes(input, "vectors", "trained")
        if not whole + partly:  # it works on the corpus's own words
            return self._every_word()
        held = sum(whole) + min(max(partly, default=0), CANDIDATE_BYTES)
        held += 20 * sum(_sizes(input, "encoded", "samples", "further"))
        return holding(self.text_bytes, held, sum(whole + partly))

    def _groups(self, input: Any) -> Cost:
        """It holds the groups' counts, or every model's true groups and one shuffle's."""
        trained = sum(_sizes(input, "compared"))
        runs = 1 + min(each.trained_shuffles for each in self._study.config.change.each.values())
        held = trained / runs + 100 * sum(_sizes(input, "encoded"))
        cost = holding(self.text_bytes, held, 10 * trained)
        return replace(cost, megabytes=cost.megabytes + self._every_word().megabytes)


def _size(path: str) -> int:
    return sum(file.stat().st_size for file in files_below(Path(path)) if file.exists())


def _sizes(input: Any, *names: str) -> list[int]:
    """Of each file or folder that a job has under one of these names."""
    sizes: list[int] = []
    for key, files in input.items():
        if str(key).split("/")[0] in names:
            sizes += map(_size, [files] if isinstance(files, str) else files)
    return sizes


def _occurrences(wildcards: Any) -> float:
    return _size(Workspace.SAMPLE.format(**wildcards)) / SAMPLE_BYTES_PER_OCCURRENCE


def _word_uses(items: str) -> float:
    return _size(items) / ITEM_BYTES_PER_WORD
