# Metadata → groups → each group's vectors, true and shuffled → the words ranked by change.

from typetoken.extras.change.spec import GROUPS

change = extras["change"]
comparisons = change.comparisons
COMPARED = W.of_extra("compared{comparison}.json")
IN_GROUPS = W.IN_GROUPS
QUOTES = W.of_extra("quotes{comparison}.arrow")
COLLOCATES = W.of_extra("collocates{comparison}")
PLANTED = W.of_extra("planted{comparison}/{encoder}.arrow")
PLANTING = costs.extraction(5 * max(own.options.usual_contexts for own in comparisons.values()))
GROUP_MODELS = {
    f"change{key}": each(
        IN_GROUPS.replace("{comparison}", key),
        model=[model for model in change.trained if model in own.models],
        shuffle=range(own.options.shuffles + 1),
    )
    for key, own in comparisons.items()
}


wildcard_constraints:
    comparison="|".join([*map(re.escape, comparisons), "(?!)"]),  # it may be empty


rule divide_corpus:
    input:
        stretches=W.STRETCHES,
    output:
        groups=GROUPS,
    log:
        "logs/divide_corpus{comparison}.log",
    priority: 8
    conda:
        ENVS / "corpus.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.count),
        runtime=costs.minutes(estimates.count),
    params:
        step=step(
            "change.divide.divide",
            by=lambda w: comparisons[w.comparison].options.by,
            conditions=lambda w: comparisons[w.comparison].options.groups,
            width=lambda w: comparisons[w.comparison].options.width,
            unit=lambda w: comparisons[w.comparison].options.unit,
            place=lambda w: comparisons[w.comparison].place,
        ),
        files=files,
    shell:
        COMMAND


rule choose_words:
    input:
        unpack(by_name(terms=TERMS, classes=W.CLASSES)),
        unpack(by_name(shards=shards())),
        stretches=W.STRETCHES,
        groups=GROUPS,
    output:
        words=COMPARED,
    log:
        "logs/choose_words{comparison}.log",
    priority: 8
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.groups),
        runtime=costs.minutes(estimates.groups),
    params:
        step=step(
            "change.words.choose_words",
            text=settings.text_settings,
            named=lambda w: comparisons[w.comparison].named,
            options=lambda w: comparisons[w.comparison].choice,
            place=lambda w: comparisons[w.comparison].place,
            seed=settings.seed,
            deduplicate=settings.deduplicate,
        ),
        files=files,
    shell:
        COMMAND


rule train_groups:
    input:
        unpack(by_name(shards=shards())),
        stretches=W.STRETCHES,
        groups=GROUPS,
    output:
        folder=directory(IN_GROUPS),
    log:
        "logs/train_groups{comparison}/{model}+{shuffle}.log",
    conda:
        ENVS / "static.yaml"
    threads: lambda w: static[w.model].threads
    resources:
        mem_mb=costs.memory(estimates.train),
        runtime=costs.minutes(estimates.train),
    params:
        step=step(
            "change.train.train_groups",
            model=lambda w: static[w.model],
            shuffle=lambda w: int(w.shuffle),
            seed=settings.seed,
            deduplicate=settings.deduplicate,
        ),
        files=files,
    shell:
        COMMAND


rule count_collocates:
    input:
        unpack(by_name(shards=shards())),
        stretches=W.STRETCHES,
        groups=GROUPS,
        words=COMPARED,
    output:
        folder=directory(COLLOCATES),
    log:
        "logs/count_collocates{comparison}.log",
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.groups),
        runtime=costs.minutes(estimates.groups),
    params:
        step=step(
            "change.collocates",
            deduplicate=settings.deduplicate,
            seed=settings.seed,
        ),
        files=files,
    shell:
        COMMAND


rule quote_groups:
    input:
        unpack(by_name(shards=shards())),
        stretches=W.STRETCHES,
        groups=GROUPS,
        words=COMPARED,
    output:
        quotes=QUOTES,
    log:
        "logs/quote_groups{comparison}.log",
    priority: 8
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.groups),
        runtime=costs.minutes(estimates.groups),
    params:
        step=step(
            "change.quotes",
            contexts=lambda w: comparisons[w.comparison].options.usual_contexts,
            named_contexts=lambda w: comparisons[w.comparison].options.named_contexts,
            seed=settings.seed,
            text=settings.text_settings,
        ),
        files=files,
    shell:
        COMMAND


rule plant_changes:
    input:
        quotes=QUOTES,
        words=COMPARED,
        card=W.CARD,
        indirect=lambda w: weights(w.encoder),
    output:
        planted=PLANTED,
    log:
        "logs/plant_changes{comparison}/{encoder}.log",
    conda:
        ENVS / "senses.yaml"
    threads: EXTRACTION_THREADS
    resources:
        mem_mb=costs.memory(PLANTING),
        runtime=costs.minutes(PLANTING),
    params:
        step=step(
            "change.plant",
            cells=lambda w: encoders[w.encoder].cells,
        ),
        files=files,
    shell:
        COMMAND


rule sample_groups:
    input:
        unpack(by_name(quotes=in_pass(QUOTES), words=in_pass(COMPARED))),
    output:
        sample=W.SAMPLE,
        members=W.MEMBERS,
    log:
        "logs/sample_groups/{encoder}-{words}.log",
    wildcard_constraints:
        encoder=one_of(change.passes.values()),
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.scan),
        runtime=costs.minutes(estimates.scan),
    params:
        step=step("change.sample.sample_groups"),
        files=files,
    shell:
        COMMAND


rule summarise_change:
    input:
        unpack(by_name(terms=TERMS, classes=W.CLASSES, shards=shards())),
        unpack(by_name(compared={f"change{key}": compared_files(key) for key in comparisons})),
        unpack(by_name(encoded=of_passes(change.passes, index=W.INDEX, sample=W.SAMPLE, members=W.MEMBERS))),
        stretches=W.STRETCHES,
    output:
        folder=directory(W.EXTRA.format(extra="change")),
        section=W.SECTION.format(extra="change"),
    log:
        "logs/summarise_change.log",
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.groups),
        runtime=costs.minutes(estimates.groups),
    params:
        step=step(
            "change.summary.summarise",
            text=settings.text_settings,
            models=outline.named(change.models),
            comparisons={f"change{key}": own for key, own in comparisons.items()},
            deduplicate=settings.deduplicate,
            seed=settings.seed,
        ),
        files=files,
    shell:
        COMMAND
