# Scores → analyses and claims → figures and the words' pages → the manifest and the report.

from importlib import metadata

from typetoken.core.hashing import fingerprint


use rule _step as analyse with:
    input:
        by_name(evaluations=each(W.EVALUATION, testset=study.testsets.scored)),
        by_name(grids=each(W.GRID, encoder=outline.grids, testset=outline.grid_testsets)),
        by_name(synonym_lists=inputs.synonym_lists),
        by_name(disguised_scores=lambda w: inputs.of_disguise(W.DISGUISED_SCORES), disguised_grids=lambda w: inputs.disguised_grids()),
        comparisons=W.COMPARISONS,
        counts=W.COUNTS,
    output:
        findings=W.FINDINGS,
        tables=directory(W.TABLES),
    params:
        arguments=values(outline=outline),


use rule _step as state_answer with:
    input:
        by_name(**inputs.sections),
        by_name(**inputs.contest),
        doubts=W.DOUBTS,
    output:
        answer=W.ANSWER,
    localrule: True


use rule _step as plot with:
    input:
        findings=W.FINDINGS,
    output:
        figures=directory(W.FIGURES),


use rule _step as word_pages with:
    input:
        by_name(corpus=inputs.divided_corpus, terms=inputs.terms, classes=inputs.classes),
        by_name(vectors=inputs.vector_files),
        by_name(shares=W.NEIGHBOUR_SHARES if settings.stability.run else None),
        by_name(compared=W.EXTRA.format(extra="change") if settings.change.run else None),
        sections=[W.SECTION.format(extra=extra.name) for extra in study.extras_showing_words],
        counts=W.COUNTS,
        shared_by_all=inputs.neighbour_sources,
    output:
        pages=W.WORD_PAGES,
    params:
        arguments=values(
            terms={"text": settings.text_settings},
            quotes=any(extra.quotes for extra in study.extras_showing_words),
            distilled=settings.encoder_models,
            corpus={"deduplicate": settings.deduplicate},
            seed=settings.seed,
        ),


use rule _step as manifest with:
    input:
        by_name(shards=inputs.shards, cards=each(W.CARD, encoder=study.encoders)),
        by_name(summaries=lambda w: inputs.summaries()),
        counts=W.COUNTS,
        results=[path for path in study.results if path not in (W.MANIFEST, W.REPORT)],
    output:
        manifest=W.MANIFEST,
    localrule: True
    params:
        arguments=values(
            config=settings.plain,
            given=study.sha256,
            downloads=list(study.downloads),
            corpus=corpus.paths,
            snakemake=metadata.version("snakemake"),
        ),


use rule _step as report with:
    input:
        by_name(**inputs.sections),
        by_name(word_pages=W.WORD_PAGES if study.extras_showing_words else None),
        by_name(**inputs.contest, figures=W.FIGURES if inputs.contest else None),
        doubts=W.DOUBTS,
        manifest=W.MANIFEST,
    output:
        report=W.REPORT,
    localrule: True
    params:
        arguments=values(outline=outline),


use rule _step as note_usage with:
    input:
        by_name(passes=lambda w: inputs.samples_in_use()),
        results=study.results,
    output:
        usage=W.USAGE.format(study=fingerprint(session.configs)),
    localrule: True
    params:
        arguments=values(configs=session.configs, given=list(study.sha256)),
