channels:
  - conda-forge
dependencies:
  - python=3.12
  - pydantic=2.14.1
  - huggingface_hub=1.32.0
  - pip=26.2.1
  - requests=2.34.2
  - lxml=6.1.3
  - backports.zstd=1.7.0
