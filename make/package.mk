# The npm package.

$(PACKAGE): $(LIBRARY_SOURCES) | tools-wasm
	wasm-pack build --mode no-install --target web --no-pack --out-dir pkg/wasm --profile wasm . -- --locked --no-default-features --features wasm
