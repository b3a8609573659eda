#!/usr/bin/env bash
# `download` unpacks the archive that the workflow names. Without one, `find` names a cache key unless
# podplan is on PATH, and `build` then compiles it, unless the cache had it.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$RUNNER_TEMP/podplan

case $1 in
download)
  cd "$(mktemp -d "$root-XXXXXX")"
  curl --silent --show-error --fail --location --max-time 300 --output archive.tar.gz --url "$INPUT_ARCHIVE"
  # Unlike sha256sum, OpenSSL is on every kind of runner.
  found=$(openssl dgst -sha256 -r archive.tar.gz | cut -c -64)
  wanted=$(tr -d '[:space:]' <<<"${INPUT_SHA256:-$found}" | tr A-F a-f)
  if [ "$found" != "$wanted" ]; then
    echo "::error title=podplan::The archive's SHA-256 is $found, which is not the input sha256."
    exit 1
  fi
  tar -xzf archive.tar.gz --strip-components=1
  ./podplan --version
  pwd >>"$GITHUB_PATH"
  ;;
find)
  command -v podplan >/dev/null ||
    echo "key=podplan-$RUNNER_OS-$RUNNER_ARCH-$(find Cargo.* src -type f | LC_ALL=C sort | xargs cat | git hash-object --stdin)" >>"$GITHUB_OUTPUT"
  ;;
build)
  [ -x "$root/bin/podplan" ] || cargo install --locked --path . --root "$root"
  echo "$root/bin" >>"$GITHUB_PATH"
  ;;
esac
