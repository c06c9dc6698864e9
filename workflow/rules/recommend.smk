# Vectors and rated items → the recommended model, and the faithful one.

from typetoken.extras.recommend.candidates import WIDE_COUNTS


use rule _static_step as count_widely with:
    input:
        text=W.TRAINING_TEXT,
        counts=W.COUNTS,
    output:
        vectors=W.WIDE_COUNTS,
    params:
        arguments=values(model=WIDE_COUNTS, min_count=study.disguise.min_count, seed=settings.seed),


use rule _step as place_candidate with:
    input:
        by_name(lexicon=lambda w: inputs.encoded(w.encoder, "lexicon")),
        by_name(disguise=lambda w: inputs.of_disguise(W.DISGUISE)),
        text=W.TRAINING_TEXT,
    output:
        vectors=W.PLACED,
    params:
        arguments=values(window=WIDE_COUNTS.window),


use rule _step as choose_model with:
    input:
        by_name(sources=inputs.vectors, thesaurus=W.THESAURUS if settings.thesaurus else None),
        by_name(disguised=lambda w: inputs.faithful_candidates()),
        by_name(shared=each(W.SHARED, testset=study.extras["recommend"].testsets)),
    output:
        **each(W.VECTORS, model=study.extras["recommend"].chosen_models),
        folder=directory(W.EXTRA.format(extra="recommend")),
        section=W.SECTION.format(extra="recommend"),
    params:
        arguments=values(
            outline=outline,
            choose_on=settings.recommend.choose_on,
            min_count=study.disguise.min_count,
        ),
