# Vectors and sentences → neighbours, senses, word fields, and axes and associations with their intervals.

from typetoken.config.questions import Senses

evidence = study.extras["evidence"]


use rule _step as find_senses with:
    input:
        indirect=lambda w: inputs.asked_of(settings.sense_encoder()) + study.labels_of_evidence,
    output:
        senses=W.SENSES,
    conda:
        ENVS / "senses.yaml"
    threads: ENCODER_THREADS
    params:
        arguments=values(
            words=evidence.options.senses,
            config=settings.plain,
            shards=list(corpus.shards),
            depends_on=study.questions.depends_on(Senses(word="")),
        ),


use rule _step as distil_variants with:
    input:
        by_name(corpus=lambda w: inputs.corpus(evidence.variants[w.model]), terms=inputs.terms),
        by_name(whole=lambda w: inputs.drawn_from(w.model, "main")),
        by_name(by_group=lambda w: inputs.drawn_from(w.model, "evidence")),
    output:
        folder=directory(W.VARIANTS),
    wildcard_constraints:
        model=one_of(study.distilled),
    params:
        arguments=values(
            model=lambda w: study.distilled[w.model],
            variants=lambda w: evidence.variants[w.model],
            words=evidence.measured,
            seed=settings.seed,
            terms={"text": settings.text_settings},
        ),


use rule _step as summarise_evidence with:
    input:
        by_name(terms=inputs.terms, classes=inputs.classes),
        by_name(vectors=inputs.vector_files),
        by_name(senses=W.SENSES if evidence.options.senses else None),
        by_name(corpus=inputs.divided_corpus),
        by_name(trained=inputs.trained("change", "evidence")),
        by_name(distilled=each(W.VARIANTS, model=[m for m in study.distilled if m in evidence.variants])),
        by_name(compared=W.EXTRA.format(extra="change") if evidence.comparisons and evidence.options.fields else None),
        counts=W.COUNTS,
        words=lambda w: inputs.word_list(),
        shared_by_all=inputs.neighbour_sources,
    output:
        folder=directory(W.EXTRA.format(extra="evidence")),
        section=W.SECTION.format(extra="evidence"),
    params:
        arguments=values(
            terms={"text": settings.text_settings},
            options=evidence.options,
            titles={name: comparison.name for name, comparison in evidence.comparisons.items()},
            named=evidence.listed,
            measured=evidence.measured,
            seed=settings.seed,
        ),
