channels:
  - conda-forge
dependencies:
  - python=3.12
  - pydantic=2.14.1
  - numpy=2.4.6
  - pyarrow=25.0.0
  - pytorch-gpu=2.13.0
  - transformers=5.17.0
  - numba=0.68.0
  - h5py=3.16.0
  - safetensors=0.8.0
