# Stored states → the vectors of the chosen cells, and every cell's score.


use rule _step as distil with:
    input:
        by_name(vocabulary=lambda w: inputs.index(study.distilled[w.model].encoder, "vocabulary")),
        by_name(counts=W.COUNTS if settings.vocabulary.run else None),
        index_file=lambda w: inputs.index(study.distilled[w.model].encoder),
    output:
        vectors=W.VECTORS,
    wildcard_constraints:
        model=one_of(study.distilled),
    params:
        arguments=values(cell=lambda w: study.distilled[w.model].cell),


use rule _step as score_grid with:
    input:
        index_file=lambda w: inputs.index(w.encoder),
        shared=W.SHARED,
    output:
        scores=W.GRID,
    params:
        arguments=values(extent=settings.grid),


use rule _step as collect_grid with:
    input:
        by_name(grids=each(W.GRID, encoder=outline.grids, testset=outline.grid_testsets)),
    output:
        table=W.GRID_SCORES,
    localrule: True
