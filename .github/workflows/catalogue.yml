# Quick answers for a pull request that changes records. ci.yml runs everything else.
name: Catalogue

on:
  pull_request:
    paths: ["catalogue/**"]

permissions:
  contents: read

jobs:
  verdicts:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          fetch-depth: 2 # The checkout is a merge, whose first parent is the base.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install -e .
      - name: Lint the records and replay the cases
        run: outlast catalogue lint
      - name: Show which verdicts the change moves
        if: ${{ !cancelled() }}
        shell: bash
        run: |
          git archive HEAD^1 catalogue | tar -x -C "$RUNNER_TEMP"
          outlast catalogue diff "$RUNNER_TEMP/catalogue" catalogue --examples --all --format markdown |
            tee -a "$GITHUB_STEP_SUMMARY"
