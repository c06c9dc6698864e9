# Nested samples of the corpus → static models of each → scores by size and by number of contexts.

SIZES = {f"{size:.15g}": size for size in settings.curves.sizes}
AT_SIZE = "work/extras/curves/{model}+{size}"


rule train_sample:
    input:
        unpack(shards),
        stretches=STRETCHES,
        counts="work/counts.arrow",
    output:
        folder=directory(AT_SIZE),
    log:
        "logs/train_sample/{model}+{size}.log",
    conda:
        ENVS / "static.yaml"
    threads: lambda w: static[w.model].threads
    resources:
        mem_mb=costs.memory(estimates.train),
        runtime=costs.minutes(estimates.train),
    params:
        step=step(
            "curves.train.train_sample",
            model=lambda w: static[w.model],
            size=lambda w: SIZES[w.size],
            seed=settings.seed,
            deduplicate=settings.deduplicate,
        ),
        files=files,
    shell:
        COMMAND


rule summarise_curves:
    input:
        parts=expand(AT_SIZE, model=extras.trained("curves"), size=SIZES),
        vectors=vector_files(extras.models("curves")),
        indexes=per_encoder("index.arrow", extras.encoders("curves")),
        shared=expand(SHARED, testset=about.grid_testsets),
        counts="work/counts.arrow",
    output:
        folder=directory("results/curves"),
        section="work/extras/curves.json",
    log:
        "logs/summarise_curves.log",
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.whole_models),
        runtime=costs.minutes(estimates.whole_models),
    params:
        step=step(
            "curves.summary.summarise",
            models=about.named(extras.models("curves")),
            encoders=extras.encoders("curves"),
            testsets=about.grid_testsets,
            sizes=list(SIZES.values()),
            seed=settings.seed,
        ),
        files=files,
    shell:
        COMMAND
