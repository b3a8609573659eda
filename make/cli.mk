# The command line. Its Rust tests run with the others; these need npm packages.

TEST_TARGETS += test-cli
BENCH_TARGETS += bench-cli bench-limits

.PHONY: test-cli bench-cli bench-limits generate
test-cli: $(BIN) $(PACKAGE) $(NODE_MODULES)
	$(NODE_TEST) $(wildcard tests/cli/*.test.ts)

bench-cli: $(BIN) $(NODE_MODULES) | tools-cluster
	$(NODE) benches/cli/dry-run.ts

bench-limits: $(BIN) $(NODE_MODULES)
	$(NODE) benches/cli/limits.ts

# Rewrites the generated pages, the report's schema, and the output that the docs show below commands.
generate: | tools-rust
	PODPLAN_GENERATE=1 $(CARGO_TEST) --test cli generated
