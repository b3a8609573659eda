# The npm package: its build, tests and benchmarks.

.PHONY: package package-dev test-package test-install bench-node bench-size

package: $(PACKAGE)

$(PACKAGE): $(LIBRARY_SOURCES) scripts/build-package.sh | tools-wasm
	scripts/build-package.sh

# Dated in the past, so that nothing takes it for the optimised build.
package-dev: | tools-wasm
	scripts/build-package.sh --dev
	@touch -t 200001010000 $(PACKAGE)

TEST_TARGETS += test-package test-install

test-package: $(BIN) $(PACKAGE) $(NODE_MODULES) | tools-browser
	$(NODE_TEST) tests/package/*.test.*

test-install: build | tools-browser
	$(NODE_TEST) tests/install/*.test.*

BENCH_TARGETS += bench-node bench-size

bench-node: $(PACKAGE) $(NODE_MODULES)
	$(NODE) benches/node/speed.ts
	$(NODE) benches/node/scaling.ts

bench-size: $(PACKAGE) $(NODE_MODULES)
	$(NODE) --expose-gc benches/node/size.ts
