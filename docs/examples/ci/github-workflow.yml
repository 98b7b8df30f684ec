# Copy this to .github/workflows/ghostsim.yml, and install-ghostsim.sh to ci/.
name: ghostsim

on:
  push:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  # Set one of these as a variable of the repository.
  GHOSTSIM_DEB: ${{ vars.GHOSTSIM_DEB }}
  GHOSTSIM_REPOSITORY: ${{ vars.GHOSTSIM_REPOSITORY }}
  GHOSTSIM_REF: ${{ vars.GHOSTSIM_REF }}
  # Your scenarios and your engine's settings.
  SCENARIOS: ci/scenarios
  CONFIG: res/server/bw.xml
  GATE_RUNS: 5000
  # For all shards together.
  NIGHTLY_RUNS: 1000000

jobs:
  gate:
    if: github.event_name == 'push' || github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - id: install
        name: Install ghostsim
        run: sh ci/install-ghostsim.sh
      - name: Replay the scenarios
        run: ghostsim run "$SCENARIOS" --junit results/scenarios.xml
      - name: Fuzz from a fixed seed
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: |
          ghostsim fuzz --config "$CONFIG" --seed 1 --runs "$GATE_RUNS" \
            --out results/failures --junit results/fuzz.xml --summary "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: gate
          path: results

  shard:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      # The same for every shard and for a rerun, and new each night.
      SEED: ${{ github.run_id }}
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v4
      - name: Install ghostsim
        run: sh ci/install-ghostsim.sh
      - name: Fuzz one shard
        # Status 1 means that it found something, which the report tells.
        run: |
          ghostsim fuzz --config "$CONFIG" --seed "$SEED" --runs "$NIGHTLY_RUNS" \
            --shard "$SHARD/$SHARDS" --json > "shard-$SHARD.json" || [ $? -eq 1 ]
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-*.json

  report:
    needs: shard
    # If a shard is lost, the others still count, and the verdict is at best inconclusive.
    if: ${{ !cancelled() && needs.shard.result != 'skipped' }}
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Install ghostsim
        run: sh ci/install-ghostsim.sh
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - name: Merge the shards
        run: |
          ghostsim merge shard-*.json \
            --out results/failures --junit results/nightly.xml --summary "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: nightly
          path: results
