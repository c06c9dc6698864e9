# Vectors and sentences → neighbours, senses, word fields, and axes and associations with their intervals.

evidence = study.extras["evidence"]
SENSES = W.of_extra("senses.json")
COMPARED_GROUPS = W.EXTRA.format(extra="change") if settings.change.run else None
RESAMPLED = {
    scope: each(W.RESAMPLED.replace("{scope}", scope), model=models) for scope, models in evidence.resampled.items()
}


wildcard_constraints:
    scope=one_of(evidence.resampled),


use rule _step as find_senses with:
    input:
        by_name(terms=inputs.terms),
        by_name(shards=inputs.shards),
        card=lambda w: W.CARD.format(encoder=evidence.encoders[0]),
        indirect=lambda w: inputs.weights(evidence.encoders[0]),
    output:
        senses=SENSES,
    log:
        "logs/find_senses.log",
    conda:
        ENVS / "senses.yaml"
    threads: ENCODER_THREADS
    params:
        arguments=values(
            text=settings.text_settings,
            words=evidence.options.senses,
            seed=settings.seed,
        ),


use rule _step as train_halves with:
    input:
        by_name(shards=inputs.shards, groups=lambda w: inputs.groups.get(w.scope)),
        stretches=W.STRETCHES,
    output:
        folder=directory(W.RESAMPLED),
    log:
        "logs/train_halves/{scope}-{model}.log",
    wildcard_constraints:
        model=one_of(evidence.trained),
    conda:
        ENVS / "static.yaml"
    threads: lambda w: study.trained[w.model].threads
    params:
        arguments=values(
            model=lambda w: study.trained[w.model],
            resamples=evidence.options.halves,
            seed=settings.seed,
            deduplicate=settings.deduplicate,
        ),


use rule _step as sample_lists with:
    input:
        by_name(terms=inputs.terms, shards=inputs.shards),
        stretches=W.STRETCHES,
        groups=list(inputs.groups.values()),
    output:
        sample=W.SAMPLE,
        members=W.MEMBERS,
    log:
        "logs/sample_lists/{encoder_pass}-{key}.log",
    wildcard_constraints:
        encoder_pass=one_of(passes.names("evidence")),
    params:
        arguments=values(
            text=settings.text_settings,
            words=evidence.measured,
            contexts=evidence.contexts,
            seed=settings.seed,
        ),


use rule _step as distil_draws with:
    input:
        by_name(terms=inputs.terms, shards=inputs.shards, encoded=lambda w: inputs.drawn_from(w.model, w.scope)),
        by_name(groups=lambda w: inputs.groups.get(w.scope), earlier=lambda w: inputs.sampled_before(w.scope) or None),
        stretches=W.STRETCHES,
    output:
        folder=directory(W.RESAMPLED),
    log:
        "logs/distil_draws/{scope}-{model}.log",
    wildcard_constraints:
        model=one_of(study.distilled),
    params:
        arguments=values(
            text=settings.text_settings,
            cell=lambda w: study.distilled[w.model].cell,
            words=evidence.measured,
            resamples=evidence.options.halves,
            seed=settings.seed,
        ),


use rule _step as summarise_evidence with:
    input:
        by_name(terms=inputs.terms, classes=inputs.classes),
        by_name(vectors=each(W.VECTORS, model=settings.vector_files)),
        by_name(senses=SENSES if evidence.options.senses else None),
        by_name(groups=inputs.groups, resampled=RESAMPLED, trained=inputs.group_models),
        by_name(compared=COMPARED_GROUPS if evidence.options.fields else None),
        stretches=W.STRETCHES,
        counts=W.COUNTS,
        words=lambda w: inputs.word_list(),
        shared_by_all=inputs.neighbour_sources,
    output:
        folder=directory(W.EXTRA.format(extra="evidence")),
        section=W.SECTION.format(extra="evidence"),
    log:
        "logs/summarise_evidence.log",
    params:
        arguments=values(
            text=settings.text_settings,
            options=evidence.options,
            named=evidence.listed,
            measured=evidence.measured,
            seed=settings.seed,
        ),
