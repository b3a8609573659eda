# The npm package: its build, tests and benchmarks.

.PHONY: package package-dev test-package test-install bench-node bench-size

package: $(PACKAGE) $(ELEMENT)

$(PACKAGE): $(LIBRARY_SOURCES) scripts/build-package.sh $(wildcard scripts/bindgen/*) | tools-wasm
	@echo "Building the planner as WebAssembly, for the page and the npm package."
	scripts/build-package.sh $(PACKAGE_FLAGS)

# When npm has installed the modules itself, as for a git URL, they are not installed over again under it.
ELEMENT_MODULES := $(if $(and $(npm_lifecycle_event),$(wildcard node_modules/.bin/vite)),,$(NODE_MODULES))

$(ELEMENT): www/vite.element.config.ts $(shell find www/src) $(ELEMENT_MODULES)
	node_modules/.bin/vite build www --config $< --logLevel warn

# Dated in the past, so that nothing takes it for the optimised build.
package-dev: $(ELEMENT) | tools-wasm
	scripts/build-package.sh --dev
	@touch -t 200001010000 $(PACKAGE)

TEST_TARGETS += test-package test-install

test-package: $(BIN) $(PACKAGE) $(ELEMENT) $(NODE_MODULES) | tools-browser tools-go
	$(NODE_TEST) tests/package/*.test.*

# These share the target folder.
test-install: FILES_AT_ONCE := 1
test-install: build | tools-browser
	$(NODE_TEST) tests/install/*.test.*

BENCH_TARGETS += bench-node bench-size

bench-node: $(PACKAGE) $(NODE_MODULES)
	$(NODE) benches/node/speed.ts
	$(NODE) benches/node/scaling.ts

bench-size: $(PACKAGE) $(NODE_MODULES)
	$(NODE) --expose-gc benches/node/size.ts
