# Ehrmanntraut et al. (2021) in full, and the whole grid on all of it. For a cluster.
#
# Estimated for 21 billion words and 47,392 test words (method in docs/performance.md):
#   time    4,900 core-hours of static training, 12 of tokenising and 5 for the grid;
#           for the encoder, 62 core-hours or 1 to 3 GPU-hours
#   memory  300 GB for the largest static model, 34 GB for counting, 4 GB for a grid job
#   disk    1.1 TB: 60 GB of OSCAR, 160 GB of shards, 155 GB of training text,
#           285 GB of encoder states and 460 GB of static vectors
# The static models use the libraries, as the paper does. The longest takes 86 hours on 32 cores,
# in one piece. With 'engine: fast' in their place:
#   time    640 core-hours of static training; the longest takes 10 hours, and can resume
#   memory  220 GB for the largest static model
#   disk    no training text, but up to 170 GB for the saved state of each model in training
# The paper keeps the libraries' min_count of 5. A higher one saves most of the memory and vectors.

seed: 1
language: german

text: {tokens: nltk}

corpus:
  # The paper's release is OSCAR 2019, deduplicated. It is gated: see docs/data.md.
  - path: oscar/de_part_*.txt.gz
  # Or, with access on the model hub, a later release:
  # - {hf: oscar-corpus/OSCAR-2301, files: ["de_meta/de_meta_part_*.jsonl.zst"]}

# Fill in the paths of the licensed sources. Without them, the study runs on the other sets.
# 'vocabulary: paper' cuts a built set to the paper's 47,392 words.
testsets:
  - men
  - schm280-original
  - simlex999-original
  - toefl
  - name: duden
    # path: licensed/duden-synonyme.epub
    # norms: licensed/affective_norms.txt
    vocabulary: paper
  - name: germanet
    # path: licensed/GN_V140_XML
    vocabulary: paper
  - name: wiktionary # the latest dump; the paper's, of 2021-07-01, is no longer served
    vocabulary: paper

synonyms: [germanet, duden] # with the paths given above

static:
  - {name: word2vec-300, algorithm: word2vec, engine: library, epochs: 5, dim: 300, window: 5, threads: 32}
  - {name: word2vec-300-w2, algorithm: word2vec, engine: library, epochs: 5, dim: 300, window: 2, threads: 32}
  - {name: word2vec-768, algorithm: word2vec, engine: library, epochs: 5, dim: 768, window: 5, threads: 32}
  - {name: word2vec-768-w2, algorithm: word2vec, engine: library, epochs: 5, dim: 768, window: 2, threads: 32}
  - {name: fasttext-300, algorithm: fasttext, engine: library, epochs: 5, dim: 300, window: 5, threads: 32}
  - {name: fasttext-300-w2, algorithm: fasttext, engine: library, epochs: 5, dim: 300, window: 2, threads: 32}
  - {name: fasttext-768, algorithm: fasttext, engine: library, epochs: 5, dim: 768, window: 5, threads: 32}
  - {name: fasttext-768-w2, algorithm: fasttext, engine: library, epochs: 5, dim: 768, window: 2, threads: 32}

encoders:
  - name: gbert
    model: deepset/gbert-base
    revision: d50cb1df9660ff2de1af8a5362d322b3d5a1a28a
    contexts: 100
    precision: float32 # as in the paper, on any machine
    cells: [sum-median-median]
    jobs: 8 # extraction runs on up to this many GPUs

grid: all
faithfulness: false # the paper has no disguised scores; they would train each fastText model again
