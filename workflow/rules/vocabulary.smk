# Word counts → every frequent word. The usual rules sample, encode and distil them in a pass of
# their own, so the distilled models' vector files hold the whole vocabulary.


use rule _corpus_step as list_vocabulary with:
    input:
        counts=W.COUNTS,
        listed=W.WORDS,
    output:
        words=W.FURTHER_WORDS,
    params:
        arguments=values(min_count=settings.vocabulary.min_count, max_words=settings.vocabulary.max_words),


use rule _step as summarise_vocabulary with:
    input:
        by_name(vectors=inputs.vectors),
        by_name(samples=lambda w: inputs.of_passes("main", W.SAMPLE)),
        by_name(further=lambda w: inputs.of_passes("vocabulary", W.SAMPLE)),
        counts=W.COUNTS,
    output:
        folder=directory(W.EXTRA.format(extra="vocabulary")),
        section=W.SECTION.format(extra="vocabulary"),
