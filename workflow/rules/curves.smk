# Nested samples of the corpus → static models of each → scores by size and by number of contexts.

curves = study.extras["curves"]
SIZES = list(dict.fromkeys(f"{size:.15g}" for size in settings.curves.sizes))
AT_SIZE = W.of_extra("curves/{model}+{size}")


use rule _step as train_sample with:
    input:
        by_name(shards=inputs.shards),
        stretches=W.STRETCHES,
        counts=W.COUNTS,
    output:
        folder=directory(AT_SIZE),
    log:
        "logs/train_sample/{model}+{size}.log",
    conda:
        ENVS / "static.yaml"
    threads: lambda w: study.trained[w.model].threads
    params:
        arguments=values(
            model=lambda w: study.trained[w.model],
            size=lambda w: float(w.size),
            max_epochs=settings.curves.max_epochs,
            seed=settings.seed,
            deduplicate=settings.deduplicate,
        ),


use rule _step as summarise_curves with:
    input:
        by_name(trained=each(AT_SIZE, model=curves.trained, size=SIZES)),
        by_name(vectors=each(W.VECTORS, model=curves.models)),
        by_name(encoded=lambda w: {name: inputs.encoded(name) for name in curves.encoders}),
        by_name(shared=each(W.SHARED, testset=outline.grid_testsets)),
        counts=W.COUNTS,
    output:
        folder=directory(W.EXTRA.format(extra="curves")),
        section=W.SECTION.format(extra="curves"),
    log:
        "logs/summarise_curves.log",
    params:
        arguments=values(
            models=outline.named(curves.models),
            sizes=list(map(float, SIZES)),
            static=[study.trained[name] for name in curves.trained],
            max_epochs=settings.curves.max_epochs,
            seed=settings.seed,
        ),
