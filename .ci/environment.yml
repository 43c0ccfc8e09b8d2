# What the script tests, the client packages, the peer benchmarks and their linters need.
channels: [conda-forge]
dependencies:
  - python=3.12.15
  - numpy=2.5.4
  - scipy=1.18.1
  - joblib=1.5.3
  - pandas=3.0.6
  - pandas-stubs=3.0.0.260204
  - cloudpickle=3.1.2
  - hatchling=1.32.4
  - pip=26.2.1
  - pytest=9.1.1
  - psutil=7.2.2
  - ipykernel=7.4.0
  - lap=0.5.12
  - pot=0.9.6.post1
  - ruff=0.16.9
  - mypy=1.20.0
  - r-base=4.5.3
  - r-lintr=3.3.0_1
