import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import * as vite from "vite";
import webpack from "webpack";
import { launchChromium } from "../../scripts/chromium.ts";
import { projectWithTarball, scaleIn } from "./support.ts";

const show = `document.body.textContent = plan(${JSON.stringify(scaleIn)}).plans[0].components[0].delete[0].name;`;
const html = (script) => `<!doctype html><body><script type="module">${script}</script>`;
const web = "./node_modules/podplan/pkg/web.js";

const root = await projectWithTarball({
  "main.mjs": `import init, { plan } from "podplan"; await init(); ${show}`,
  "index.html": '<!doctype html><body><script type="module" src="./main.mjs"></script>',
  "webpack.html": '<!doctype html><body><script src="./packed/main.js"></script>',
  "plain.html": html(`import { init, plan } from "${web}"; await Promise.all([init(), init()]); ${show}`),
  "retry.html": html(`
    import { init, plan } from "${web}";
    await init("./missing.wasm").then(
      () => { throw new Error("loaded a missing file"); },
      () => init("./node_modules/podplan/pkg/wasm/podplan_bg.wasm"),
    );
    ${show}`),
});

const browser = await launchChromium();
after(() => browser.close());

const loopback = { host: "127.0.0.1", port: 0 };
const quiet = { root, configFile: false, logLevel: "error" };

/** Serves a folder as it is. */
const serve = (outDir) => vite.preview({ ...quiet, appType: "mpa", build: { outDir }, preview: loopback });

async function assertPlans(server, path = "") {
  const page = await browser.newPage();
  try {
    const failed = new Promise((_, reject) => page.on("pageerror", reject));
    const shown = page.goto(server.resolvedUrls.local[0] + path).then(async () => {
      await page.waitForFunction("document.body.innerText !== ''", null, { timeout: 180_000 });
      return page.innerText("body");
    });
    assert.equal(await Promise.race([shown, failed]), "shop-mysql-2");
  } finally {
    await page.close();
    await server.close();
  }
}

test("a plain module script plans after init()", async () => {
  await assertPlans(await serve("."), "plain.html");
});

test("init() takes the address of the .wasm, and may be tried again after a failure", async () => {
  await assertPlans(await serve("."), "retry.html");
});

test("a Vite build plans with no configuration", async () => {
  await vite.build(quiet);
  await assertPlans(await serve("dist"));
});

test("Vite's development server plans with no configuration", async () => {
  const server = await vite.createServer({ ...quiet, server: loopback });
  await assertPlans(await server.listen());
});

test("a webpack build plans with no loader or experiment", async () => {
  const output = { path: join(root, "packed") };
  const stats = await promisify(webpack)({ mode: "production", context: root, entry: "./main.mjs", output });
  assert.deepEqual(stats.compilation.errors, []);
  await assertPlans(await serve("."), "webpack.html");
});
