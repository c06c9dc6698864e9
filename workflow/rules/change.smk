# Metadata → groups → each group's vectors, true and shuffled → the words ranked by change.

GROUPS, COMPARED = "work/extras/groups.arrow", "work/extras/compared.json"
IN_GROUPS = "work/extras/change/{model}+{shuffle}"


rule divide_corpus:
    input:
        stretches=STRETCHES,
    output:
        groups=GROUPS,
    log:
        "logs/divide_corpus.log",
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
            by=settings.change.by,
            conditions=settings.change.groups,
            width=settings.change.width,
            unit=settings.change.unit,
        ),
        files=files,
    shell:
        COMMAND


rule choose_words:
    input:
        unpack(shards),
        stretches=STRETCHES,
        groups=GROUPS,
    output:
        words=COMPARED,
    log:
        "logs/choose_words.log",
    priority: 8
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.whole_models),
        runtime=costs.minutes(estimates.whole_models),
    params:
        step=step(
            "change.words.choose_words",
            named=[*extras.change_words, *extras.ratings],
            max_words=settings.change.max_words,
            min_count=settings.change.min_count,
            deduplicate=settings.deduplicate,
        ),
        files=files,
    shell:
        COMMAND


rule train_groups:
    input:
        unpack(shards),
        stretches=STRETCHES,
        groups=GROUPS,
    output:
        folder=directory(IN_GROUPS),
    log:
        "logs/train_groups/{model}+{shuffle}.log",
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


rule sample_groups:
    input:
        unpack(shards),
        stretches=STRETCHES,
        groups=GROUPS,
        words=COMPARED,
    output:
        sample=SAMPLE,
        members="work/encoded/{encoder}/{words}/members.arrow",
    log:
        "logs/sample_groups/{encoder}-{words}.log",
    wildcard_constraints:
        encoder=one_of(passes_of("change")),
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.scan),
        runtime=costs.minutes(estimates.scan),
    params:
        step=step("change.sample.sample_groups", contexts=settings.change.contexts, seed=settings.seed),
        files=files,
    shell:
        COMMAND


rule summarise_change:
    input:
        parts=expand(IN_GROUPS, model=extras.trained("change"), shuffle=range(settings.change.shuffles + 1)),
        indexes=per_encoder("index.arrow", passes_of("change")),
        groups=GROUPS,
        stretches=STRETCHES,
        words=COMPARED,
    output:
        folder=directory("results/change"),
        section="work/extras/change.json",
    log:
        "logs/summarise_change.log",
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.whole_models),
        runtime=costs.minutes(estimates.whole_models),
    params:
        step=step(
            "change.summary.summarise",
            models=about.named(extras.models("change")),
            encoders=extras.encoders("change"),
            options=settings.change,
            named=extras.change_words,
            ratings=extras.ratings,
            seed=settings.seed,
        ),
        files=files,
    shell:
        COMMAND
