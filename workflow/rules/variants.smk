# Variants of the corpus (shares, seeds, resamples, groups, shuffles, halves) → each model's vectors for them.


wildcard_constraints:
    variant=one_of(study.variants),


use rule _static_step as train_variant with:
    input:
        by_name(corpus=lambda w: inputs.corpus([study.variants[w.variant]])),
    output:
        folder=directory(W.VARIANT),
    wildcard_constraints:
        model=one_of(study.trained),
    threads: lambda w: study.trained[w.model].threads
    params:
        arguments=values(
            model=lambda w: study.trained[w.model],
            variant=lambda w: study.variants[w.variant],
            seed=settings.seed,
            corpus={"deduplicate": settings.deduplicate},
        ),


use rule _step as sample_variants with:
    input:
        by_name(corpus=lambda w: inputs.corpus(study.sampling(w.encoder_pass).variants), terms=inputs.terms),
        word_lists=lambda w: inputs.lists_to_sample(w.encoder_pass, w.key),
    output:
        sample=W.SAMPLE,
        members=W.MEMBERS,
    wildcard_constraints:
        encoder_pass=one_of(passes.names("stability", "evidence")),
    params:
        arguments=values(
            variants=lambda w: study.sampling(w.encoder_pass).variants,
            named=lambda w: study.sampling(w.encoder_pass).words or [],
            contexts=lambda w: study.sampling(w.encoder_pass).contexts,
            seed=settings.seed,
            terms={"text": settings.text_settings},
        ),
