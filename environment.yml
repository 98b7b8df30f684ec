# For systems without Debian's packages. See docs/installing.md.
name: ghostsim
channels:
  - conda-forge
  - nodefaults
dependencies:
  # conda-forge's libraries do not link with the system's compiler.
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - graphviz
  - cli11
  - fmt
  - libboost-devel >=1.81
  - mimalloc
  - nlohmann_json
  - pugixml
  - xxhash
  # For the tests.
  - catch2 >=3
  - rapidcheck
  - git
  - jsonschema
