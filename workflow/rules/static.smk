# Tokenised shards → a vector file per static model; or imported vectors.
# The libraries read one training text, and the fast engine the shards themselves.


use rule _static_step as training_text with:
    input:
        by_name(shards=inputs.shards),
    output:
        text=W.TRAINING_TEXT,
    params:
        arguments=values(deduplicate=settings.deduplicate),


use rule _static_step as train with:
    input:
        by_name(text=lambda w: inputs.training_text(w.model), start=lambda w: inputs.start(w.model)),
        counts=W.COUNTS,
        indirect=lambda w: study.option_files[w.model],
    output:
        vectors=W.VECTORS,
    wildcard_constraints:
        model=one_of(study.trained.keys() - study.with_unseen),
    priority: 5
    threads: lambda w: study.trained[w.model].threads
    params:
        arguments=values(
            model=lambda w: study.trained[w.model],
            seed=settings.seed,
            deduplicate=settings.deduplicate,
        ),


use rule train as train_with_subwords with:
    output:
        vectors=W.VECTORS,
        subwords=W.SUBWORDS,
    wildcard_constraints:
        model=one_of(study.trained.keys() & study.with_unseen),


use rule _static_step as import_vectors with:
    input:
        source=lambda w: study.imported[w.model][0],
        indirect=lambda w: study.imported[w.model][1:],
    output:
        vectors=W.VECTORS,
    wildcard_constraints:
        model=one_of(study.imported.keys() - study.with_unseen),
    priority: 9
    params:
        arguments=values(text=settings.text_settings.for_tokens),


use rule import_vectors as import_with_subwords with:
    output:
        vectors=W.VECTORS,
        subwords=W.SUBWORDS,
    wildcard_constraints:
        model=one_of(study.imported.keys() & study.with_unseen),


use rule _static_step as unseen_vectors with:
    input:
        subwords=W.SUBWORDS,
        testsets=expand(W.ITEMS, testset=study.testsets.scored),
    output:
        vectors=W.UNSEEN,
