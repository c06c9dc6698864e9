channels:
  - conda-forge
dependencies:
  - python=3.12
  - pydantic=2.14.1
  - numpy=2.4.6
  - pyarrow=25.0.0
  - fasttext=0.9.2
  - gensim=4.4.0
  - numba=0.68.0
  - llvmlite=0.50.0
  - msgpack-python=1.2.3
  - scipy=1.17.1
  - backports.zstd=1.7.0
  - chardet=7.4.3
