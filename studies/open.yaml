# The paper's analyses from open data alone, for a workstation.
#
# Estimated for 35 million words and 12,000 test words (method in docs/performance.md):
#   time    1.1 core-hours of static training and 1 for the grid;
#           for the encoder, at most 16 core-hours or about a quarter of a GPU-hour
#   memory  8 GB for the largest job
#   disk    at most 75 GB, nearly all of it encoder states; half that with precision: bfloat16

seed: 1
language: german

corpus:
  - hf: HuggingFaceFW/fineweb-2 # web text, ODC-By
    files: [data/deu_Latn/test/000_00000.parquet]
    field: text

# Each also takes a local copy:  {name: men, path: MEN_dataset_de_full.tsv}
testsets:
  - men
  - schm280
  - gur350
  - simlex999
  - {name: openthesaurus-standin, sample: 1000} # for Duden
  - {name: morphynet-standin, sample: 100} # for Wiktionary's derivations; pairs per relation
  - {name: nouns-standin, sample: 300} # for Wiktionary's inflections

synonyms: [openthesaurus]

static:
  - {name: word2vec-300, algorithm: word2vec, dim: 300, window: 5}
  - {name: word2vec-768, algorithm: word2vec, dim: 768, window: 5}
  - {name: fasttext-300, algorithm: fasttext, dim: 300, window: 5}
  - {name: fasttext-768-w2, algorithm: fasttext, dim: 768, window: 2}
  - {name: ppmi, algorithm: ppmi, dim: 300, window: 5}

encoders:
  - name: gbert
    model: deepset/gbert-base
    revision: d50cb1df9660ff2de1af8a5362d322b3d5a1a28a
    contexts: 100
    cells: [sum-median-median]

grid: all
