# `make run` and `make test` set up whatever they need; docs/development.md lists the other targets.
# Each make/*.mk adds its own rules, and its share of TEST_TARGETS and BENCH_TARGETS.

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := build
.DELETE_ON_ERROR:
# Cargo uses every core already, and benchmarks need the machine to themselves.
.NOTPARALLEL:

# What `make run` plans, and where it serves the page.
EXAMPLE := examples/manifests/lose-primary
PORT := 4173

# Files to depend on.
BIN := $(or $(CARGO_TARGET_DIR),target)/release/podplan
PACKAGE := pkg/wasm/podplan_bg.wasm
ELEMENT := pkg/element.js
PAGE := www/dist/index.html
NODE_MODULES := node_modules/.installed-lock.json

# Commands for recipes. Tests and lints use the release profile so that dependencies compile once.
CARGO_TEST := cargo test --release --locked
NODE := node --import tsx
NODE_TEST := $(NODE) --test --test-reporter=spec --test-concurrency=1

# Folders count too, so that removing a file is a change.
LIBRARY_SOURCES := Cargo.toml Cargo.lock $(shell find src -path src/bin -prune -o -print)
export PODPLAN_BIN ?= $(abspath $(BIN))

TEST_TARGETS := lint test-rust
BENCH_TARGETS := bench-planner
-include $(sort $(wildcard make/*.mk))

.PHONY: build run test test-rust lint lint-rust lint-typescript bench bench-planner

build: $(BIN) $(PACKAGE) $(ELEMENT) $(PAGE)

$(BIN): $(LIBRARY_SOURCES) $(shell find src/bin) | tools-rust
	cargo build --release --locked
	@touch $@

# A refused request, which exits with 1, is still a plan to show.
run: build $(NODE_MODULES)
	@$(BIN) plan $(addprefix -f ,$(EXAMPLE)) || [ $$? = 1 ]
	@node_modules/.bin/vite preview www --host 127.0.0.1 --port $(PORT) --clearScreen false

test: $(TEST_TARGETS)

test-rust: | tools-rust
	$(CARGO_TEST) --no-fail-fast

lint: lint-rust lint-typescript

lint-rust: | tools-rust
	cargo fmt --check
	rustfmt --check --edition 2024 fuzz/targets/*.rs
	cargo clippy --release --locked --all-targets -- -D warnings
	cargo clippy --profile wasm --locked --target wasm32-unknown-unknown --no-default-features --features wasm -- -D warnings

lint-typescript: $(PACKAGE) $(NODE_MODULES)
	node_modules/.bin/oxlint --deny-warnings
	node_modules/.bin/tsc

bench: $(BENCH_TARGETS)

bench-planner: | tools-rust
	cargo bench --locked --bench planner
