# The models of nested samples of the corpus → scores by size and by number of contexts.

curves = study.extras["curves"]


use rule _step as summarise_curves with:
    input:
        by_name(corpus=inputs.corpus(curves.shares), trained=inputs.trained("curves")),
        by_name(vectors=each(W.VECTORS, model=curves.models)),
        by_name(encoded=lambda w: {name: inputs.encoded(name) for name in curves.encoders}),
        by_name(shared=each(W.SHARED, testset=outline.grid_testsets)),
    output:
        folder=directory(W.EXTRA.format(extra="curves")),
        section=W.SECTION.format(extra="curves"),
    params:
        arguments=values(
            models=study.described(curves.models),
            variants=curves.shares,
            static=[study.trained[name] for name in curves.trained],
            seed=settings.seed,
        ),
