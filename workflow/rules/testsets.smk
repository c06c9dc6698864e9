# Sources → each test set's items → the words to distil; and the thesaurus.
#
# What follows the word list is named after its content: a new rating
# rewrites the items, but leaves samples and states as they are.


use rule _step as build_testset with:
    input:
        by_name(terms=inputs.terms, sources=lambda w: study.testsets.planned[w.testset].paths),
        by_name(counts=lambda w: W.COUNTS if study.testsets.planned[w.testset].recipe.min_count else None),
    output:
        items_file=W.ITEMS,
    priority: 8
    conda:
        ENVS / "testsets.yaml"
    params:
        arguments=values(
            recipe=lambda w: study.testsets.planned[w.testset].recipe,
            seed=settings.seed,
            terms={"text": settings.text_settings},
        ),


checkpoint list_words:
    input:
        by_name(terms=inputs.terms),
        testsets=expand(W.ITEMS, testset=study.testsets.planned),
        lists=[file.path for file in study.word_lists],
    output:
        key=W.WORDS_KEY,
    priority: 8
    localrule: True
    conda:
        ENVS / "testsets.yaml"
    resources:
        mem_mb=estimates.memory,
        runtime=estimates.minutes,
    params:
        arguments=values(terms={"text": settings.text_settings}, named=study.named_words),
        files=files,
    shell:
        COMMAND


use rule _step as read_thesaurus with:
    input:
        by_name(terms=inputs.terms, testsets=each(W.ITEMS, testset=study.testsets.planned)),
        source=lambda w: study.testsets.thesaurus.paths["source"],
    output:
        entries=W.THESAURUS,
    conda:
        ENVS / "testsets.yaml"
    params:
        arguments=values(recipe=lambda w: study.testsets.thesaurus.recipe, terms={"text": settings.text_settings}),
