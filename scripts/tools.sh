#!/usr/bin/env bash
# Makes sure that the named groups of tools are there: scripts/tools.sh rust wasm node cluster browser
# A suitable tool on PATH is left alone. Any other is installed under $PODPLAN_TOOLS, in a folder
# that make/tools.mk puts on PATH, so the next run finds it like any other.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=${PODPLAN_TOOLS:?run this through make, which sets the tools folder and PATH}

RUST=1.96.0
BINARYEN=121
NODE=22.22.3
KUBERNETES=1.34.3
ETCD=3.4.16
HELM=4.2.0
KUSTOMIZE=5.8.1
ACTIONLINT=1.7.12
SHELLCHECK=0.11.0
GO=1.26.3
CARGO_FUZZ=0.13.2
GNU_TIME=1.10
KUBECONFORM=0.7.0
CRANE=0.21.6

fail() {
  echo "podplan: $*" >&2
  exit 1
}

# at_least MINIMUM COMMAND...: is the first version that the command prints recent enough?
at_least() {
  local minimum=$1 found
  shift
  found=$("$@" 2>/dev/null | grep -oE '[0-9]+(\.[0-9]+)+|[0-9]{3}' | sed -n 1p) || return 1
  printf '%s\n' "$minimum" "$found" | sort -C -V
}

# from_conda FOLDER PACKAGE=VERSION...
from_conda() {
  local prefix=$tools/$1 installer
  shift
  installer=$(command -v micromamba || command -v mamba || command -v conda) ||
    fail "install micromamba, mamba or conda, or put these on PATH: $*"
  echo "Installing $* into $prefix" >&2
  rm -rf "$prefix"
  "$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
  hash -r
}

need_rust() {
  local minimum
  minimum=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
  at_least "$minimum" rustc --version &&
    [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ] &&
    cargo clippy --version &>/dev/null && cargo fmt --version &>/dev/null ||
    from_conda rust "rust=$RUST" "rust-std-wasm32-unknown-unknown=$RUST"
  command -v cc >/dev/null || fail "install a C compiler (cc), which Rust links with."
}

need_wasm() {
  at_least "$BINARYEN" wasm-opt --version || from_conda binaryen "binaryen=$BINARYEN"
}

need_fuzz() {
  at_least "$CARGO_FUZZ" cargo-fuzz --version ||
    cargo install cargo-fuzz --version "$CARGO_FUZZ" --locked --debug --force --root "$tools/cargo-fuzz"
}

need_node() {
  at_least 20.19 node --version && command -v npm >/dev/null || from_conda node "nodejs=$NODE"
}

need_cluster() {
  at_least 3.4 etcd --version || from_conda etcd "etcd=$ETCD"
  at_least 1.30 kube-apiserver --version || from_conda kube-apiserver "kubernetes-server=$KUBERNETES"
  at_least 1.30 kubectl version --client || from_conda kubectl "kubernetes-client=$KUBERNETES"
  need_helm
}

need_helm() {
  at_least 3.12 helm version --short || from_conda helm "kubernetes-helm=$HELM"
}

need_crane() {
  command -v crane >/dev/null || from_conda crane "crane=$CRANE"
}

need_jq() {
  at_least 1.6 jq --version || from_conda jq jq
}

need_pipelines() {
  need_helm
  at_least 5.0 kustomize version || from_conda kustomize "kustomize=$KUSTOMIZE"
  at_least 1.7 actionlint -version || from_conda actionlint "actionlint=$ACTIONLINT"
  at_least 0.9 shellcheck --version || from_conda shellcheck "shellcheck=$SHELLCHECK"
  need_jq
  at_least 7.55 curl --version || from_conda curl curl
}

need_go() {
  at_least 1.22 go version || from_conda go "go-nocgo=$GO"
}

# What the fleet benchmark measures with, and against.
need_comparison() {
  need_jq
  env time -f %M true &>/dev/null || from_conda time "time=$GNU_TIME"
  if ! command -v kubeconform >/dev/null; then
    need_go
    GOBIN=$tools/kubeconform/bin go install "github.com/yannh/kubeconform/cmd/kubeconform@v$KUBECONFORM"
  fi
}

# browser NAME DEBIAN_PACKAGE
# conda-forge has no Chromium and no Firefox ESR. Root on Debian means a container or a CI machine, so use apt there.
browser() {
  if ! scripts/find-browser.sh "$1" &>/dev/null && [ -z "${!1:-}" ] &&
    [ "$EUID" = 0 ] && grep -qsx ID=debian /etc/os-release; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$2" fonts-liberation
  fi
  scripts/find-browser.sh "$1" >/dev/null
}

need_browser() {
  browser CHROMIUM chromium
}

need_firefox() {
  browser FIREFOX firefox-esr
}

for group in "$@"; do
  "need_$group"
done
