"""Every step by the name of its rule: its function, stage, cost and version.

Each job imports this module, so it imports no library.
"""

from enum import StrEnum
from typing import NamedTuple


class Stage(StrEnum):
    """What the terminal shows while a step runs."""

    PLANNING = ""  # the checkpoints, which come between the stages and take seconds
    FETCH = "Fetching data and encoders"
    CORPUS = "Reading the corpus"
    TERMS = "Sorting out word forms and names"
    TESTSETS = "Building the test sets"
    STATIC = "Making the static models"
    CONTEXTS = "Choosing sentences for the encoder"
    STATES = "Encoding the sentences"
    GRID = "Distilling vectors"
    SCORES = "Scoring the models"
    VOCABULARY = "Distilling the whole vocabulary"
    DERIVED = "Combining models"
    DISGUISE = "Testing the models in disguise"
    RECOMMEND = "Choosing a model to recommend"
    VARIANTS = "Making the models again from parts of the corpus"
    CURVES = "Scoring the models of less text"
    STABILITY = "Seeing what holds in the repeated runs"
    CHANGE = "Comparing the groups"
    EVIDENCE = "Gathering the evidence for each word"
    WORD_PAGES = "Making a page for each word"
    REPORT = "Writing the report"


class Step(NamedTuple):
    function: str  # as "module:name", below the package
    stage: Stage
    cost: str  # the method of `Estimates` that gives it
    # Raise it whenever the step would write something else. A step that is cheap, and on which
    # only cheap ones depend, has none: it runs again with each release.
    version: int | None = None
    resumes: bool = False  # a further attempt goes on where the last one stopped
    disposable: bool = False  # its outputs are large and quickly made
    adopts: str | None = None  # a function that says whether outputs of another recipe still hold


# The versions of steps that share code.
TOKENISER = 1
TERMS = 1
TESTSETS = 1
TRAINER = 1
SAMPLER = 1
DISTILLER = 1
DERIVER = 1
SCORER = 1

_TRAIN = Step("embeddings.static.train:train", Stage.STATIC, "train", TRAINER, resumes=True)
_IMPORT = Step("embeddings.static.pretrained:import_vectors", Stage.STATIC, "load", 1)
_DISTIL = Step("embeddings.distil.export:export_cell", Stage.GRID, "distil", DISTILLER)
_PLACE = Step("embeddings.derived.a_la_carte:place_words", Stage.DERIVED, "wide_counts", DERIVER)

