# The words that the extras' sections show → what the report says on each one's page.

SHOWING_WORDS = [extra for extra in study.extras_on if extra.shows_words]


rule word_pages:
    input:
        unpack(by_name(shards=shards(), classes=CLASSES)),
        unpack(by_name(vectors=each(W.VECTORS, model=settings.vector_files))),
        unpack(by_name(shares=W.NEIGHBOUR_SHARES if extras["stability"].on else None)),
        unpack(by_name(compared=COMPARED_GROUPS, groups=GROUPS_OF, stretches=W.STRETCHES if change.on else None)),
        sections=[W.SECTION.format(extra=extra.name) for extra in SHOWING_WORDS],
        counts=W.COUNTS,
        shared_by_all=SHARED_BY_ALL,
    output:
        pages=W.WORD_PAGES,
    log:
        "logs/word_pages.log",
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=costs.memory(estimates.whole_models),
        runtime=costs.minutes(estimates.whole_models),
    params:
        step=step(
            "report.word_pages",
            text=settings.text_settings,
            quotes=any(extra.quotes for extra in SHOWING_WORDS),
            deduplicate=settings.deduplicate,
            seed=settings.seed,
        ),
        files=files,
    shell:
        COMMAND
