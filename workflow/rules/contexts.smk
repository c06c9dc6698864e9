# A pass's words → the sample of their occurrences that its encoder reads.


use rule _step as sample_contexts with:
    input:
        by_name(shards=lambda w: inputs.bundle(w.bundle)),
        words=lambda w: passes[w.encoder_pass].word_list(w.key),
    output:
        sample=W.BUNDLE,
    priority: 8
    params:
        arguments=values(contexts=lambda w: passes[w.encoder_pass].encoder.contexts, seed=settings.seed),


use rule sample_contexts as merge_contexts with:
    input:
        bundles=expand(W.BUNDLE, bundle=corpus.bundles, allow_missing=True),
    output:
        sample=W.SAMPLE,
    wildcard_constraints:
        encoder_pass=one_of(passes.names("main", "vocabulary")),


use rule _step as isolate_words with:
    input:
        by_name(words=lambda w: passes[w.encoder_pass].word_list(w.key)),
        by_name(counts=lambda w: W.COUNTS if passes[w.encoder_pass].kind == "lexicon" else None),
    output:
        sample=W.SAMPLE,
        sentences=W.REWRITTEN,
    wildcard_constraints:
        encoder_pass=one_of(passes.names("alone", "lexicon")),
    priority: 8
    params:
        arguments=values(min_count=study.disguise.min_count),
