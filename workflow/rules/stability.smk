# Other seeds and resampled documents → every model again → the range of scores and neighbours.

stability = study.extras["stability"]
IN_RUN = W.of_extra("stability/{model}+{repeat}")


use rule _step as train_run with:
    input:
        by_name(shards=inputs.shards),
        stretches=W.STRETCHES,
    output:
        folder=directory(IN_RUN),
    log:
        "logs/train_run/{model}+{repeat}.log",
    conda:
        ENVS / "static.yaml"
    threads: lambda w: study.trained[w.model].threads
    params:
        arguments=values(
            model=lambda w: study.trained[w.model],
            run=lambda w: w.repeat,
            unit=settings.stability.unit,
            seed=settings.seed,
            deduplicate=settings.deduplicate,
        ),


use rule _step as sample_runs with:
    input:
        by_name(shards=inputs.shards, further=lambda w: W.FURTHER_WORDS.format(word_list=w.key) if settings.vocabulary.run else None),
        stretches=W.STRETCHES,
        words=lambda w: passes[w.encoder_pass].word_list(w.key),
    output:
        sample=W.SAMPLE,
        members=W.MEMBERS,
    log:
        "logs/sample_runs/{encoder_pass}-{key}.log",
    wildcard_constraints:
        encoder_pass=one_of(passes.names("stability")),
    params:
        arguments=values(
            runs=stability.runs,
            unit=settings.stability.unit,
            contexts=lambda w: passes[w.encoder_pass].encoder.contexts,
            seed=settings.seed,
        ),


use rule _step as summarise_stability with:
    input:
        by_name(classes=inputs.classes),
        by_name(trained=each(IN_RUN, model=stability.trained, repeat=stability.runs)),
        by_name(encoded=lambda w: inputs.encoded_by_each("stability")),
        by_name(vectors=each(W.VECTORS, model=stability.models)),
        by_name(shared=each(W.SHARED, testset=outline.grid_testsets)),
        shared_by_all=inputs.neighbour_sources,
        words=lambda w: inputs.word_list(),
        counts=W.COUNTS,
        stretches=W.STRETCHES,
    output:
        folder=directory(W.EXTRA.format(extra="stability")),
        section=W.SECTION.format(extra="stability"),
        shares=W.NEIGHBOUR_SHARES,
    log:
        "logs/summarise_stability.log",
    params:
        arguments=values(
            seed=settings.seed,
            models=outline.named(stability.models),
            runs=stability.runs,
            unit=settings.stability.unit,
        ),