STEPS = {
    "download": Step(
        "sources.fetch:fetch", Stage.FETCH, "small", 1, adopts="sources.fetch:is_fetched"
    ),
    "fetch_encoder": Step(
        "embeddings.encoders.fetch:fetch_encoder",
        Stage.FETCH,
        "small",
        1,
        adopts="embeddings.encoders.fetch:is_fetched",
    ),
    "split": Step("corpus.reading.reader:split", Stage.CORPUS, "split", TOKENISER, disposable=True),
    "tokenise": Step("corpus.tokens.tokenise:tokenise", Stage.CORPUS, "tokenise", TOKENISER),
    "count_words": Step("corpus.counts:merge_counts", Stage.CORPUS, "count", 1),
    "list_stretches": Step("corpus.selections.stretches:list_stretches", Stage.CORPUS, "scan", 1),
    "choose_terms": Step("corpus.terms.choose:choose_terms", Stage.TERMS, "every_word", TERMS),
    "apply_terms": Step("corpus.terms.apply:apply_terms", Stage.TERMS, "count", TERMS),
    "list_terms": Step("corpus.terms.choose:write_terms", Stage.TERMS, "count"),
    "classify_words": Step("corpus.terms.classes:classify_words", Stage.TERMS, "every_word", TERMS),
    "build_testset": Step(
        "evaluation.testsets.build:build_testset", Stage.TESTSETS, "build", TESTSETS
    ),
    "list_words": Step("evaluation.testsets.words:list_words", Stage.PLANNING, "small", TESTSETS),
    "read_thesaurus": Step(
        "evaluation.testsets.build:read_thesaurus", Stage.DERIVED, "analyse", TESTSETS
    ),
    "training_text": Step(
        "embeddings.static.training:write_text", Stage.STATIC, "scan", TRAINER, disposable=True
    ),
    "train": _TRAIN,
    "train_with_subwords": _TRAIN,
    "import_vectors": _IMPORT,
    "import_with_subwords": _IMPORT,
    "unseen_vectors": Step("evaluation.scoring.unseen:subword_vectors", Stage.STATIC, "load"),
    "sample_contexts": Step(
        "corpus.sampling.sample:sample_shards", Stage.CONTEXTS, "sample", SAMPLER
    ),
    "merge_contexts": Step(
        "corpus.sampling.sample:merge_samples", Stage.CONTEXTS, "merge", SAMPLER
    ),
    "isolate_words": Step(
        "corpus.sampling.rewritten:isolate_words", Stage.CONTEXTS, "count", SAMPLER
    ),
    "plan_extraction": Step("embeddings.states.plan:plan_extraction", Stage.PLANNING, "sampled", 1),
    "extract": Step("embeddings.states.extract:extract", Stage.STATES, "extract", 1, resumes=True),
    "index_states": Step("embeddings.states.index:write_index", Stage.STATES, "sampled", 1),
    "distil": _DISTIL,
    "score_grid": Step("evaluation.grid.score:score_grid", Stage.GRID, "grid", SCORER),
    "collect_grid": Step("evaluation.scoring.evaluate:write_grid", Stage.GRID, "small"),
    "index_vectors": Step("files.vectors:index_vectors", Stage.SCORES, "index", 1),
    "share_items": Step("evaluation.scoring.evaluate:share_items", Stage.SCORES, "share", SCORER),
    "evaluate": Step("evaluation.scoring.evaluate:evaluate", Stage.SCORES, "evaluate"),
    "collect_scores": Step("evaluation.scoring.evaluate:write_scores", Stage.SCORES, "small"),
    "compare_models": Step("evaluation.compare.pairs:compare_models", Stage.SCORES, "compare"),
    "derive": Step("embeddings.derived.derive:derive", Stage.DERIVED, "whole_models", DERIVER),
    "place_words": _PLACE,
    "choose_disguise": Step(
        "evaluation.disguise.choose:choose_disguise", Stage.PLANNING, "count", 1
    ),
    "disguise_contexts": Step(
        "corpus.sampling.rewritten:disguise_contexts", Stage.CONTEXTS, "scan", SAMPLER
    ),
    "distil_alone": _DISTIL._replace(stage=Stage.DISGUISE),
    "distil_disguised": Step(
        "evaluation.disguise.models:distil_disguised", Stage.DISGUISE, "distil", DISTILLER
    ),
    "train_disguised": _TRAIN._replace(
        function="evaluation.disguise.training:train_disguised", stage=Stage.DISGUISE
    ),
    "derive_disguised": Step(
        "evaluation.disguise.models:derive_disguised", Stage.DISGUISE, "whole_models", DERIVER
    ),
    "score_disguised": Step(
        "evaluation.disguise.score:score_disguised", Stage.DISGUISE, "score_disguised", SCORER
    ),
    "score_disguised_grid": Step(
        "evaluation.disguise.score:score_disguised_grid",
        Stage.DISGUISE,
        "disguised_grid",
        SCORER,
    ),
    "list_vocabulary": Step("extras.vocabulary.words:list_vocabulary", Stage.CONTEXTS, "count", 1),
    "summarise_vocabulary": Step(
        "extras.vocabulary.summary:summarise", Stage.VOCABULARY, "whole_models"
    ),
    "count_widely": Step(
        "extras.recommend.counts:count_widely", Stage.RECOMMEND, "wide_counts", TRAINER
    ),
    "place_candidate": _PLACE._replace(stage=Stage.RECOMMEND),
    "choose_model": Step("extras.recommend.summary:recommend", Stage.RECOMMEND, "whole_models"),
    "train_variant": _TRAIN._replace(
        function="embeddings.static.variants:train_variant", stage=Stage.VARIANTS, cost="variant"
    ),
    "sample_variants": Step(
        "corpus.sampling.variants:sample_variants", Stage.CONTEXTS, "every_word", SAMPLER
    ),
    "distil_variants": Step(
        "embeddings.distil.variants:distil_variants", Stage.VARIANTS, "every_word", DISTILLER
    ),
    "summarise_curves": Step("extras.curves.summary:summarise", Stage.CURVES, "whole_models"),
    "summarise_stability": Step(
        "extras.stability.summary:summarise", Stage.STABILITY, "whole_models"
    ),
    "divide_corpus": Step("extras.change.divide:divide", Stage.CORPUS, "count", 1),
    "choose_words": Step("extras.change.words:choose_words", Stage.CHANGE, "groups", 1),
    "count_collocates": Step(
        "extras.change.collocates:count_collocates", Stage.CHANGE, "groups", 1
    ),
    "quote_groups": Step("extras.change.quotes:quote_groups", Stage.CHANGE, "groups", SAMPLER),
    "plant_changes": Step(
        "extras.change.encode_planted:encode_planted", Stage.CHANGE, "plant", DISTILLER
    ),
    "sample_groups": Step("extras.change.quotes:sample_groups", Stage.CHANGE, "scan", SAMPLER),
    "summarise_change": Step("extras.change.summary:summarise", Stage.CHANGE, "groups"),
    "find_senses": Step("extras.evidence.senses:find_senses", Stage.EVIDENCE, "senses"),
    "summarise_evidence": Step("extras.evidence.summary:summarise", Stage.EVIDENCE, "whole_models"),
    "word_pages": Step("explore.word_pages:write_word_pages", Stage.WORD_PAGES, "whole_models"),
    "analyse": Step("evaluation.analysis.analyse:analyse", Stage.REPORT, "analyse"),
    "state_answer": Step("report.answer:write_answer", Stage.REPORT, "small"),
    "plot": Step("report.figures:draw_figures", Stage.REPORT, "analyse"),
    "manifest": Step("runner.manifest:write_manifest", Stage.REPORT, "small"),
    "report": Step("report.page:write_report", Stage.REPORT, "small"),
    "note_usage": Step("runner.prune:note_usage", Stage.REPORT, "small"),
}
