# The models of other seeds and of resampled documents → the range of scores and neighbours.

stability = study.extras["stability"]


use rule _step as summarise_stability with:
    input:
        by_name(classes=inputs.classes),
        by_name(corpus=inputs.corpus(stability.runs), trained=inputs.trained("stability")),
        by_name(encoded=lambda w: {name: inputs.encoded(name, "stability") for name in stability.encoders}),
        by_name(vectors=each(W.VECTORS, model=stability.models)),
        by_name(shared=each(W.SHARED, testset=outline.grid_testsets)),
        shared_by_all=inputs.neighbour_sources,
        words=lambda w: inputs.word_list(),
        counts=W.COUNTS,
    output:
        folder=directory(W.EXTRA.format(extra="stability")),
        section=W.SECTION.format(extra="stability"),
        shares=W.NEIGHBOUR_SHARES,
    params:
        arguments=values(
            seed=settings.seed,
            models=study.described(stability.models),
            variants=stability.runs,
        ),
