# The tests of the live commands, the webhook and the chart are in tests/cluster and tests/admission.

BENCH_TARGETS += bench-admission

.PHONY: bench-admission
bench-admission: $(BIN) $(NODE_MODULES) | tools-cluster
	$(NODE) benches/admission.ts
	$(NODE) benches/admission-memory.ts
