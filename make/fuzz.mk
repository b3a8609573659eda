# Coverage-guided fuzzing. The library has no unsafe code, so it needs no sanitizer and no nightly Rust.

FUZZ_SECONDS := 600
FUZZ_RUNS := $(patsubst fuzz/targets/%.rs,fuzz-%,$(wildcard fuzz/targets/*.rs))

.PHONY: fuzz $(FUZZ_RUNS)
fuzz: $(FUZZ_RUNS)

# The fuzzer writes only to the first folder; the others are seeds. Tracing comparisons would take
# most of its time, and the dictionary has the words that they would find.
$(FUZZ_RUNS): fuzz-%: fuzz/Cargo.toml | tools-fuzz
	@mkdir -p fuzz/corpus/$*
	cargo fuzz run --sanitizer none --no-trace-compares --codegen-units 16 $* fuzz/corpus/$* tests/data/reports examples/manifests -- \
	  -dict=fuzz/manifests.dict -max_total_time=$(FUZZ_SECONDS) -timeout=5 -rss_limit_mb=1024

# Starts from the crate's own lock file, so that the versions fuzzed are those shipped.
fuzz/Cargo.toml: fuzz/manifest.toml Cargo.lock
	cp Cargo.lock fuzz/
	cp $< $@
