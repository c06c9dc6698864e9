# Vectors → an index of each → the items that all models know → scores → Bayesian comparisons.


use rule _step as index_vectors with:
    input:
        vectors=W.VECTORS,
    output:
        offsets=W.OFFSETS,


use rule _step as share_items with:
    input:
        by_name(vectors=inputs.vectors, indexes=inputs.offsets),
        items_file=W.ITEMS,
    output:
        shared=W.SHARED,


use rule _step as evaluate with:
    input:
        by_name(vectors=inputs.vectors, indexes=inputs.offsets, unseen=each(W.UNSEEN, model=study.with_unseen)),
        items_file=W.ITEMS,
        shared=W.SHARED,
        counts=W.COUNTS,
    output:
        evaluation=W.EVALUATION,
    params:
        arguments=values(models=outline.models + outline.derived, seed=settings.seed, per_model=outline.per_model),


use rule _step as collect_scores with:
    input:
        by_name(evaluations=each(W.EVALUATION, testset=study.testsets.scored)),
    output:
        scores=W.SCORES,
    localrule: True


use rule _step as compare_models with:
    input:
        by_name(evaluations=each(W.EVALUATION, testset=study.testsets.scored)),
    output:
        comparisons=W.COMPARISONS,
    params:
        arguments=values(options=settings.comparison, seed=settings.seed),
