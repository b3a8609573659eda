export * from "./wasm/podplan.js";
export { default, default as init } from "./wasm/podplan.js";
