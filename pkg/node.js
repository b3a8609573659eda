import { readFileSync } from "node:fs";
import { initSync } from "./wasm/podplan.js";

initSync({ module: readFileSync(new URL("./wasm/podplan_bg.wasm", import.meta.url)) });

export * from "./web.js";
export { default } from "./web.js";
