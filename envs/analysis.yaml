channels:
  - conda-forge
dependencies:
  - python=3.12
  - pydantic=2.14.1
  - numpy=2.4.6
  - pyarrow=25.0.0
  - regex=2026.9.29
  - baycomp=1.0.2
  - jinja2=3.1.6
  - matplotlib-base=3.11.2
  - numba=0.68.0
  - pandas=3.0.6
  - scipy=1.17.1
  - ruamel.yaml=0.19.1
