# A failure means that a harness's newest release contradicts the catalogue, looks in a new place, or can no longer be driven.
# The job's artifacts hold the new cases and evidence, laid out as in catalogue/, and the updated history of releases.
name: Probe the newest releases

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  probe:
    runs-on: ubuntu-24.04
    timeout-minutes: 210
    strategy:
      fail-fast: false
      matrix:
        # OpenCode 2 comes from another package than OpenCode 1.
        # copilot-vscode is left out: it needs Debian's Chromium, and this runner's is a snap.
        harness:
          - aider
          - claude-code
          - cline
          - codex-cli
          - copilot-cli
          - gemini-cli
          - kilo
          - kimi-code
          - mistral-vibe
          - opencode
          - opencode@2
          - pi
          - qwen-code
    env:
      HARNESS: ${{ matrix.harness }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: pip install -e '.[test]'
      - name: Let bubblewrap make user namespaces on this runner
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install the newest release and replay its cases
        run: |
          export OUTLAST_TEST_HARNESSES="$RUNNER_TEMP/harnesses"
          release=$(.github/newest-release "$HARNESS")
          HARNESS=${HARNESS%@*}
          .ci/install-harnesses "$HARNESS@$release"
          program=$(python -c 'import sys; from tests.probe.harnesses import program; print(program(sys.argv[1]))' "$HARNESS@$release")
          outlast probe --catalogue --trace --harness "$HARNESS" --bin "$program" --record --out probe-record
      - name: Measure the releases since the last sweep, and bisect each change
        # The sweep installs from npm, and knows one package for each harness.
        if: ${{ !cancelled() && !contains(fromJSON('["aider", "mistral-vibe", "opencode@2"]'), matrix.harness) }}
        timeout-minutes: 120
        run: |
          export OUTLAST_TEST_HARNESSES="$RUNNER_TEMP/harnesses"
          python -m tests.differential.sweep "$HARNESS" --keep "$RUNNER_TEMP/observed"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: releases-${{ matrix.harness }}
          path: tests/differential/releases
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: probe-record-${{ matrix.harness }}
          path: probe-record
          if-no-files-found: ignore
