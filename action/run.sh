#!/usr/bin/env bash
# Runs the command. Inputs arrive as variables, and are never read as shell text.
set -euo pipefail

case "$INPUT_COMMAND" in
  none) exit 0 ;;
  check) words=(check --format github) ;;
  verify | install | publish) words=("$INPUT_COMMAND") ;;
  *)
    echo "::error::the input 'command' must be check, verify, install, publish or none"
    exit 2
    ;;
esac
while read -r word; do
  if [[ $word ]]; then words+=("$word"); fi
done <<< "${INPUT_ARGS//$'\r'/}"

# An empty input leaves the job's own variable in force.
if [[ $INPUT_REGISTRY ]]; then export SKILLPIN_REGISTRY=$INPUT_REGISTRY; fi
if [[ $INPUT_TOKEN ]]; then export SKILLPIN_TOKEN=$INPUT_TOKEN; fi
exec skillpin "${words[@]}"
