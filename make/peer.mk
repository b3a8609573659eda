# podplan beside a real KubeBlocks manager, which KUBEBLOCKS_MANAGER, KUBEBLOCKS_CRDS and KUBEBLOCKS_RELEASE name.
# Without them the tests say that they were skipped, and the benchmark measures podplan alone.

TEST_TARGETS += test-peer
BENCH_TARGETS += bench-controller

.PHONY: test-peer bench-controller
# A manager needs the machine to itself.
test-peer: FILES_AT_ONCE := 1
test-peer: $(BIN) $(NODE_MODULES) | tools-cluster
	$(NODE_TEST) tests/peer/*.test.ts

bench-controller: $(BIN) $(NODE_MODULES) | tools-cluster
	$(NODE) benches/controller/main.ts $(CLUSTERS)
