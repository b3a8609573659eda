import { defineConfig, type Plugin } from "vite";

const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

/** The policy travels in the page, so it holds on any host. The development server needs inline styles. */
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: () => [
    {
      tag: "meta",
      attrs: { "http-equiv": "Content-Security-Policy", content: POLICY },
      injectTo: "head-prepend",
    },
  ],
};

export default defineConfig({
  // Relative addresses let the page be served from any sub-path.
  base: "./",
  plugins: [contentSecurityPolicy],
  build: { assetsInlineLimit: 0, modulePreload: false, chunkSizeWarningLimit: 700, license: { fileName: "JAVASCRIPT-LICENSES.md" } },
});
