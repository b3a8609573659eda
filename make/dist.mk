# The files of a release, in dist/. DOWNLOAD_URL is where you will serve them, for the krew manifest.

# The image holds the Linux command, which only Linux builds.
DIST_STEPS = command $(if $(filter Linux,$(shell uname)),image) portable listing

.PHONY: dist test-dist
dist: build $(NODE_MODULES) | tools-helm
	rm -rf dist
	$(NODE) packaging/main.ts $(DIST_STEPS)
	@cat dist/SHA256SUMS

TEST_TARGETS += test-dist

test-dist: dist | tools-cluster tools-browser tools-crane
	$(NODE_TEST) tests/dist/*.test.ts
