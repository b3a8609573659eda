// This glue loads the module as it is required. `init` is here for code shared with browsers.
module.exports = { ...require("./wasm/podplan.cjs"), init: async () => {} };
