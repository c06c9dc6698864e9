# Shards of word forms → each form's term → shards of terms; and the word classes.


use rule _terms_step as choose_terms with:
    input:
        by_name(shards=inputs.form_shards),
    output:
        terms=W.TERMS,
    params:
        arguments=values(text=settings.text_settings, merged=study.terms.merged, phrases=study.terms.phrases),


use rule _terms_step as apply_terms with:
    input:
        by_name(forms=lambda w: inputs.form_shards[w.shard]),
        terms=W.TERMS,
    output:
        sentences=W.TERM_SENTENCES,
        counts=W.TERM_TYPES,
    params:
        arguments=values(text=settings.text_settings),


use rule _terms_step as list_terms with:
    input:
        by_name(shards=inputs.shards),
        terms=W.TERMS,
    output:
        table=W.TERMS_TABLE,


use rule _terms_step as examine_words with:
    input:
        by_name(types=inputs.by_source(W.TYPES), tallies=inputs.by_source(W.TALLY)),
    output:
        doubts=W.DOUBTS,
    params:
        arguments=values(language=settings.language),


use rule _terms_step as classify_words with:
    input:
        by_name(shards=inputs.form_shards, terms=inputs.terms),
        indirect=W.COUNTS,  # which an empty corpus lacks
    output:
        classes=W.CLASSES,
    params:
        arguments=values(terms={"text": settings.text_settings}, leave_out=study.terms.leave_out),


use rule _terms_step as list_classes with:
    input:
        classes=W.CLASSES,
    output:
        table=W.CLASSES_TABLE,
