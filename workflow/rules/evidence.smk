# Vectors and sentences → the word page, senses, axes and associations.

SENSES = "work/extras/senses.json"
LOOKED_UP = [*settings.exported, *(["recommended"] if "recommend" in extras.on else [])]


rule find_senses:
    input:
        unpack(shards),
        card=lambda w: CARD.format(encoder=next(iter(encoders))),
    output:
        senses=SENSES,
    log:
        "logs/find_senses.log",
    conda:
        ENVS / "senses.yaml"
    threads: EXTRACTION_THREADS
    resources:
        mem_mb=costs.memory(estimates.senses),
        runtime=costs.minutes(estimates.senses),
    params:
        step=step(
            "evidence.senses.find_senses",
            words=extras.evidence.senses,
            seed=settings.seed,
        ),
        files=files,
    shell:
        COMMAND


rule summarise_evidence:
    input:
        unpack(shards),
        counts="work/counts.arrow",
        words=rules.list_words.output.key,
        vectors=vector_files(LOOKED_UP),
        shared_by_all=SHARED_BY_ALL,
        senses=[SENSES] if extras.evidence.senses else [],
        shares=[rules.summarise_stability.output.shares] if "stability" in extras.on else [],
    output:
        folder=directory("results/evidence"),
        section="work/extras/evidence.json",
    log:
        "logs/summarise_evidence.log",
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.whole_models),
        runtime=costs.minutes(estimates.whole_models),
    params:
        step=step(
            "evidence.summary.summarise",
            models=LOOKED_UP,
            options=extras.evidence,
            named=extras.named_words,
            seed=settings.seed,
        ),
        files=files,
    shell:
        COMMAND
