# Each file in questions/ → its figure, its tables and its section of the report.

saved = study.questions


use rule _step as answer_question with:
    input:
        indirect=lambda w: inputs.of_question(w.question),
    output:
        folder=directory(W.REPLY),
        section=W.REPLY_SECTION,
    wildcard_constraints:
        question=one_of(saved.each),
    conda:
        ENVS / "senses.yaml"
    threads: lambda wildcards: ENCODER_THREADS if wildcards.question in saved.encoders else 1
    params:
        arguments=values(
            name=lambda w: w.question,
            question=lambda w: saved.each[w.question].plain,
            config=settings.plain,
            shards=list(corpus.shards),
            depends_on=lambda w: saved.depends_on(saved.each[w.question]),
        ),
