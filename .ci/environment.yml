# What the script tests, the peer benchmarks and their linters need.
channels: [conda-forge]
dependencies:
  - python=3.12.15
  - numpy=2.5.4
  - scipy=1.18.1
  - joblib=1.5.3
  - lap=0.5.12
  - pot=0.9.6.post1
  - ruff=0.16.9
  - mypy=1.20.0
  - r-base=4.5.3
  - r-lintr=3.3.0_1
