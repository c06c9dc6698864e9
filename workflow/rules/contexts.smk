# Test sets → the words to distil → each word's sampled occurrences.
#
# What follows the word list is named after its content, not tied to its date: a new rating
# rewrites the items, but leaves samples and states as they are.

BUNDLE = "work/encoded/{encoder}/{words}/bundle-{bundle}.arrow"
SAMPLE = "work/encoded/{encoder}/{words}/sample.arrow"


checkpoint list_words:
    input:
        testsets=expand(ITEMS, testset=planned),
        lists=[source_file(file) for file in study.word_lists],
    output:
        key="work/words.json",
    log:
        "logs/list_words.log",
    priority: 8
    localrule: True
    conda:
        ENVS / "testsets.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(costs.SMALL),
        runtime=costs.minutes(costs.SMALL),
    params:
        step=step(
            "contexts.words.list_words",
            text=settings.text,
            contents=[file.identity for file in study.word_lists],
            named=extras.named_words,
        ),
        files=files,
    shell:
        COMMAND


rule sample_contexts:
    input:
        sentences=lambda w: expand(SENTENCES, shard=corpus.bundles[w.bundle]),
        counts=lambda w: expand(COUNTS, shard=corpus.bundles[w.bundle]),
        words=words_to_sample,
    output:
        sample=BUNDLE,
    log:
        "logs/sample_contexts/{encoder}-{words}-{bundle}.log",
    priority: 8
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.sample),
        runtime=costs.minutes(estimates.sample),
    params:
        step=step(
            "contexts.sample.sample_shards",
            contexts=lambda w: passes[w.encoder].contexts,
            seed=settings.seed,
        ),
        files=files,
    shell:
        COMMAND


rule merge_contexts:
    input:
        parts=expand(BUNDLE, bundle=corpus.bundles, allow_missing=True),
    output:
        sample=SAMPLE,
    log:
        "logs/merge_contexts/{encoder}-{words}.log",
    wildcard_constraints:
        encoder=one_of([*encoders, *passes_of("vocabulary")]),
    priority: 8
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(costs.SMALL),
        runtime=costs.minutes(costs.SMALL),
    params:
        step=step(
            "contexts.sample.merge_samples",
            contexts=lambda w: passes[w.encoder].contexts,
            seed=settings.seed,
        ),
        files=files,
    shell:
        COMMAND
