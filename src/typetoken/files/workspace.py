"""Where everything lies in a study's folder.

A path with braces is a pattern, for Snakemake or for `str.format`.
"""

from pathlib import Path


class Workspace:
    RESULTS, WORK, RESOURCES, LOGS = "results", "work", "resources", "logs"

    DOWNLOADS = "resources/downloads"
    DOWNLOAD = "resources/downloads/{key}/{name}"
    LISTING = "resources/downloads/listing-{key}.json"
    CARD = "resources/encoders/{encoder}.json"

    PORTIONS = "work/parts/{file}"
    SENTENCES = "work/shards/{shard}.sentences.arrow"
    TYPES = "work/shards/{shard}.counts.arrow"
    TALLY = "work/shards/{shard}.tally.json"
    DOUBTS = "work/doubts.json"
    TERMS = "work/terms.arrow"
    TERM_SENTENCES = "work/shards/{shard}.terms.sentences.arrow"
    TERM_TYPES = "work/shards/{shard}.terms.counts.arrow"
    CLASSES = "work/classes.arrow"
    COUNTS = "work/counts.arrow"
    STRETCHES = "work/stretches.arrow"
    TOKEN_INDEX = "work/index/{key}"  # no job's output: whoever asks first makes it

    TRAINING_TEXT = "work/training.txt"
    SUBWORDS = "work/static/{model}.subwords.bin"
    UNSEEN = "work/static/{model}.unseen.bin"
    OFFSETS = "work/static/{model}.offsets.arrow"  # an index of any model's vector file
    SAVED = "work/saved/{job}"  # the state of a job that may be stopped
    THESAURUS = "work/thesaurus.json"

    WORDS_KEY = "work/words.json"  # names the current list
    WORDS = "work/words/{word_list}.json"
    # `key` names what the pass reads: the word list, the disguise, or 0 if it has its own words.
    BUNDLE = "work/encoded/{encoder_pass}/{key}/bundle-{bundle}.arrow"
    SAMPLE = "work/encoded/{encoder_pass}/{key}/sample.arrow"
    MEMBERS = "work/encoded/{encoder_pass}/{key}/members.arrow"
    REWRITTEN = "work/encoded/{encoder_pass}/{key}/sentences.arrow"
    PLAN = "work/encoded/{encoder_pass}/{key}/plan.json"
    REQUEST = "work/encoded/{encoder_pass}/{key}/{request}.arrow"
    RECEIPT = "work/encoded/{encoder_pass}/{key}/{request}.json"
    INDEX = "work/encoded/{encoder_pass}/{key}/index.arrow"
    SUMMARY = "work/encoded/{encoder_pass}/{key}/summary.json"
    STORES = "work/states"

    ITEMS = "work/testsets/{testset}/items.json"
    SHARED = "work/testsets/{testset}/shared.json"  # the items that all models know
    EVALUATION = "work/testsets/{testset}/evaluation.json"
    GRID = "work/testsets/{testset}/grid-{encoder}.arrow"
    COMPARISONS = "work/comparisons.json"
    DISGUISE_KEY = "work/disguise.json"  # names the current one
    DISGUISE = "work/disguised/{disguise}/disguise.json"
    DISGUISED = "work/disguised/{disguise}/{model}.bin"
    ALONE = "work/static/{model}.alone.bin"  # distilled from the words alone
    DISGUISED_SCORES = "work/disguised/{disguise}/scores.json"
    DISGUISED_GRID = "work/disguised/{disguise}/grid-{encoder}.json"
    FINDINGS = "work/findings.json"

    VECTORS = "results/vectors/{model}.bin"
    TERMS_TABLE = "results/terms.tsv"
    CLASSES_TABLE = "results/word_classes.tsv"
    SCORES = "results/scores.tsv"
    GRID_SCORES = "results/grid.tsv"
    TABLES = "results/tables"
    DISGUISED_TABLE = "faithfulness.tsv"  # there, and in the folder of an extra that makes models
    FIGURES = "results/figures"
    MANIFEST = "results/manifest.json"
    REPORT = "results/report.html"
    ANSWER = "results/answer.txt"

    EXTRA = "results/{extra}"
    GROUPS_INDEX = "results/change/groups.json"
    # Below that index's folder, and there below a comparison's name if it has one.
    GROUP_TEXTS, GROUP_VECTORS = "texts.tsv", "vectors/{model}/{number}.bin"
    SECTION = "work/extras/{extra}.json"
    UNNAMED = "unnamed"  # stands for the `comparison` that the config gives no name
    GROUPS = "work/extras/comparisons/{comparison}/groups.arrow"
    COMPARED = "work/extras/comparisons/{comparison}/words.json"
    QUOTES = "work/extras/comparisons/{comparison}/quotes.arrow"
    COLLOCATES = "work/extras/comparisons/{comparison}/collocates"
    VARIANTS = "work/variants/{model}"
    VARIANT = "work/variants/{model}/{variant}"
    SENSES = "work/extras/senses.json"
    FURTHER_WORDS = "work/extras/vocabulary/{word_list}.json"
    WIDE_COUNTS = "work/extras/recommend/wide-counts.bin"
    PLACED = "work/extras/recommend/through-{encoder}.bin"
    WORD_PAGES = "work/extras/word-pages.json"
    NEIGHBOUR_SHARES = "work/extras/stability.arrow"

    QUESTION, LABELS = "questions/{question}.yaml", "labels/{word}"  # these are inputs
    REPLY = "results/questions/{question}"
    LABELS_USED = "labels.tsv"  # in there
    REPLY_SECTION = "work/extras/questions/{question}.json"

    USAGE = "work/studies/{study}.arrow"
    RETIRED = "work/retired"
    DIGESTS = "work/digests.json"
    SETTLED = "work/settled.json"
    PREPARED = "work/corpus.json"
    ASKED = "work/asked.json"
    PLANNED = "work/planned/{sha256}.pickle"  # the study as a run hands it to jobs on a cluster
    LOCK = "work/lock"
    GPU_LOCK = "work/gpus/{gpu}"
    CACHE = "work/cache"  # of libraries, where the home folder is read-only

    # Results and downloads keep their records beside them, so that work/ can be deleted.
    RECORDS = {
        RESULTS: "results/.records",
        RESOURCES: "resources/.records",
        WORK: "work/records",
        RETIRED: "work/retired/.records",
    }
    # What is left behind here when the corpus, the words or the models change.
    PRUNABLE = (
        DOWNLOADS, "work/parts", "work/shards", "work/static", "work/encoded", "work/testsets",
        "work/extras", "work/variants", "work/saved", "work/disguised",
    )  # fmt: skip

    @staticmethod
    def is_result(path: str | Path) -> bool:
        return Path(path).parts[0] == Workspace.RESULTS
