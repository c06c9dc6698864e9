# The paper's grid with its 100 contexts a word, on 35 million words of open German text.
# docs/results.md has this study's results, and says where its texts come from.
#
# Measured: 100 minutes of processor time, 56 of them for the encoder with AVX-512 VNNI;
# 2.5 GB of memory for the largest job; 12 GB of disk.

seed: 1
language: german

text: {tokens: nltk}

# JSON Lines, with one article, novel or play in each line.
corpus:
  - path: corpora/wikipedia/*.jsonl.gz
  - path: corpora/klexikon/*.jsonl.gz
  - path: corpora/eltec/*.jsonl.gz
  - path: corpora/gerdracor/*.jsonl.gz

testsets:
  - {name: men, sample: 500}
  - schm280
  - simlex999
  - simlex-choice-derived
  - {name: morphynet-standin, sample: 12} # pairs for each relation
  - {name: nouns-standin, sample: 25}

static:
  - {name: word2vec-300, algorithm: word2vec, engine: fast, epochs: 5, dim: 300, window: 5, threads: 1}
  - {name: word2vec-768-w2, algorithm: word2vec, engine: fast, epochs: 5, dim: 768, window: 2, threads: 1}
  - {name: fasttext-300, algorithm: fasttext, engine: fast, epochs: 5, dim: 300, window: 5, threads: 1}
  - {name: fasttext-768-w2, algorithm: fasttext, engine: fast, epochs: 5, dim: 768, window: 2, threads: 1}

encoders:
  - name: gbert
    model: deepset/gbert-base
    revision: d50cb1df9660ff2de1af8a5362d322b3d5a1a28a
    contexts: 100
    precision: int8
    cells: [sum-median-median]

grid: all
faithfulness: false
