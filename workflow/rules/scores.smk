# Vectors and items → the items that all models know → scores → Bayesian comparisons.

EVALUATION = "work/testsets/{testset}/evaluation.json"
EVALUATIONS = expand(EVALUATION, testset=study.testsets.scored)


rule share_items:
    input:
        items_file=ITEMS,
        vectors=VECTORS,
    output:
        shared=SHARED,
    log:
        "logs/share_items/{testset}.log",
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.evaluate),
        runtime=costs.minutes(estimates.evaluate),
    params:
        step=step("scoring.coverage.share_items"),
        files=files,
    shell:
        COMMAND


rule evaluate:
    input:
        items_file=ITEMS,
        shared=SHARED,
        vectors=VECTORS,
        unseen=expand(UNSEEN, model=with_unseen),
        counts="work/counts.arrow",
    output:
        evaluation=EVALUATION,
    log:
        "logs/evaluate/{testset}.log",
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.evaluate),
        runtime=costs.minutes(estimates.evaluate),
    params:
        step=step(
            "scoring.evaluate.evaluate",
            models=about.models + about.derived,
            seed=settings.seed,
            per_model=about.per_model,
        ),
        files=files,
    shell:
        COMMAND


rule collect_scores:
    input:
        evaluations=EVALUATIONS,
    output:
        scores="results/scores.tsv",
    log:
        "logs/collect_scores.log",
    localrule: True
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(costs.SMALL),
        runtime=costs.minutes(costs.SMALL),
    params:
        step=step("scoring.collect.write_scores", testsets=study.testsets.scored),
        files=files,
    shell:
        COMMAND


rule compare_models:
    input:
        evaluations=EVALUATIONS,
    output:
        comparisons="work/comparisons.json",
    log:
        "logs/compare_models.log",
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.compare),
        runtime=costs.minutes(estimates.compare),
    params:
        step=step(
            "compare.pairs.compare_models",
            testsets=study.testsets.scored,
            options=settings.comparison,
            seed=settings.seed,
        ),
        files=files,
    shell:
        COMMAND
