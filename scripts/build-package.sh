#!/usr/bin/env bash
# Builds pkg/wasm/. With --dev, quickly and unoptimised.
set -euo pipefail
cd "$(dirname "$0")/.."

profile=(--profile wasm)
cargo_options=(--locked --no-default-features --features wasm)
if [ "${1:-}" = --dev ]; then
  profile=(--dev)
elif scripts/can-shrink-std.sh; then
  # Most of the saving is the text of panics, and the code that would format it.
  export RUSTC_BOOTSTRAP=1 RUSTFLAGS='-Zunstable-options -Cpanic=immediate-abort'
  RUSTFLAGS+=' -Zfmt-debug=none -Zlocation-detail=none -Zinline-mir=no'
  cargo_options+=(-Zbuild-std=std,panic_abort -Zbuild-std-features=optimize_for_size)
  # Inlining more of the small functions buys speed, and none of the large ones saves gzip's repeats.
  inlining='["-Cllvm-args=-inline-threshold=20 -inline-max-stacksize=32"]'
  cargo_options+=(-Zprofile-rustflags --config "profile.wasm.package.podplan.rustflags=$inlining")
else
  echo "podplan: the .wasm will be larger than with Rust 1.96 and its rust-src component." >&2
fi

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# Cargo skips link-time optimisation for a crate that is also a Rust library, so wasm-pack is given a
# copy of the manifest that says otherwise.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-target}
[[ $CARGO_TARGET_DIR = /* ]] || CARGO_TARGET_DIR=$PWD/$CARGO_TARGET_DIR
crate=$CARGO_TARGET_DIR/package-crate
mkdir -p "$crate"
ln -sf "$PWD"/{Cargo.lock,benches,src} "$crate"
sed 's/^crate-type = .*/crate-type = ["cdylib"]/' Cargo.toml >"$crate/Cargo.toml"

# The crate compiles once. The web target gives the ES module; the Node target gives CommonJS, and
# types that are free of the web loader's `any` and of the DOM.
for target in web nodejs; do
  wasm-pack --log-level error build --mode no-install --no-pack --no-opt "${profile[@]}" \
    --target "$target" --out-dir "$stage/$target" "$crate" -- "${cargo_options[@]}"
done
cmp "$stage"/{web,nodejs}/podplan_bg.wasm

# What counts is the size after gzip, which finds repeats only nearby: similar functions are brought
# together, and only the smallest are inlined, since inlining makes like code unlike.
if [ "${1:-}" != --dev ]; then
  wasm=$stage/web/podplan_bg.wasm
  wasm-opt --one-caller-inline-max-function-size 0 --always-inline-max-function-size 6 \
    --skip-pass={merge-similar-functions,code-folding,dae-optimizing,local-cse} \
    --low-memory-unused --zero-filled-memory --flatten --rereloop -Oz --gufa-optimizing -Oz \
    --reorder-functions --strip-debug --strip-producers "$wasm" -o "$wasm"
  node scripts/order-functions.mjs "$wasm"
  wasm-opt --reorder-functions-by-name --strip-debug "$wasm" -o "$wasm"
fi

# Without this line TypeScript takes the glue's private declarations for exports.
echo 'export {};' >>"$stage/nodejs/podplan.d.ts"

rm -rf pkg/wasm
mkdir pkg/wasm
cp "$stage/web/podplan.js" "$stage/nodejs/podplan.d.ts" pkg/wasm/
cp "$stage/nodejs/podplan.js" pkg/wasm/podplan.cjs
cp "$stage/nodejs/podplan.d.ts" pkg/wasm/podplan.d.cts
cp "$stage/web/podplan_bg.wasm" pkg/wasm/
