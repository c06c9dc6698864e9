# Vectors → the models that the config derives from them, and the recommended one.

derived = {model.name: model for model in settings.derived}
thesaurus = study.testsets.thesaurus
THESAURUS = ["work/thesaurus.json"] if thesaurus else []


rule read_thesaurus:
    input:
        source=lambda w: source_file(thesaurus.sources[0]),
        testsets=expand(ITEMS, testset=planned),
    output:
        entries="work/thesaurus.json",
    log:
        "logs/read_thesaurus.log",
    conda:
        ENVS / "testsets.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(costs.ANALYSIS),
        runtime=costs.minutes(costs.ANALYSIS),
    params:
        step=step(
            "improve.thesaurus.read_thesaurus",
            recipe=lambda w: thesaurus.recipe,
            text=settings.text,
        ),
        files=files,
    shell:
        COMMAND


rule derive:
    input:
        sources=lambda w: vector_files(derived[w.model].of),
        thesaurus=lambda w: THESAURUS if derived[w.model].retrofit else [],
    output:
        vectors="results/vectors/{model}.bin",
    log:
        "logs/derive/{model}.log",
    wildcard_constraints:
        model=one_of(name for name, model in derived.items() if not model.start),
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.whole_models),
        runtime=costs.minutes(estimates.whole_models),
    params:
        step=step("improve.derive.derive", model=lambda w: derived[w.model]),
        files=files,
    shell:
        COMMAND


rule train_warm:
    input:
        text="work/training.txt",
        counts="work/counts.arrow",
        start=lambda w: f"results/vectors/{derived[w.model].start}.bin",
    output:
        vectors="results/vectors/{model}.bin",
    log:
        "logs/train_warm/{model}.log",
    wildcard_constraints:
        model=one_of(name for name, model in derived.items() if model.start),
    conda:
        ENVS / "static.yaml"
    threads: lambda w: static[derived[w.model].of[0]].threads
    resources:
        mem_mb=costs.memory(estimates.train),
        runtime=costs.minutes(estimates.train),
    params:
        step=step(
            "improve.warm.train_warm",
            model=lambda w: static[derived[w.model].of[0]],
            seed=settings.seed,
        ),
        files=files,
    shell:
        COMMAND


rule choose_model:
    """Unless it is asked for, it leaves the name free for a model of the config."""
    input:
        sources=VECTORS,
        shared=expand(SHARED, testset=extras.judged_on),
        thesaurus=THESAURUS,
    output:
        vectors=RECOMMENDED if "recommend" in extras.on else "work/extras/unasked.bin",
        folder=directory("results/recommend"),
        section="work/extras/recommend.json",
    log:
        "logs/choose_model.log",
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.whole_models),
        runtime=costs.minutes(estimates.whole_models),
    params:
        step=step(
            "improve.recommend.recommend",
            models=settings.exported,
            baseline=about.baseline,
            testsets=extras.judged_on,
            choose_on=settings.recommend.choose_on,
            seed=settings.seed,
        ),
        files=files,
    shell:
        COMMAND
