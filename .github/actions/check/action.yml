name: outlast check
description: Fail when instructions for coding agents are cut or hidden. Annotates the pull request and writes a summary.

inputs:
  since:
    description: >-
      Report only what is worse than at this git ref, which needs a checkout with fetch-depth 0.
      The default is a pull request's base. Empty reports everything.
    default: ${{ github.base_ref && format('origin/{0}', github.base_ref) || '' }}
  harnesses:
    description: Harness ids with spaces between. The default is those in outlast.toml, else those that the repository configures.
    default: ""
  fail-on:
    description: The least severity that fails the step, error or warning.
    default: error
  directory:
    description: The checkout to check.
    default: .
  sarif-file:
    description: Also write SARIF to this file, for github/codeql-action/upload-sarif.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.11"
        update-environment: false
    # -I keeps the checked repository's files off Python's import path.
    - name: Install the outlast that this action belongs to
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/outlast"
        PATH=$(cd "$RUNNER_TEMP/outlast" && echo "$PWD/bin:$PWD/Scripts"):$PATH
        python -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH/../../.."
    - name: Check
      shell: bash
      env:
        SINCE: ${{ inputs.since }}
        HARNESSES: ${{ inputs.harnesses }}
        FAIL_ON: ${{ inputs.fail-on }}
        DIRECTORY: ${{ inputs.directory }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        PATH=$(cd "$RUNNER_TEMP/outlast" && echo "$PWD/bin:$PWD/Scripts"):$PATH
        bash "$GITHUB_ACTION_PATH/check.sh"
