# Test words exchange their spellings → every model that sees spelling, made again → scores.
# Each encoder also reads the same sentences with its mask token for the word.
#
# What follows the disguise is named after its content, so a new rating trains and encodes nothing.


checkpoint choose_disguise:
    input:
        by_name(testsets=each(W.ITEMS, testset=study.testsets.scored)),
        counts=W.COUNTS,
        classes=W.CLASSES,
    output:
        key=W.DISGUISE_KEY,
    priority: 8
    conda:
        ENVS / "terms.yaml"
    resources:
        mem_mb=estimates.memory,
        runtime=estimates.minutes,
    params:
        arguments=values(
            bounds=study.disguise.bounds,
            min_count=study.disguise.min_count,
            language=settings.language,
            seed=settings.seed,
        ),
        files=files,
    shell:
        COMMAND


use rule _step as disguise_contexts with:
    input:
        by_name(shards=inputs.shards),
        original=lambda w: inputs.sample(passes[w.encoder_pass].encoder.name),
        disguise=lambda w: W.DISGUISE.format(disguise=w.key),
    output:
        sample=W.SAMPLE,
        sentences=W.REWRITTEN,
    wildcard_constraints:
        encoder_pass=one_of(passes.names("disguised")),
    priority: 8


use rule disguise_contexts as mask_contexts with:
    wildcard_constraints:
        encoder_pass=one_of(passes.names("masked")),


use rule distil as distil_alone with:
    input:
        index_file=lambda w: inputs.index(study.distilled[w.model].encoder, "alone"),
    output:
        vectors=W.ALONE,


use rule distil as distil_disguised with:
    input:
        index_file=lambda w: inputs.index(study.distilled[w.model].encoder, "disguised"),
        plain=W.VECTORS,
        disguise=W.DISGUISE,
    output:
        vectors=W.DISGUISED,


use rule _static_step as train_disguised with:
    input:
        by_name(shards=inputs.shards, sources=lambda w: inputs.disguised(study.starts(w.model), w.disguise)),
        counts=W.COUNTS,
        disguise=W.DISGUISE,
        indirect=lambda w: study.option_files[w.model],
    output:
        vectors=W.DISGUISED,
    wildcard_constraints:
        model=one_of(study.disguise.trained),
    priority: 4
    threads: lambda w: study.trained[w.model].threads
    params:
        arguments=values(
            model=lambda w: study.trained[w.model],
            imported=lambda w: [start for start in study.starts(w.model) if start in study.imported],
            seed=settings.seed,
            deduplicate=settings.deduplicate,
        ),


use rule _step as derive_disguised with:
    input:
        by_name(sources=lambda w: inputs.disguised(study.derived[w.model].of, w.disguise)),
        by_name(thesaurus=lambda w: W.THESAURUS if study.derived[w.model].retrofit else None),
        disguise=W.DISGUISE,
    output:
        vectors=W.DISGUISED,
    wildcard_constraints:
        model=one_of(study.disguise.derived),
    params:
        arguments=values(model=lambda w: study.derived[w.model], imported=outline.imported),


use rule _step as score_disguised with:
    input:
        by_name(vectors=inputs.vectors, indexes=inputs.offsets, alone=each(W.ALONE, model=study.distilled)),
        by_name(disguised=lambda w: inputs.disguised(settings.exported, w.disguise)),
        by_name(masked=lambda w: inputs.of_passes("masked", W.INDEX)),
        by_name(shared=each(W.SHARED, testset=study.testsets.scored)),
        disguise=W.DISGUISE,
    output:
        disguised_scores=W.DISGUISED_SCORES,
    params:
        arguments=values(outline=outline),


use rule _step as score_disguised_grid with:
    input:
        disguised_scores=W.DISGUISED_SCORES,
        disguise=W.DISGUISE,
        plain=lambda w: inputs.index(w.encoder),
        disguised=lambda w: inputs.index(w.encoder, "disguised"),
    output:
        scores=W.DISGUISED_GRID,
    params:
        arguments=values(extent=settings.grid),
