# Exports and live clusters of 1,000 Clusters, beside Node, jq and kubeconform.

BENCH_TARGETS += bench-fleet

.PHONY: bench-fleet
bench-fleet: $(BIN) $(NODE_MODULES) | tools-cluster tools-comparison
	$(NODE) benches/fleet/files.ts
	$(NODE) benches/fleet/live.ts
