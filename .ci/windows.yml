# The Windows Python that the tests run under Wine.
channels: [conda-forge]
dependencies:
  - python=3.11.16
  - numpy=2.4.2
  - pandas=3.0.1
  - cloudpickle=3.1.2
  - pip
