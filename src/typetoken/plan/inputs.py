"""Which files the rules read, wherever that depends on the study or on a checkpoint."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from typetoken.config.encoders import Encoder
from typetoken.config.questions import Neighbours
from typetoken.corpus.selections.variants import Variant, true_and_shuffled
from typetoken.files.versioned_json import read_key, read_stored
from typetoken.files.workspace import Workspace as W
from typetoken.plan.passes import Kind, Pass
from typetoken.plan.study import Study

Files = dict[str, Any]  # paths by name, nested as a step's argument is


def each(pattern: str, **wildcards: Iterable[Any]) -> Files:
    """A path for each value of a wildcard, by that value. Several wildcards nest."""
    (name, values), *inner = wildcards.items()
    filled = {value: pattern.replace(f"{{{name}}}", str(value)) for value in values}
    if not inner:
        return filled
    return {value: each(path, **dict(inner)) for value, path in filled.items()}


class Inputs:
    """A method that needs a checkpoint makes Snakemake run that first, and call it again."""

    def __init__(self, study: Study, checkpoints: Any) -> None:
        self._study, self._checkpoints, config = study, checkpoints, study.config
        self.terms = {"table": W.TERMS} if config.text_settings.has_terms else {}
        self.classes = W.CLASSES if study.terms.leaves_out else None
        self.contest = {"findings": W.FINDINGS, "scored": W.TABLES} if config.testsets else {}
        self.shards = self.form_shards = self._shards(W.SENTENCES, W.TYPES)
        if self.terms:
            self.shards = self._shards(W.TERM_SENTENCES, W.TERM_TYPES)
        self.sentences = [shard["sentences"] for shard in self.shards.values()]
        self.vectors = each(W.VECTORS, model=config.exported)
        self.vector_files = each(W.VECTORS, model=config.vector_files)
        self.groups = each(W.GROUPS, comparison=study.change.comparisons if study.change.on else [])
        self.offsets = each(W.OFFSETS, model=config.exported)
        # With the whole vocabulary, neighbours come from the words that all these files have.
        self.neighbour_sources = list(self.vectors.values()) if config.vocabulary.run else []
        self.synonym_lists = {
            study.testsets.planned[name].info.name: W.EVALUATION.format(testset=name)
            for name in study.testsets.synonyms
        }

    def _shards(self, sentences: str, types: str) -> Files:
        return {
            shard: {"sentences": sentences.format(shard=shard), "types": types.format(shard=shard)}
            for shard in self._study.corpus.shards
        }

    def bundle(self, name: str) -> Files:
        return {shard: self.shards[shard] for shard in self._study.corpus.bundles[name]}

    def by_source(self, pattern: str) -> Files:
        """A file of each shard, by the number of its entry in the corpus."""
        sources = enumerate(self._study.corpus.sources, 1)
        return {str(n): each(pattern, shard=entry.shards) for n, entry in sources if entry.shards}

    def raw_text(self, name: str) -> str | list[str]:
        shard = self._study.corpus.shards[name]
        if shard.portion is None:
            return self._study.corpus.file_of(name).paths
        return W.PORTIONS.format(file=shard.file)

    @property
    def sections(self) -> Files:
        """The report's, and each one's folder: those of the extras and of the saved questions."""
        extras = [extra.name for extra in self._study.extras_on]
        files = {"sections": each(W.SECTION, extra=extras), "folders": each(W.EXTRA, extra=extras)}
        for name in reversed(self._study.questions.each):  # the report turns them round
            files["sections"][f"question+{name}"] = W.REPLY_SECTION.format(question=name)
            files["folders"][f"question+{name}"] = W.REPLY.format(question=name)
        return files

    def asked_of(self, encoder: Encoder | None = None) -> list[str]:
        """What any question reads: the corpus, and perhaps an encoder."""
        shards = (*self.form_shards.values(), *self.shards.values())
        files = [path for shard in shards for path in shard.values()]
        if encoder:
            files += [W.CARD.format(encoder=encoder.name), *self.weights(encoder.name)]
        return list(dict.fromkeys([*files, *self.terms.values(), W.CLASSES, W.COUNTS]))

    def of_question(self, name: str) -> list[str]:
        study, saved = self._study, self._study.questions
        files = [*self.asked_of(saved.encoders.get(name)), *saved.labels.get(name, ())]
        if (question := saved.each[name]).needs_vectors:
            files += [*self.vector_files.values(), *self.offsets.values()]
        if isinstance(question, Neighbours):
            files += [W.TABLES] if self.contest else []
            files += [W.NEIGHBOUR_SHARES] if study.config.stability.run else []
            files += [W.EXTRA.format(extra="change")] if study.change.on else []
        return files

    # Static models

    def training_text(self, model: str) -> Files | str:
        reads_shards = self._study.trained[model].engine == "fast"
        return self.shards if reads_shards else W.TRAINING_TEXT

    def start(self, model: str) -> str | None:
        return next((self.vectors[start] for start in self._study.starts(model)), None)

    # Encoders' passes

    def weights(self, encoder: str) -> list[str]:
        """The files of a local encoder."""
        return list(self._study.encoder_sources[encoder].files)

    def checked_cards(self, wildcards: Any) -> list[str]:
        """Each encoder's cells are checked as soon as it is fetched, before any long job."""
        for name, encoder_pass in self._first_passes().items():
            self._checkpoints.fetch_encoder.get(encoder=name)
            encoder_pass.check_cells()
        return list(each(W.CARD, encoder=self._study.encoders).values())

    def _first_passes(self) -> dict[str, Pass]:
        """By encoder: its pass over the test words, or else another."""
        first: dict[str, Pass] = {}
        for encoder_pass in self._study.passes.values():
            first.setdefault(encoder_pass.encoder.name, encoder_pass)
        return first

    def summaries(self) -> Files:
        return {name: self._of_pass(one, W.SUMMARY) for name, one in self._first_passes().items()}

    def word_list(self) -> str:
        return W.WORDS.format(word_list=_key_of(self._checkpoints.list_words))

    def _key(self, encoder_pass: Pass) -> str:
        if encoder_pass.keyed_by == "disguise":
            return _key_of(self._checkpoints.choose_disguise)
        return _key_of(self._checkpoints.list_words) if encoder_pass.keyed_by else "0"

    def _plan(self, encoder_pass: Pass, key: str) -> Path:
        job = self._checkpoints.plan_extraction.get(encoder_pass=encoder_pass.name, key=key)
        return Path(job.output.plan)

    def _of_pass(self, encoder_pass: Pass, pattern: str) -> str:
        key = self._key(encoder_pass)
        # Snakemake resolves a finished checkpoint behind another only if it is asked for here.
        self._plan(encoder_pass, key)
        return encoder_pass.path(pattern, key)

    def _files_of(self, encoder_pass: Pass, **patterns: str) -> Files:
        return {name: self._of_pass(encoder_pass, pattern) for name, pattern in patterns.items()}

    def of_passes(self, kind: Kind, pattern: str) -> Files:
        """By encoder."""
        passes = self._study.passes.of_kind(kind)
        return {encoder: self._of_pass(passes[encoder], pattern) for encoder in passes}

    def sample(self, encoder: str) -> str:
        """That of the test words."""
        main = self._study.passes[encoder]
        return main.path(W.SAMPLE, self._key(main))

    def index(self, encoder: str, kind: Kind = "main") -> str | None:
        """None if the study makes no such pass."""
        encoder_pass = self._study.passes.of_kind(kind).get(encoder)
        return self._of_pass(encoder_pass, W.INDEX) if encoder_pass else None

    def encoded(self, encoder: str, kind: Kind = "main") -> Files:
        """What a step takes as `PassFiles`."""
        return self._encoded(self._study.passes.of_kind(kind)[encoder])

    def _encoded(self, encoder_pass: Pass) -> Files:
        patterns = {"index": W.INDEX, "sample": W.SAMPLE}
        if encoder_pass.kind in ("stability", "change", "evidence"):
            patterns["members"] = W.MEMBERS
        return self._files_of(encoder_pass, **patterns)

    def sentences_read(self, encoder_pass: Pass, key: str) -> list[str]:
        own = [encoder_pass.path(W.REWRITTEN, key)] if encoder_pass.has_own_sentences else []
        return (self.sentences if encoder_pass.reads_corpus else []) + own

    def receipts(self, encoder_pass: Pass, key: str) -> list[str]:
        requests = read_stored(self._plan(encoder_pass, key))["requests"]
        return [encoder_pass.path(W.RECEIPT, key, request=request) for request in requests]

    def samples_in_use(self) -> Files:
        return {
            name: self._files_of(encoder_pass, sample=W.SAMPLE, summary=W.SUMMARY)
            for name, encoder_pass in self._study.passes.items()
        }

    # The disguise

    def of_disguise(self, pattern: str, **wildcards: str) -> str | None:
        """A file of the current disguise, if the study has one."""
        if not self._study.disguise.on:
            return None
        return pattern.format(disguise=_key_of(self._checkpoints.choose_disguise), **wildcards)

    def disguised(self, models: Iterable[str], disguise: str) -> Files:
        """A model that is blind to spelling is not made again, and has its plain vectors here."""
        remade = each(W.DISGUISED, disguise=[disguise], model=self._study.disguise.remade)[disguise]
        return {model: remade.get(model, self.vectors[model]) for model in models}

    def disguised_grids(self) -> Files:
        encoders = self._study.outline.grids if self._study.disguise.on else []
        return {name: self.of_disguise(W.DISGUISED_GRID, encoder=name) for name in encoders}

    def faithful_candidates(self) -> Files | None:
        if not self._study.config.recommends_faithful:
            return None
        return {
            "disguise": self.of_disguise(W.DISGUISE),
            "models": self.disguised(self.vectors, _key_of(self._checkpoints.choose_disguise)),
            "wide": W.WIDE_COUNTS,
            "placed": each(W.PLACED, encoder=self._study.passes.of_kind("lexicon")),
        }

    # Variants of the corpus

    def corpus(self, variants: Iterable[Variant] = ()) -> Files:
        """What a step takes as a `Corpus`, to make these variants from."""
        comparisons = dict.fromkeys(filter(None, (variant.comparison for variant in variants)))
        return {
            "files": self.shards,
            "stretch_file": W.STRETCHES,
            "count_file": W.COUNTS,
            "group_files": each(W.GROUPS, comparison=comparisons),
        }

    def trained(self, *extras: str) -> Files:
        """By model and variant, the folders that are trained for those of the extras that run."""
        folders: Files = {}
        for extra in (extra for extra in self._study.extras_on if extra.name in extras):
            for model in extra.trained:
                variants = extra.variants.get(model, [])
                folders[model] = folders.get(model, {}) | _variant_folders(model, variants)
        return folders

    def lists_to_sample(self, name: str, key: str) -> list[str]:
        if self._study.sampling(name).words is not None:
            return []
        patterns = [W.WORDS, W.FURTHER_WORDS] if self._study.config.vocabulary.run else [W.WORDS]
        return [pattern.format(word_list=key) for pattern in patterns]

    def drawn_from(self, model: str, kind: Kind) -> Files:
        """A distilled model's pass of that kind by its encoder, if the study makes one."""
        encoder = str(self._study.distilled[model].encoder)
        made = encoder in self._study.passes.of_kind(kind)
        return {encoder: self.encoded(encoder, kind)} if made else {}

    # Comparisons of groups

    @property
    def divided_corpus(self) -> Files:
        """A `Corpus` with the groups of every comparison."""
        return self.corpus() | {"group_files": self.groups}

    def compared(self, name: str) -> Files:
        change = self._study.change
        variants = true_and_shuffled(name, change.comparisons[name].options.trained_shuffles)
        return {
            "words": W.COMPARED.format(comparison=name),
            "quotes": W.QUOTES.format(comparison=name),
            "collocates": W.COLLOCATES.format(comparison=name),
            "trained": {m: _variant_folders(m, variants) for m in change.trained_in(name)},
        }

    def encoded_for(self, comparison: str) -> Files:
        """By encoder."""
        passes = (one for one in self._study.passes.values() if comparison in one.comparisons)
        return {one.encoder.name: self._encoded(one) for one in passes}


def _variant_folders(model: str, variants: Iterable[Variant]) -> Files:
    return {v.name: W.VARIANT.format(model=model, variant=v.name) for v in variants}


def _key_of(checkpoint: Any) -> str:
    return read_key(Path(checkpoint.get().output.key))
