# Sources → each test set's items.

planned = study.testsets.planned
ITEMS = "work/testsets/{testset}/items.json"
SHARED = "work/testsets/{testset}/shared.json"  # the items that all models know


rule build_testset:
    input:
        sources=lambda w: [source_file(file) for file in planned[w.testset].sources],
        counts=lambda w: ["work/counts.arrow"] if planned[w.testset].recipe.min_count else [],
    output:
        items_file=ITEMS,
    log:
        "logs/build_testset/{testset}.log",
    priority: 8
    conda:
        ENVS / "testsets.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.build),
        runtime=costs.minutes(estimates.build),
    params:
        step=step(
            "testsets.build.build_testset",
            recipe=lambda w: planned[w.testset].recipe,
            seed=settings.seed,
            text=settings.text,
        ),
        files=files,
    shell:
        COMMAND
