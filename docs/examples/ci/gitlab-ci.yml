# Copy this to .gitlab-ci.yml, and install-ghostsim.sh to ci/. Set GHOSTSIM_DEB or
# GHOSTSIM_REPOSITORY as a variable of the project, and add a nightly pipeline schedule.
variables:
  # Your scenarios and your engine's settings.
  SCENARIOS: ci/scenarios
  CONFIG: res/server/bw.xml
  GATE_RUNS: "5000"
  # For all shards together.
  NIGHTLY_RUNS: "1000000"

.ghostsim:
  image: debian:12
  before_script:
    - sh ci/install-ghostsim.sh

.results:
  artifacts:
    when: always
    paths:
      - results
    reports:
      junit: results/*.xml

ghostsim-gate:
  extends: [.ghostsim, .results]
  rules:
    - if: $CI_PIPELINE_SOURCE != "schedule"
  script:
    - ghostsim run "$SCENARIOS" --junit results/scenarios.xml
    - |
      ghostsim fuzz --config "$CONFIG" --seed 1 --runs "$GATE_RUNS" \
        --out results/failures --junit results/fuzz.xml --summary results/fuzz.md

ghostsim-shard:
  extends: .ghostsim
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  parallel: 4
  timeout: 2h
  script:
    # The pipeline's id is the same for every shard and for a retry, and new each night.
    # Status 1 means that the shard found something, which the report tells.
    - |
      ghostsim fuzz --config "$CONFIG" --seed "$CI_PIPELINE_ID" --runs "$NIGHTLY_RUNS" \
        --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --json > "shard-$CI_NODE_INDEX.json" || [ $? -eq 1 ]
  artifacts:
    paths:
      - shard-*.json

ghostsim-report:
  extends: [.ghostsim, .results]
  needs: [ghostsim-shard]
  rules:
    # If a shard is lost, the others still count, and the verdict is at best inconclusive.
    - if: $CI_PIPELINE_SOURCE == "schedule"
      when: always
  script:
    - |
      ghostsim merge shard-*.json \
        --out results/failures --junit results/nightly.xml --summary results/nightly.md
