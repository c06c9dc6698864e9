# Stored states → the vectors of the chosen cells, and every cell's score.

GRID = "work/testsets/{testset}/grid-{encoder}.arrow"
GRIDS = expand(GRID, encoder=about.grids, testset=about.grid_testsets)
distilled = {model.name: model for model in about.models if model.distilled}


rule distil:
    input:
        unpack(whole_vocabulary),
        index_file=lambda w: encoded(distilled[w.model].encoder, "index.arrow"),
    output:
        vectors="results/vectors/{model}.bin",
    log:
        "logs/distil/{model}.log",
    wildcard_constraints:
        model=one_of(distilled),
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.distil),
        runtime=costs.minutes(estimates.distil),
    params:
        step=step("grid.export.export_cell", cell=lambda w: distilled[w.model].cell),
        files=files,
    shell:
        COMMAND


rule score_grid:
    input:
        index_file=lambda w: encoded(w.encoder, "index.arrow"),
        shared=SHARED,
    output:
        scores=GRID,
    log:
        "logs/score_grid/{encoder}-{testset}.log",
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.grid),
        runtime=costs.minutes(estimates.grid),
    params:
        step=step("grid.score.score_grid", extent=settings.grid),
        files=files,
    shell:
        COMMAND


rule collect_grid:
    input:
        grids=GRIDS,
    output:
        table="results/grid.tsv",
    log:
        "logs/collect_grid.log",
    localrule: True
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(costs.SMALL),
        runtime=costs.minutes(costs.SMALL),
    params:
        step=step(
            "scoring.collect.write_grid",
            encoders=about.grids,
            testsets=about.grid_testsets,
        ),
        files=files,
    shell:
        COMMAND
