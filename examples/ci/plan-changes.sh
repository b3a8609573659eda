#!/usr/bin/env bash
# Plans what a branch changes, in a repository that keeps Clusters (with any definitions) in clusters/
# and OpsRequests in requests/. Run it from the repository's root:
#
#   plan-changes.sh BASE [podplan flags]
set -euo pipefail

base=$(git merge-base "${1:?give the branch to compare with, such as origin/main}" HEAD)
shift

files=()
add_files() {
  while IFS= read -r -d '' file; do
    files+=(--filename="$file")
  done < <(git diff -z --name-only --diff-filter="$1" "$base" HEAD -- "$2/*.yaml" "$2/*.yml" "$2/*.json")
}
add_files MR clusters
add_files AM requests
if [ ${#files[@]} = 0 ]; then
  echo "No Cluster is edited and no request is added." >&2
  exit 0
fi
# A new Cluster is no change, but a request may name it.
add_files A clusters

# The Clusters on the base branch, if it has any yet, are the present state. Plans show this folder's name.
if git ls-tree -rz --name-only "$base" -- clusters | tr '\0' '\n' | grep -E '\.(ya?ml|json)$' >/dev/null; then
  state=base-$(git rev-parse --short "$base")
  mkdir "$state"
  trap 'rm -rf "$state"' EXIT
  git archive "$base" clusters | tar -x -C "$state"
  files=(--filename="$state/clusters" "${files[@]}")
fi

# Most edits of a Cluster are not about scaling, hence no-change is allowed.
podplan plan -R "${files[@]}" --allow no-change "$@"
