"""Every step by the name of its rule: its function, stage, cost and version.

Each job imports this module, so it imports no library.
"""

from typing import NamedTuple


class Step(NamedTuple):
    function: str  # as "module:name", below the package
    cost: str  # its case in `Estimates.cost`
    # Raise it whenever the step would write something else. A step that is cheap, and on which
    # only cheap ones depend, has none: it runs again with each release.
    version: int | None = None
    resumes: bool = False  # a further attempt goes on where the last one stopped
    disposable: bool = False  # its outputs are large and quickly made
    adopts: str | None = None  # a function that says whether outputs of another recipe still hold
    hints: tuple[str, ...] = ()  # settings that are no reason to run it again

    @property
    def needs_torch(self) -> bool:
        return self.cost in ("extract", "senses")


# The versions of steps that share code.
TOKENISER = 2
TERMS = 3
TESTSETS = 2
TRAINER = 1
SAMPLER = 1
DISTILLER = 1
DERIVER = 1
SCORER = 2

PLANNING = ""  # the checkpoints, which come between the stages and take seconds
REPORTING = "Writing the report"

_TRAIN = Step("embeddings.static.training:train", "train", TRAINER, resumes=True)

# The steps of each stage, under what the terminal shows while they run.
STAGES = {
    PLANNING: {
        "list_words": Step("evaluation.testsets.build:list_words", "small", TESTSETS),
        "plan_extraction": Step(
            "embeddings.states.plan:plan_extraction", "sampled", 1, hints=("choice",)
        ),
        "choose_disguise": Step("evaluation.disguise.choose:choose_disguise", "count", 1),
    },
    "Fetching data and encoders": {
        "download": Step("sources.fetch:fetch", "small", 1, adopts="sources.fetch:is_fetched"),
        "fetch_encoder": Step(
            "embeddings.encoders.fetch:fetch_encoder",
            "small",
            1,
            adopts="embeddings.encoders.fetch:is_fetched",
        ),
    },
    "Reading the corpus": {
        "split": Step("corpus.reading.reader:split", "split", TOKENISER, disposable=True),
        "tokenise": Step("corpus.tokens.tokenise:tokenise", "tokenise", TOKENISER),
        "count_words": Step("corpus.counts:merge_counts", "count", 1),
        "list_stretches": Step("corpus.selections.stretches:list_stretches", "scan", 1),
        "divide_corpus": Step("extras.change.divide:divide", "count", 3),
    },
    "Sorting out word forms and names": {
        "choose_terms": Step("corpus.terms.choose:choose_terms", "every_word", TERMS),
        "apply_terms": Step("corpus.terms.apply:apply_terms", "count", TERMS),
        "examine_words": Step("corpus.reading.odd_words:examine_words", "every_word"),
        "list_terms": Step("corpus.terms.choose:write_terms", "count"),
        "classify_words": Step("corpus.terms.classes:classify_words", "every_word", TERMS),
        "list_classes": Step("corpus.terms.classes:write_classes", "count"),
    },
    "Building the test sets": {
        "build_testset": Step("evaluation.testsets.build:build_testset", "build", TESTSETS),
    },
    "Making the static models": {
        "training_text": Step(
            "embeddings.static.training:write_text", "scan", TRAINER, disposable=True
        ),
        "train": _TRAIN,
        "train_with_subwords": _TRAIN,
        "import_vectors": Step("embeddings.static.pretrained:import_vectors", "load", 1),
        "import_with_subwords": Step("embeddings.static.pretrained:import_vectors", "load", 1),
        "unseen_vectors": Step("evaluation.scoring.unseen:subword_vectors", "load"),
    },
    "Choosing sentences for the encoder": {
        "sample_contexts": Step("corpus.sampling.sample:sample_shards", "sample", SAMPLER),
        "merge_contexts": Step("corpus.sampling.sample:merge_samples", "merge", SAMPLER),
        "isolate_words": Step("corpus.sampling.rewritten:isolate_words", "count", SAMPLER),
        "disguise_contexts": Step("corpus.sampling.rewritten:disguise_contexts", "scan", SAMPLER),
        "mask_contexts": Step("corpus.sampling.rewritten:mask_contexts", "scan", SAMPLER),
        "list_vocabulary": Step("corpus.counts:list_vocabulary", "count", 1),
        "sample_variants": Step("corpus.sampling.variants:sample_variants", "every_word", SAMPLER),
    },
    "Encoding the sentences": {
        "extract": Step("embeddings.states.extract:extract", "extract", 1, resumes=True),
        "index_states": Step("embeddings.states.store:write_index", "sampled", 1),
    },
    "Distilling vectors": {
        "distil": Step("embeddings.distil.distiller:export_cell", "distil", DISTILLER),
        "score_grid": Step("evaluation.grid.score:score_grid", "grid", SCORER),
        "collect_grid": Step("evaluation.scoring.evaluate:write_grid", "small"),
    },
    "Scoring the models": {
        "index_vectors": Step("files.vectors:index_vectors", "index", 1),
        "share_items": Step("evaluation.scoring.evaluate:share_items", "share", SCORER),
        "evaluate": Step("evaluation.scoring.evaluate:evaluate", "evaluate"),
        "collect_scores": Step("evaluation.scoring.evaluate:write_scores", "small"),
        "compare_models": Step("evaluation.compare.bayes:compare_models", "compare"),
    },
    "Distilling the whole vocabulary": {
        "summarise_vocabulary": Step("extras.vocabulary.summary:summarise", "whole_models"),
    },
    "Combining models": {
        "read_thesaurus": Step("evaluation.testsets.build:read_thesaurus", "analyse", TESTSETS),
        "derive": Step("embeddings.derived.derive:derive", "whole_models", DERIVER),
        "place_words": Step("embeddings.derived.a_la_carte:place_words", "wide_counts", DERIVER),
    },
    "Testing the models in disguise": {
        "distil_alone": Step("embeddings.distil.distiller:export_cell", "distil", DISTILLER),
        "distil_disguised": Step(
            "embeddings.distil.distiller:distil_disguised", "distil", DISTILLER
        ),
        "train_disguised": Step(
            "embeddings.static.training:train_disguised", "train", TRAINER, resumes=True
        ),
        "derive_disguised": Step(
            "embeddings.derived.derive:derive_disguised", "whole_models", DERIVER
        ),
        "score_disguised": Step(
            "evaluation.disguise.score:score_disguised", "score_disguised", SCORER
        ),
        "score_disguised_grid": Step(
            "evaluation.disguise.score:score_disguised_grid", "disguised_grid", SCORER
        ),
    },
    "Choosing a model to recommend": {
        "count_widely": Step("embeddings.static.training:count_widely", "wide_counts", TRAINER),
        "place_candidate": Step(
            "embeddings.derived.a_la_carte:place_words", "wide_counts", DERIVER
        ),
        "choose_model": Step("extras.recommend.summary:recommend", "whole_models"),
    },
    "Making the models again from parts of the corpus": {
        "train_variant": Step(
            "embeddings.static.training:train_variant", "variant", TRAINER, resumes=True
        ),
        "distil_variants": Step(
            "embeddings.distil.variants:distil_variants", "every_word", DISTILLER
        ),
    },
    "Scoring the models of less text": {
        "summarise_curves": Step("extras.curves.summary:summarise", "whole_models"),
    },
    "Seeing what holds in the repeated runs": {
        "summarise_stability": Step("extras.stability.summary:summarise", "whole_models"),
    },
    "Comparing the groups": {
        "choose_words": Step("extras.change.words:choose_words", "groups", 2),
        "count_collocates": Step("extras.change.collocates:count_collocates", "groups", 2),
        "quote_groups": Step("extras.change.quotes:quote_groups", "groups", 2),
        "sample_groups": Step("extras.change.quotes:sample_groups", "scan", SAMPLER),
        "summarise_change": Step("extras.change.summary:summarise", "groups"),
    },
    "Gathering the evidence for each word": {
        "find_senses": Step("explore.questions.steps:find_senses", "senses", hints=("config",)),
        "summarise_evidence": Step("extras.evidence.summary:summarise", "whole_models"),
    },
    "Answering the saved questions": {
        "answer_question": Step(
            "explore.questions.steps:answer_saved", "question", hints=("config",)
        ),
    },
    "Making a page for each word": {
        "word_pages": Step("explore.word_pages:write_word_pages", "whole_models"),
    },
    REPORTING: {
        "analyse": Step("evaluation.analysis.analyse:analyse", "analyse"),
        "state_answer": Step("report.questions:write_answer", "small"),
        "plot": Step("report.figures:draw_figures", "analyse"),
        "manifest": Step("runner.manifest:write_manifest", "small"),
        "report": Step("report.page:write_report", "small"),
        "note_usage": Step("runner.prune:note_usage", "small"),
    },
}
STEPS = {rule: step for steps in STAGES.values() for rule, step in steps.items()}
STAGE_OF = {rule: stage for stage, steps in STAGES.items() for rule in steps}
