# Vectors and sentences → neighbours, senses, word fields, and axes and associations with their intervals.

evidence = extras["evidence"]
SENSES = W.of_extra("senses.json")
FINDING_SENSES = costs.extraction(100 * len(evidence.options.senses))
COMPARED_GROUPS = W.EXTRA.format(extra="change") if change.on else None
GROUPS_OF = {scope: GROUPS.format(comparison=scope.removeprefix("change")) for scope in evidence.compared}
RESAMPLED = {
    scope: each(W.RESAMPLED.replace("{scope}", scope), model=models) for scope, models in evidence.resampled.items()
}


wildcard_constraints:
    scope=one_of(evidence.resampled),


rule find_senses:
    input:
        unpack(by_name(terms=TERMS)),
        unpack(by_name(shards=shards())),
        card=lambda w: W.CARD.format(encoder=evidence.encoders[0]),
        indirect=lambda w: weights(evidence.encoders[0]),
    output:
        senses=SENSES,
    log:
        "logs/find_senses.log",
    conda:
        ENVS / "senses.yaml"
    threads: EXTRACTION_THREADS
    resources:
        mem_mb=costs.memory(FINDING_SENSES),
        runtime=costs.minutes(FINDING_SENSES),
    params:
        step=step(
            "evidence.senses.find_senses",
            text=settings.text_settings,
            words=evidence.options.senses,
            seed=settings.seed,
        ),
        files=files,
    shell:
        COMMAND


rule train_halves:
    input:
        unpack(by_name(shards=shards(), groups=lambda w: GROUPS_OF.get(w.scope))),
        stretches=W.STRETCHES,
    output:
        folder=directory(W.RESAMPLED),
    log:
        "logs/train_halves/{scope}-{model}.log",
    wildcard_constraints:
        model=one_of(evidence.trained),
    conda:
        ENVS / "static.yaml"
    threads: lambda w: static[w.model].threads
    resources:
        mem_mb=costs.memory(estimates.halves),
        runtime=costs.minutes(estimates.halves),
    params:
        step=step(
            "evidence.train_halves",
            model=lambda w: static[w.model],
            resamples=evidence.options.halves,
            seed=settings.seed,
            deduplicate=settings.deduplicate,
        ),
        files=files,
    shell:
        COMMAND


rule sample_lists:
    input:
        unpack(by_name(terms=TERMS, shards=shards())),
        stretches=W.STRETCHES,
        groups=list(GROUPS_OF.values()),
    output:
        sample=W.SAMPLE,
        members=W.MEMBERS,
    log:
        "logs/sample_lists/{encoder}-{words}.log",
    wildcard_constraints:
        encoder=one_of(evidence.passes.values()),
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.scan),
        runtime=costs.minutes(estimates.scan),
    params:
        step=step(
            "evidence.sample_lists",
            text=settings.text_settings,
            words=evidence.measured,
            contexts=evidence.contexts,
            seed=settings.seed,
        ),
        files=files,
    shell:
        COMMAND


rule distil_draws:
    input:
        unpack(by_name(terms=TERMS, shards=shards(), encoded=drawn_from)),
        unpack(by_name(groups=lambda w: GROUPS_OF.get(w.scope), earlier=lambda w: sampled_before(w) or None)),
        stretches=W.STRETCHES,
    output:
        folder=directory(W.RESAMPLED),
    log:
        "logs/distil_draws/{scope}-{model}.log",
    wildcard_constraints:
        model=one_of(distilled),
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.whole_models),
        runtime=costs.minutes(estimates.whole_models),
    params:
        step=step(
            "evidence.distil_draws",
            text=settings.text_settings,
            cell=lambda w: distilled[w.model].cell,
            words=evidence.measured,
            resamples=evidence.options.halves,
            seed=settings.seed,
        ),
        files=files,
    shell:
        COMMAND


rule summarise_evidence:
    input:
        unpack(by_name(terms=TERMS, classes=CLASSES)),
        unpack(by_name(vectors=each(W.VECTORS, model=settings.vector_files))),
        unpack(by_name(senses=SENSES if evidence.options.senses else None)),
        unpack(by_name(groups=GROUPS_OF, resampled=RESAMPLED, trained=GROUP_MODELS if change.on else {})),
        unpack(by_name(compared=COMPARED_GROUPS if evidence.options.fields else None)),
        counts=W.COUNTS,
        stretches=W.STRETCHES,
        words=listed_words,
        shared_by_all=SHARED_BY_ALL,
    output:
        folder=directory(W.EXTRA.format(extra="evidence")),
        section=W.SECTION.format(extra="evidence"),
    log:
        "logs/summarise_evidence.log",
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.whole_models),
        runtime=costs.minutes(estimates.whole_models),
    params:
        step=step(
            "evidence.summary.summarise",
            text=settings.text_settings,
            options=evidence.options,
            named=evidence.listed,
            measured=evidence.measured,
            seed=settings.seed,
        ),
        files=files,
    shell:
        COMMAND
