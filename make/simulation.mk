# The crash simulation at length. `make test` runs its first 10,000 schedules.
SCHEDULES ?= 1000000

.PHONY: test-schedules
test-schedules: | tools-rust
	PODPLAN_SCHEDULES=$(SCHEDULES) $(CARGO_TEST) --test reconcile crashes -- --nocapture
