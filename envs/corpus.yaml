channels:
  - conda-forge
dependencies:
  - python=3.12
  - pydantic=2.14.1
  - numpy=2.4.6
  - pyarrow=25.0.0
  - regex=2026.9.29
  - nltk=3.10.3
  - backports.zstd=1.7.0
  - lxml=6.1.3
  - openpyxl=3.1.5
  - python-calamine=0.6.1
  - chardet=7.4.3
  - conllu=6.0.0
  - markdown-it-py=4.2.0
  - python-docx=1.2.0
  - striprtf=0.0.29
  - pypdfium2=5.6.0
