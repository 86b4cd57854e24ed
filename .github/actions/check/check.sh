#!/bin/bash
# Prints annotations, appends the job summary, and exits as `outlast check` does. action.yml sets the variables.
set -uo pipefail

arguments=(--fail-on "${FAIL_ON:-error}")
[[ -z ${SINCE:-} ]] || arguments+=("--since=$SINCE")
read -rd '' -a harnesses <<<"${HARNESSES:-}"
for harness in ${harnesses[@]+"${harnesses[@]}"}; do
  arguments+=("--harness=$harness")
done

check() { outlast check "${arguments[@]}" "$@" -- "${DIRECTORY:-.}"; }

check --format github
status=$?
if ((status > 1)); then
  echo "::error title=outlast::Nothing was checked. The line above says why."
  {
    printf '# outlast could not check this repository\n\n'
    check 2>&1 | sed 's/^/    /'
  } >>"$GITHUB_STEP_SUMMARY"
  exit "$status"
fi

check --format markdown >>"$GITHUB_STEP_SUMMARY" 2>/dev/null
if [[ -n ${SARIF_FILE:-} ]]; then
  check --format sarif "--out=$SARIF_FILE"
  (($? <= 1)) || exit 2
fi
exit "$status"
