import { readFileSync } from "node:fs";
import { defineConfig } from "vite";

const licences = ["preact", "yaml"].map(
  (name) => `/*! Includes ${name}.\n\n${readFileSync(new URL(`../node_modules/${name}/LICENSE`, import.meta.url))}*/`,
);

/** Builds `pkg/element.js`, which holds the page's parts and shares the planner with the rest of the package. */
export default defineConfig({
  publicDir: false,
  build: {
    outDir: "../pkg",
    emptyOutDir: false,
    // `light-dark()` must reach the browser as it is, to follow the host's colour scheme.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    lib: { entry: "src/element/index.tsx", formats: ["es"], fileName: "element" },
    rolldownOptions: {
      external: "podplan",
      output: { paths: { podplan: "./web.js" }, postBanner: licences.join("\n") },
    },
  },
});
