# Vectors → the models that the config derives from them. Those with a `start` are trained as static ones.


use rule _step as derive with:
    input:
        by_name(sources=lambda w: each(W.VECTORS, model=study.derived[w.model].of)),
        by_name(thesaurus=lambda w: W.THESAURUS if study.derived[w.model].retrofit else None),
    output:
        vectors=W.VECTORS,
    wildcard_constraints:
        model=one_of(model.name for model in settings.derived if model.of and not model.start),
    params:
        arguments=values(model=lambda w: study.derived[w.model]),


use rule _step as place_words with:
    input:
        by_name(lexicon=lambda w: inputs.encoded(study.derived[w.model].through, "lexicon")),
        by_name(disguise=lambda w: inputs.of_disguise(W.DISGUISE)),
        text=W.TRAINING_TEXT,
    output:
        vectors=W.VECTORS,
    wildcard_constraints:
        model=one_of(model.name for model in settings.derived if model.through),
    params:
        arguments=values(window=lambda w: study.derived[w.model].window),
