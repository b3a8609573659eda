# The workbench: its build, tests, benchmark and the README's picture of it.

PAGE_SOURCES := www/index.html www/vite.config.ts $(shell find www/src www/public examples/manifests)

.PHONY: page page-dev test-page bench-page screenshot screenshots

page: $(PAGE)

$(PAGE): $(PAGE_SOURCES) $(PACKAGE) $(NODE_MODULES)
	@echo "Building the page."
	node_modules/.bin/vite build www --logLevel warn

page-dev: $(PACKAGE) $(NODE_MODULES)
	node_modules/.bin/vite www --host 127.0.0.1

TEST_TARGETS += test-page

test-page: $(PAGE) $(BIN) | tools-browser tools-firefox tools-cluster
	$(NODE_TEST) tests/page/*.test.ts

BENCH_TARGETS += bench-page

bench-page: $(PAGE) | tools-browser
	$(NODE) benches/page.ts

screenshot: $(PAGE) | tools-browser
	$(NODE) tests/page/screenshots.ts docs/workbench.png

# Every example in both themes and at both widths, to look through after a change of design.
screenshots: $(PAGE) | tools-browser
	$(NODE) tests/page/screenshots.ts --all test-results/screenshots
