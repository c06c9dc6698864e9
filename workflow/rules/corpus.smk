# Corpus files → shards of tokenised sentences → word counts, and the documents' stretches.


use rule _corpus_step as split with:
    input:
        raw=lambda w: corpus.files[w.file].paths[0],
        side_tables=lambda w: corpus.files[w.file].side_table_paths,
    output:
        portions=temp(directory(W.PORTIONS)),
    params:
        arguments=values(
            reading=lambda w: corpus.files[w.file].reading,
            folders=lambda w: corpus.files[w.file].folders,
            text=settings.text_settings.for_tokens,
        ),


use rule _corpus_step as tokenise with:
    input:
        raw=lambda w: inputs.raw_text(w.shard),
        side_tables=lambda w: corpus.file_of(w.shard).side_table_paths,
        punkt=study.punkt.path,
    output:
        sentences=W.SENTENCES,
        counts=W.TYPES,
        tally=W.TALLY,
    params:
        arguments=values(
            reading=lambda w: corpus.file_of(w.shard).reading,
            folders=lambda w: corpus.file_of(w.shard).folders,
            portion=lambda w: corpus.shards[w.shard].portion,
            text=settings.text_settings.for_tokens,
        ),


use rule _corpus_step as count_words with:
    input:
        by_name(shards=inputs.shards),
    output:
        counts=W.COUNTS,
    params:
        arguments=values(deduplicate=settings.deduplicate),


use rule _corpus_step as list_stretches with:
    input:
        sentences=inputs.sentences,
    output:
        stretches=W.STRETCHES,
