export * from "./wasm/podplan.cjs";

/** Does nothing in Node, where the module is already loaded. It is here for code shared with browsers. */
export function init(source?: string | object): Promise<void>;
