#!/usr/bin/env bash
# Builds pkg/wasm/. With --dev, quickly and unoptimised.
set -euo pipefail
cd "$(dirname "$0")/.."

profile=wasm
[ "${1:-}" != --dev ] || profile=dev

# With SIMD, values move 16 bytes at a time. After a smaller stack, the data gets addresses of three bytes.
flags=(-Ctarget-feature=+simd128 -Clink-arg=-zstack-size=786432)
[ "$profile" = wasm ] || flags=()
# Panic messages name their files, which must not name the builder's folders.
flags+=("--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=")

# Cargo skips link-time optimisation for a crate that is also a Rust library, so the type is given here.
CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f'; echo "${flags[*]}") \
  cargo rustc --lib --crate-type cdylib --target wasm32-unknown-unknown --profile "$profile" \
  --locked --no-default-features --features wasm
compiled=${CARGO_TARGET_DIR:-target}/wasm32-unknown-unknown/${profile/dev/debug}/podplan.wasm

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# The web target gives the ES module; the Node target gives CommonJS, and types that are free of the
# web loader's `any` and of the DOM.
cargo run --locked --package podplan-bindgen --example bindgen -- "$compiled" "$stage"
cmp "$stage"/{web,nodejs}/podplan_bg.wasm

wasm=$stage/web/podplan_bg.wasm
# Like functions compress better when they stand together and are not inlined, and data when it is in one piece.
[ "$profile" = dev ] || wasm-opt --one-caller-inline-max-function-size 0 --low-memory-unused \
  --skip-pass={memory-packing,merge-similar-functions,local-cse,code-folding} \
  -Os --gufa --flatten --rereloop -Os --flatten --rereloop -Os -Oz --coalesce-locals-learning --reorder-locals \
  --reorder-functions-by-name --strip-debug --strip-producers "$wasm" -o "$wasm"

# Without this line TypeScript takes the glue's private declarations for exports.
echo 'export {};' >>"$stage/nodejs/podplan.d.ts"

rm -rf pkg/wasm
mkdir pkg/wasm
cp "$wasm" "$stage/web/podplan.js" "$stage/nodejs/podplan.d.ts" pkg/wasm/
cp "$stage/nodejs/podplan.js" pkg/wasm/podplan.cjs
cp "$stage/nodejs/podplan.d.ts" pkg/wasm/podplan.d.cts
