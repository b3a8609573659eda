export * from "./wasm/podplan.js";

/**
 * Loads the WebAssembly module. A browser awaits this before its first call; in Node it does nothing.
 *
 * @param source Where the .wasm is, if not beside the package's scripts: a URL, a `Response`, the
 * bytes or a compiled `WebAssembly.Module`.
 */
export function init(source?: string | object): Promise<void>;

export default init;
