# Metadata → groups → each group's vectors, true and shuffled → the words ranked by change.

comparisons = study.change.comparisons


wildcard_constraints:
    comparison=one_of(comparisons),


use rule _corpus_step as divide_corpus with:
    input:
        stretches=W.STRETCHES,
    output:
        groups=W.GROUPS,
    params:
        arguments=values(
            by=lambda w: comparisons[w.comparison].options.by,
            conditions=lambda w: comparisons[w.comparison].options.groups,
            width=lambda w: comparisons[w.comparison].options.width,
            unit=lambda w: comparisons[w.comparison].options.unit,
            within=lambda w: comparisons[w.comparison].options.within,
            config_key=lambda w: comparisons[w.comparison].config_key,
        ),


use rule _step as choose_words with:
    input:
        by_name(corpus=inputs.corpus(), terms=inputs.terms, classes=W.CLASSES),
        groups=W.GROUPS,
    output:
        words=W.COMPARED,
    priority: 8
    params:
        arguments=values(
            terms={"text": settings.text_settings},
            named=lambda w: comparisons[w.comparison].named,
            options=lambda w: comparisons[w.comparison].choice,
            config_key=lambda w: comparisons[w.comparison].config_key,
            seed=settings.seed,
            corpus={"deduplicate": settings.deduplicate},
        ),


use rule _step as count_collocates with:
    input:
        by_name(corpus=inputs.corpus()),
        groups=W.GROUPS,
        words=W.COMPARED,
    output:
        folder=directory(W.COLLOCATES),
    params:
        arguments=values(
            corpus={"deduplicate": settings.deduplicate},
            seed=settings.seed,
        ),


use rule _step as quote_groups with:
    input:
        by_name(corpus=inputs.corpus()),
        groups=W.GROUPS,
        words=W.COMPARED,
    output:
        quotes=W.QUOTES,
    priority: 8
    params:
        arguments=values(
            contexts=lambda w: comparisons[w.comparison].options.usual_contexts,
            named_contexts=lambda w: comparisons[w.comparison].options.named_contexts,
            seed=settings.seed,
            text=settings.text_settings,
        ),


use rule _step as sample_groups with:
    input:
        by_name(quotes=lambda w: each(W.QUOTES, comparison=passes[w.encoder_pass].comparisons)),
        by_name(words=lambda w: each(W.COMPARED, comparison=passes[w.encoder_pass].comparisons)),
    output:
        sample=W.SAMPLE,
        members=W.MEMBERS,
        sentences=W.REWRITTEN,
    wildcard_constraints:
        encoder_pass=one_of(passes.names("change")),


use rule _step as summarise_change with:
    input:
        by_name(corpus=inputs.divided_corpus, terms=inputs.terms, classes=W.CLASSES),
        by_name(compared=lambda w: {name: inputs.compared(name) for name in comparisons}),
        by_name(encoded=lambda w: {name: inputs.encoded_for(name) for name in comparisons}),
    output:
        folder=directory(W.EXTRA.format(extra="change")),
        section=W.SECTION.format(extra="change"),
    params:
        arguments=values(
            terms={"text": settings.text_settings},
            models=study.described(study.change.models),
            comparisons=comparisons,
            seed=settings.seed,
            corpus={"deduplicate": settings.deduplicate},
        ),
