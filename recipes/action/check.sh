#!/usr/bin/env bash
# Runs the check with the variables that action.yml sets, and ends with its exit code.
set -euo pipefail

export CROSSCHECK_CACHE_DIR=$RUNNER_TEMP/crosscheck-cache
arguments=(--report "markdown=$GITHUB_STEP_SUMMARY")

is_merged=false
if [ "$GITHUB_EVENT_NAME" = push ] && [ "$GITHUB_REF" = "refs/heads/$DEFAULT_BRANCH" ]; then is_merged=true; fi

# The command finds the base of a pull request or merge queue by itself. A branch's first push has only zeros before it.
if [ -n "$BASE" ]; then
  arguments+=("--base=$BASE")
elif $is_merged; then
  if [[ $BEFORE == *[1-9a-f]* ]]; then arguments+=("--base=$BEFORE"); fi
elif [ "$GITHUB_EVENT_NAME" = push ]; then
  arguments+=("--base=refs/remotes/origin/$DEFAULT_BRANCH")
fi

if [ -n "$SERVER" ] && [ -n "$CROSSCHECK_TOKEN" ]; then
  arguments+=("--server=$SERVER")
elif [ -n "$SERVER" ]; then
  echo "::warning::This job has no token, so the check runs here, without the project's snapshots and approvals."
fi

while IFS= read -r argument; do
  if [ -n "$argument" ]; then arguments+=("$argument"); fi
done <<<"${MORE_ARGUMENTS//$'\r'/}"

code=0
"$RUNNER_TEMP/crosscheck/node_modules/.bin/crosscheck" check "${arguments[@]}" -- "$DIR" || code=$?
if [ ! -s "$GITHUB_STEP_SUMMARY" ]; then
  printf '## Crosscheck: could not run\n\nThe log of this job says why.\n' >"$GITHUB_STEP_SUMMARY"
fi
echo "exit-code=$code" >>"$GITHUB_OUTPUT"

# With no digest, the cache is not saved.
if $is_merged && [ -d "$CROSSCHECK_CACHE_DIR" ]; then
  echo "cache-digest=$(find "$CROSSCHECK_CACHE_DIR" -type f -exec cksum {} + | LC_ALL=C sort | git hash-object --stdin)" >>"$GITHUB_OUTPUT"
fi
exit "$code"
