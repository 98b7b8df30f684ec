# For the driver, the scheduler and the workers alike. See docs/clusters.md.
name: ghostsim-dask
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Tasks travel as bytecode, which differs between versions of Python.
  - python =3.14
  - distributed >=2026.8
