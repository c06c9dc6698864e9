"""The one estimate of what each of a study's jobs costs.

A cluster is asked for it with some headroom, the progress bar counts it down, and `check` adds it
up. Each step names the method that gives its cost.
"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from typetoken.config.schema import Encoder
from typetoken.corpus.selections.variants import Variant
from typetoken.embeddings.encoders.card import Card
from typetoken.extras.evidence.spec import EvidenceSpec
from typetoken.extras.recommend.recipes import WIDE_COUNTS
from typetoken.files.arrow import read_facts
from typetoken.files.records import files_below
from typetoken.files.versioned_json import read_stored
from typetoken.files.workspace import Workspace
from typetoken.plan import costs
from typetoken.plan.costs import Cost
from typetoken.plan.devices import Devices
from typetoken.plan.steps import STEPS
from typetoken.plan.study import Study

SAMPLE_BYTES_PER_OCCURRENCE = 5  # at least; compressed
LIST_BYTES_PER_WORD = 10
CANDIDATE_BYTES = 650_000_000  # of a model's commonest words, among which neighbours are sought
_COUNTS = Path(Workspace.COUNTS)


class Job(NamedTuple):
    """With Snakemake's named lists. An input that is not made yet counts as empty."""

    rule: str
    wildcards: Any
    input: Any
    threads: int = 1


