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

# Commands for recipes. Without its default features the crate is the library alone, which compiles soonest.
LIBRARY_ONLY := --locked --no-default-features
# Tests use the release profile, and so share the build of the command.
CARGO_TEST := cargo test --release --locked
NODE := node --import tsx
# Each test file has servers and folders of its own, so two can run side by side.
FILES_AT_ONCE := 2
NODE_TEST = $(NODE) --test --test-reporter=spec --test-concurrency=$(FILES_AT_ONCE)

# Folders count too, so that removing a file is a change.
LIBRARY_SOURCES := Cargo.toml Cargo.lock $(shell find src -path src/bin -prune -o -print)
export PODPLAN_BIN ?= $(abspath $(BIN))

TEST_TARGETS := lint test-rust
BENCH_TARGETS := bench-planner
-include $(sort $(wildcard make/*.mk))

.PHONY: build run first-plan check test test-rust lint lint-rust lint-typescript bench bench-planner

build: $(BIN) $(PACKAGE) $(ELEMENT) $(PAGE)

$(BIN): $(LIBRARY_SOURCES) $(shell find src/bin) | tools-rust
	@echo "Building the command, $@."
	cargo build --release --locked
	@touch $@

run: first-plan $(PAGE) $(NODE_MODULES)
	@echo "The page is ready. For the podplan command, run: make build"
	@node_modules/.bin/vite preview www --host 127.0.0.1 --port $(PORT) --clearScreen false

first-plan: | tools-rust
	@echo "Building the planner, to print the plan of $(EXAMPLE)."
	@cargo run --quiet $(LIBRARY_ONLY) --example plan -- \
	  $(foreach path,$(EXAMPLE),$(or $(sort $(wildcard $(addprefix $(path)/*.,yaml yml json))),$(path)))

check: lint
	cargo test $(LIBRARY_ONLY)

test: $(TEST_TARGETS)

test-rust: | tools-rust
	$(CARGO_TEST) --no-fail-fast

lint: lint-rust lint-typescript

lint-rust: | tools-rust
	cargo fmt --all --check
	rustfmt --check --edition 2024 fuzz/targets/*.rs
	cargo clippy --locked --all-targets -- -D warnings
	cargo clippy --locked --package podplan-bindgen --all-targets -- -D warnings
	cargo clippy $(LIBRARY_ONLY) --target wasm32-unknown-unknown --features wasm -- -D warnings

# The types come from the package. `make check` takes them as they were last built, which saves minutes.
lint-typescript: $(if $(and $(filter check,$(MAKECMDGOALS)),$(wildcard $(PACKAGE))),,$(PACKAGE)) $(NODE_MODULES)
	node_modules/.bin/oxlint --deny-warnings
	node_modules/.bin/tsc

bench: $(BENCH_TARGETS)

bench-planner: | tools-rust
	cargo bench --locked --bench planner
