# Each make/*.mk adds its own rules, and its share of TEST_TARGETS and BENCH_TARGETS.

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := build
.DELETE_ON_ERROR:

# Files to depend on.
BIN := target/release/podplan
PACKAGE := pkg/wasm/podplan_bg.wasm
NODE_MODULES := node_modules/.installed-lock.json

# Commands for recipes. Tests share the release build's dependencies, so those compile once.
CARGO_TEST := cargo test --release --locked
NODE := node --import tsx
NODE_TEST := $(NODE) --test --test-reporter=spec --test-concurrency=1

LIBRARY_SOURCES := Cargo.toml Cargo.lock $(shell find src -path src/bin -prune -o -type f -print)
export PODPLAN_BIN ?= $(CURDIR)/$(BIN)

TEST_TARGETS :=
BENCH_TARGETS :=
-include make/*.mk

.PHONY: build test lint bench
build: $(BIN) $(PACKAGE) www/dist/index.html

$(BIN): $(LIBRARY_SOURCES) $(shell find src/bin -type f) | tools-rust
	cargo build --release --locked
	@touch $@

test: $(TEST_TARGETS)

bench: $(BENCH_TARGETS)
