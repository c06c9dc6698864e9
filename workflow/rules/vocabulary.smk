# Word counts → every frequent word. The usual rules sample, encode and distil them in a pass of
# their own, so the distilled models' vector files hold the whole vocabulary.

FURTHER_WORDS = "work/extras/vocabulary/{words}.json"


rule list_vocabulary:
    input:
        counts="work/counts.arrow",
        listed=ancient("work/words/{words}.json"),
    output:
        words=FURTHER_WORDS,
    log:
        "logs/list_vocabulary/{words}.log",
    priority: 8
    conda:
        ENVS / "corpus.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.count),
        runtime=costs.minutes(estimates.count),
    params:
        step=step(
            "vocabulary.words.list_vocabulary",
            min_count=settings.vocabulary.min_count,
            max_words=settings.vocabulary.max_words,
        ),
        files=files,
    shell:
        COMMAND


rule summarise_vocabulary:
    input:
        vectors=VECTORS,
        counts="work/counts.arrow",
        samples=per_encoder("sample.arrow"),
        further=per_encoder("sample.arrow", passes_of("vocabulary")),
    output:
        folder=directory("results/vocabulary"),
        section="work/extras/vocabulary.json",
    log:
        "logs/summarise_vocabulary.log",
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.whole_models),
        runtime=costs.minutes(estimates.whole_models),
    params:
        step=step(
            "vocabulary.summary.summarise",
            models=settings.exported,
            encoders=list(encoders),
        ),
        files=files,
    shell:
        COMMAND
