#!/usr/bin/env bash
# `find` names a cache key unless podplan is on PATH. `build` then compiles it, unless the cache had it.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$RUNNER_TEMP/podplan

if [ "$1" = find ]; then
  command -v podplan >/dev/null ||
    echo "key=podplan-$RUNNER_OS-$RUNNER_ARCH-$(find Cargo.* src -type f | LC_ALL=C sort | xargs cat | git hash-object --stdin)" >>"$GITHUB_OUTPUT"
else
  [ -x "$root/bin/podplan" ] || cargo install --locked --path . --root "$root"
  echo "$root/bin" >>"$GITHUB_PATH"
fi
