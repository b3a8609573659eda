import load from "./wasm/podplan.js";

export * from "./wasm/podplan.js";

let loading;

export function init(source) {
  // Calls share one load, and a failed load may be tried again.
  loading ??= load({ module_or_path: source }).then(
    () => undefined,
    (error) => {
      loading = undefined;
      throw error;
    },
  );
  return loading;
}

export default init;
