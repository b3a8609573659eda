#!/usr/bin/env bash
# Annotates the pull request's lines, and leaves the comment's text and the exit status for later steps.
set -euo pipefail
markdown=$(mktemp "$RUNNER_TEMP/podplan-XXXXXX")

# Where the checkout meets the base. A checkout has one commit by default, so more may need fetching.
find_base() {
  [ -n "$INPUT_BASE" ] || { echo "This event has no base; give the input \`base\`." >&2 && return 1; }
  git merge-base --end-of-options "origin/$INPUT_BASE" HEAD 2>/dev/null && return
  git merge-base --end-of-options "$INPUT_BASE" HEAD 2>/dev/null && return
  local depth=--no-tags
  [ "$(git rev-parse --is-shallow-repository)" = false ] || depth=--unshallow
  git fetch --quiet --no-tags "$depth" --end-of-options origin "$INPUT_BASE" && git merge-base FETCH_HEAD HEAD
}

plan() {
  local base arguments path
  base=$(find_base) || return 2
  read -rd '' -a arguments <<<"$INPUT_FLAGS" || true
  arguments+=(${INPUT_RENDER:+"--render=$INPUT_RENDER"} ${INPUT_RELEASE:+"--release=$INPUT_RELEASE"})
  arguments+=(${INPUT_DENY:+"--deny=${INPUT_DENY//[[:space:]]/}"} ${INPUT_ALLOW:+"--allow=${INPUT_ALLOW//[[:space:]]/}"} --)
  while read -r path; do arguments+=(${path:+"$path"}); done <<<"$INPUT_PATHS"
  podplan diff --base "$(git rev-parse --short "$base")" -o github --comment "$markdown" "${arguments[@]}"
}

status=0
plan || status=$?
# An earlier comment must not be left to speak for this commit.
[ -s "$markdown" ] || echo "### ❌ podplan could not run. The job's log says why." >"$markdown"
cat "$markdown" >>"$GITHUB_STEP_SUMMARY"
printf 'status=%s\nmarkdown=%s\n' "$status" "$markdown" >>"$GITHUB_OUTPUT"
