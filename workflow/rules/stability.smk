# Other seeds and resampled documents → every model again → the range of scores and neighbours.

RUNS = expand("{kind}-{n}", kind=["seed", "resample"], n=range(1, settings.stability.runs + 1))
IN_RUN = "work/extras/stability/{model}+{repeat}"


rule train_run:
    input:
        unpack(shards),
        stretches=STRETCHES,
    output:
        folder=directory(IN_RUN),
    log:
        "logs/train_run/{model}+{repeat}.log",
    conda:
        ENVS / "static.yaml"
    threads: lambda w: static[w.model].threads
    resources:
        mem_mb=costs.memory(estimates.train),
        runtime=costs.minutes(estimates.train),
    params:
        step=step(
            "stability.train.train_run",
            model=lambda w: static[w.model],
            run=lambda w: w.repeat,
            unit=settings.stability.unit,
            seed=settings.seed,
            deduplicate=settings.deduplicate,
        ),
        files=files,
    shell:
        COMMAND


rule sample_runs:
    input:
        unpack(shards),
        stretches=STRETCHES,
        words=ancient("work/words/{words}.json"),
        further=[FURTHER_WORDS] if "vocabulary" in extras.on else [],
    output:
        sample=SAMPLE,
        members="work/encoded/{encoder}/{words}/members.arrow",
    log:
        "logs/sample_runs/{encoder}-{words}.log",
    wildcard_constraints:
        encoder=one_of(passes_of("stability")),
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.whole_models),
        runtime=costs.minutes(estimates.whole_models),
    params:
        step=step(
            "stability.sample.sample_runs",
            runs=RUNS,
            unit=settings.stability.unit,
            contexts=lambda w: passes[w.encoder].contexts,
            seed=settings.seed,
        ),
        files=files,
    shell:
        COMMAND


rule summarise_stability:
    input:
        parts=expand(IN_RUN, model=extras.trained("stability"), repeat=RUNS),
        indexes=per_encoder("index.arrow", passes_of("stability")),
        vectors=vector_files(extras.models("stability")),
        shared_by_all=SHARED_BY_ALL,
        shared=expand(SHARED, testset=about.grid_testsets),
        words=rules.list_words.output.key,
        counts="work/counts.arrow",
        stretches=STRETCHES,
    output:
        folder=directory("results/stability"),
        section="work/extras/stability.json",
        shares="work/extras/stability.arrow",
    log:
        "logs/summarise_stability.log",
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.whole_models),
        runtime=costs.minutes(estimates.whole_models),
    params:
        step=step(
            "stability.summary.summarise",
            models=about.named(extras.models("stability")),
            encoders=extras.encoders("stability"),
            testsets=about.grid_testsets,
            runs=RUNS,
            unit=settings.stability.unit,
        ),
        files=files,
    shell:
        COMMAND
