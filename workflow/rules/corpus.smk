# Corpus files → shards of tokenised sentences → word counts, and the documents' stretches.

SENTENCES = "work/shards/{shard}.sentences.arrow"
COUNTS = "work/shards/{shard}.counts.arrow"
STRETCHES = "work/stretches.arrow"


rule split:
    input:
        raw=lambda w: source_file(corpus.files[w.file].located),
        side_tables=lambda w: side_tables(w.file),
    output:
        parts=temp(directory("work/parts/{file}")),
    log:
        "logs/split/{file}.log",
    conda:
        ENVS / "corpus.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.split),
        runtime=costs.minutes(estimates.split),
    params:
        step=step(
            "corpus.split.split",
            reading=lambda w: corpus.files[w.file].reading,
            text=settings.text,
        ),
        files=files,
    shell:
        COMMAND


rule tokenise:
    input:
        raw=raw_text,
        side_tables=lambda w: side_tables(corpus.shards[w.shard].file),
        punkt=study.punkt.path,
    output:
        sentences=SENTENCES,
        counts=COUNTS,
    log:
        "logs/tokenise/{shard}.log",
    conda:
        ENVS / "corpus.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.tokenise),
        runtime=costs.minutes(estimates.tokenise),
    params:
        step=step(
            "corpus.tokenise.tokenise",
            reading=lambda w: corpus.files[corpus.shards[w.shard].file].reading,
            part=lambda w: corpus.shards[w.shard].part,
            language=settings.language,
            text=settings.text,
        ),
        files=files,
    shell:
        COMMAND


rule count_words:
    input:
        shards=expand(COUNTS, shard=corpus.shards),
        distinct=expand(SENTENCES, shard=corpus.shards if settings.deduplicate else []),
    output:
        counts="work/counts.arrow",
    log:
        "logs/count_words.log",
    conda:
        ENVS / "corpus.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.count),
        runtime=costs.minutes(estimates.count),
    params:
        step=step("corpus.counts.merge_counts"),
        files=files,
    shell:
        COMMAND


rule list_stretches:
    input:
        sentences=expand(SENTENCES, shard=corpus.shards),
    output:
        stretches=STRETCHES,
    log:
        "logs/list_stretches.log",
    conda:
        ENVS / "corpus.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.scan),
        runtime=costs.minutes(estimates.scan),
    params:
        step=step("subcorpus.stretches.list_stretches"),
        files=files,
    shell:
        COMMAND
