# Scores → analyses and claims → figures → the manifest and the report.

USAGE = f"work/studies/{fingerprint(CONFIGS)}.arrow"
SHARD_FILES = expand([SENTENCES, COUNTS], shard=corpus.shards)
PASSES_USED = [*encoders, *(name for extra in extras.on for name in passes_of(extra))]
MODELS_OF_PARTS = {
    "curves": rules.summarise_curves.input.parts,
    "stability": rules.summarise_stability.input.parts,
    "change": rules.summarise_change.input.parts,
}


rule analyse:
    input:
        evaluations=EVALUATIONS,
        synonym_lists=expand(EVALUATION, testset=study.testsets.synonyms),
        grids=GRIDS,
        comparisons="work/comparisons.json",
    output:
        findings="work/findings.json",
        tables=directory("results/tables"),
    log:
        "logs/analyse.log",
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(costs.ANALYSIS),
        runtime=costs.minutes(costs.ANALYSIS),
    params:
        step=step("analysis.analyse.analyse", about=about),
        files=files,
    shell:
        COMMAND


rule plot:
    input:
        findings="work/findings.json",
    output:
        figures=directory("results/figures"),
    log:
        "logs/plot.log",
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(costs.SMALL),
        runtime=costs.minutes(costs.SMALL),
    params:
        step=step("report.figures.draw_figures"),
        files=files,
    shell:
        COMMAND


rule manifest:
    input:
        counts="work/counts.arrow",
        cards=expand(CARD, encoder=encoders),
        summaries=per_encoder("summary.json"),
        after=["results/scores.tsv", "results/figures", *EXTRAS],
    output:
        manifest="results/manifest.json",
    log:
        "logs/manifest.log",
    localrule: True
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(costs.SMALL),
        runtime=costs.minutes(costs.SMALL),
    params:
        step=step(
            "running.manifest.write_manifest",
            config=settings.plain,
            inputs=study.input_hashes,
            corpus=[file.located.path for file in corpus.files.values()],
            shards=SHARD_FILES,
            snakemake=metadata.version("snakemake"),
        ),
        files=files,
    shell:
        COMMAND


rule report:
    input:
        findings="work/findings.json",
        figures="results/figures",
        manifest="results/manifest.json",
        sections=expand("work/extras/{extra}.json", extra=extras.on),
        folders=EXTRAS,
    output:
        report="results/report.html",
    log:
        "logs/report.log",
    localrule: True
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(costs.SMALL),
        runtime=costs.minutes(costs.SMALL),
    params:
        step=step("report.page.write_report", about=about),
        files=files,
    shell:
        COMMAND


rule note_usage:
    input:
        samples=per_encoder("sample.arrow", PASSES_USED),
        summaries=per_encoder("summary.json", PASSES_USED),
        after="results/manifest.json",
    output:
        usage=USAGE,
    log:
        "logs/note_usage.log",
    localrule: True
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(costs.SMALL),
        runtime=costs.minutes(costs.SMALL),
    params:
        step=step(
            "running.usage.note_usage",
            configs=CONFIGS,
            files=[
                *SHARD_FILES,
                *study.downloads,
                *expand("work/testsets/{name}", name=planned),
                *expand([SUBWORDS, UNSEEN], model=[*static, *study.imported]),
                *(part for extra in extras.on for part in MODELS_OF_PARTS.get(extra, ())),
            ],
        ),
        files=files,
    shell:
        COMMAND