class Estimates:
    def __init__(self, study: Study, devices: Devices, counted: bool = False) -> None:
        """Until the corpus is `counted`, its size is guessed from its files."""
        self._study, self._corpus, self._devices = study, study.corpus, devices
        self.text_bytes: float = study.corpus.text_bytes
        if counted:
            self.text_bytes = read_facts(_COUNTS, "counts")["words"] * costs.BYTES_PER_WORD

    def cost(self, job: Job) -> Cost:
        return getattr(self, STEPS[job.rule].cost)(job)

    def memory(self, wildcards: Any, input: Any, attempt: int, rulename: str) -> int:
        """A rule's resource `mem_mb`."""
        return self.cost(Job(rulename, wildcards, input)).memory_request(attempt)

    def minutes(self, wildcards: Any, input: Any, threads: int, attempt: int, rulename: str) -> int:
        """A rule's resource `runtime`."""
        return self.cost(Job(rulename, wildcards, input)).minutes_request(threads, attempt)

    def resumes(self, rule: str, wildcards: Any) -> bool:
        """Of the trainers, only the fast engine does."""
        model = self._study.trained.get(wildcards.get("model"))
        return STEPS[rule].resumes and (model is None or costs.resumes(model))

    def training(self, model: str, share: float = 1) -> Cost:
        return costs.training(self._study.trained[model], share * self.text_bytes)

    def shares(self, variant: Variant) -> list[float]:
        """For each of a variant's trainings, the share of the corpus that costs as much."""
        if variant.kind == "share":
            share = variant.share(max(round(self.text_bytes / costs.BYTES_PER_WORD), 1))
            longer = self._study.config.curves.max_epochs / 5  # times the usual epochs
            return [min(share * longer, 1)] if share < 1 else []
        groups = self._study.change.group_shares(variant.comparison) if variant.comparison else [1]
        return [share / 2 if variant.kind == "half" else share for share in groups]

    def encoding(self, encoder: Encoder, sentences: float, stored: float = 0) -> Cost:
        """`stored` are the occurrences that the encoder's store will hold."""
        pieces: float = costs.PIECES_PER_SENTENCE
        if _COUNTS.exists():
            facts = read_facts(_COUNTS, "counts")
            pieces = costs.pieces_per_sentence(facts["words"], facts["sentences"])
        path = Path(Workspace.CARD.format(encoder=encoder.name))
        card = Card.read(path) if path.exists() else None
        return costs.extraction(sentences, pieces, card, self._devices.on_gpu(encoder), stored)

    def _encoder(self, job: Job) -> Encoder:
        return self._study.passes[job.wildcards.encoder_pass].encoder

    # The steps' costs

    def small(self, job: Job) -> Cost:
        return costs.SMALL

    def analyse(self, job: Job) -> Cost:
        return costs.ANALYSIS

    def count(self, job: Job) -> Cost:
        return costs.counting(self.text_bytes)

    def scan(self, job: Job) -> Cost:
        return costs.scanning(self.text_bytes)

    def every_word(self, job: Job) -> Cost:
        return costs.every_word(self.text_bytes)

    def wide_counts(self, job: Job) -> Cost:
        return costs.training(WIDE_COUNTS, self.text_bytes)

    def compare(self, job: Job) -> Cost:
        config = self._study.config
        return costs.comparison(len(config.models), config.comparison.engine)

    def plant(self, job: Job) -> Cost:
        comparisons = self._study.config.change.each.values()
        return costs.extraction(5 * max(comparison.usual_contexts for comparison in comparisons))

    def senses(self, job: Job) -> Cost:
        evidence = self._study.extras["evidence"]
        assert isinstance(evidence, EvidenceSpec)
        return costs.extraction(100 * len(evidence.options.senses))

    def split(self, job: Job) -> Cost:
        return costs.scanning(self._corpus.files[job.wildcards.file].text_bytes)

    def tokenise(self, job: Job) -> Cost:
        return costs.tokenising(self._corpus.shards[job.wildcards.shard].text_bytes)

    def train(self, job: Job) -> Cost:
        return self.training(job.wildcards.model)

    def variant(self, job: Job) -> Cost:
        shares = self.shares(self._study.variants[job.wildcards.variant]) or [1]
        parts = [self.training(job.wildcards.model, share) for share in shares]
        largest = max(parts, key=lambda part: part.megabytes)
        return replace(largest, core_seconds=sum(part.core_seconds for part in parts))

    def load(self, job: Job) -> Cost:
        return costs.loading(max(map(_size, job.input)))

    def build(self, job: Job) -> Cost:
        recipe = self._study.testsets.planned[job.wildcards.testset].recipe
        return costs.building(recipe.builder, self.text_bytes if recipe.min_count else 0)

    def sample(self, job: Job) -> Cost:
        shards = self._corpus.bundles[job.wildcards.bundle]
        text_bytes = sum(self._corpus.shards[shard].text_bytes for shard in shards)
        words = _size(job.input.words) / LIST_BYTES_PER_WORD
        return costs.scanning(text_bytes, words * self._encoder(job).contexts)

    def merge(self, job: Job) -> Cost:
        sizes = [_size(bundle) / SAMPLE_BYTES_PER_OCCURRENCE for bundle in job.input.bundles]
        held = costs.scanning(0, min(sum(sizes), 4 * max(sizes)))  # later ones add ever fewer
        return Cost(held.megabytes, costs.scanning(0, sum(sizes)).core_seconds)

    def sampled(self, job: Job) -> Cost:
        return costs.scanning(self.text_bytes, _occurrences(job.wildcards))

    def extract(self, job: Job) -> Cost:
        plan = Path(Workspace.PLAN.format(**job.wildcards))
        requests = read_stored(plan)["requests"] if plan.exists() else {}
        sentences = requests.get(job.wildcards.request, 0)
        return self.encoding(self._encoder(job), sentences, _occurrences(job.wildcards))

    def distil(self, job: Job) -> Cost:
        return costs.exporting(sum(_size(path) for path in job.input if path != Workspace.COUNTS))

    def grid(self, job: Job) -> Cost:
        contexts = self._study.encoders[job.wildcards.encoder].contexts
        return costs.grid(_word_uses(Workspace.SHARED.format(**job.wildcards)), contexts)

    def index(self, job: Job) -> Cost:
        return costs.indexing(_size(job.input.vectors))

    def share(self, job: Job) -> Cost:
        return costs.searching(_word_uses(job.input.items_file), sum(_sizes(job.input, "indexes")))

    def evaluate(self, job: Job) -> Cost:
        tables = sum(_sizes(job.input, "indexes", "counts"))
        return costs.evaluation(
            _word_uses(job.input.items_file), len(self._study.config.models), tables
        )

    def score_disguised(self, job: Job) -> Cost:
        uses = 2 * _word_uses(job.input.disguise)
        read = sum(_sizes(job.input, "indexes")) + sum(_sizes(job.input, "disguised", "alone")) / 5
        return costs.evaluation(uses, 5 * len(self._study.config.exported), read)

    def disguised_grid(self, job: Job) -> Cost:
        return costs.grid(
            4 * _word_uses(job.input.disguise), self._study.encoders[job.wildcards.encoder].contexts
        )

    def whole_models(self, job: Job) -> Cost:
        """`sources` are held whole; of other models only the commonest words, one at a time."""
        whole, partly = _sizes(job.input, "sources"), _sizes(job.input, "vectors", "trained")
        if not whole + partly:  # it works on the corpus's own words
            return self.every_word(job)
        held = sum(whole) + min(max(partly, default=0), CANDIDATE_BYTES)
        held += 20 * sum(_sizes(job.input, "encoded", "samples", "further"))
        return costs.holding(self.text_bytes, held, sum(whole + partly))

    def groups(self, job: Job) -> Cost:
        """It holds the groups' counts, or every model's true groups and one shuffle's."""
        trained, comparisons = (
            _sizes(job.input, "compared"),
            self._study.config.change.each.values(),
        )
        runs = 1 + min(comparison.shuffles for comparison in comparisons)
        held = sum(trained) / runs + 100 * sum(_sizes(job.input, "encoded"))
        cost = costs.holding(self.text_bytes, held, 10 * sum(trained))
        return replace(cost, megabytes=cost.megabytes + self.every_word(job).megabytes)


def _size(path: str) -> int:
    return sum(file.stat().st_size for file in files_below(Path(path)) if file.exists())


def _sizes(input: Any, *names: str) -> list[int]:
    """Of each file or folder that a job has under one of these names."""
    chosen: Iterable[Any] = (
        files for key, files in input.items() if str(key).split("/")[0] in names
    )
    return [
        _size(path) for files in chosen for path in ([files] if isinstance(files, str) else files)
    ]


def _occurrences(wildcards: Any) -> float:
    return _size(Workspace.SAMPLE.format(**wildcards)) / SAMPLE_BYTES_PER_OCCURRENCE


def _word_uses(items: str) -> float:
    """About how many words a file of items names."""
    return _size(items) / 25
