import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { stripVTControlCharacters } from "node:util";
import { freePort, waitFor } from "../../sandbox/index.ts";
import { launchChromium } from "../../scripts/chromium.ts";
import { ROOT } from "../package/support.ts";

/** Starts `make run` until the test ends, and returns what it printed and the page that it serves. */
async function makeRun(t, ...settings) {
  // In a process group of its own, so that the server can be stopped with it, as by Ctrl-C.
  const make = spawn("make", ["run", `PORT=${await freePort()}`, ...settings], { cwd: ROOT, detached: true });
  const closed = once(make, "close");
  t.after(() => {
    if (make.exitCode === null) process.kill(-make.pid, "SIGINT");
    return closed;
  });
  let printed = "";
  for (const stream of [make.stdout, make.stderr]) stream.on("data", (text) => (printed += text));
  const address = () => /http:\/\/127\.0\.0\.1:\d+\S*/.exec(stripVTControlCharacters(printed))?.[0];
  await waitFor("the page's address", () => address() || make.exitCode !== null);
  assert.ok(address(), printed);

  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(180_000);
  await page.goto(address());
  return { printed, page };
}

test("make run prints an example's plan and serves the page on loopback", async (t) => {
  const { printed, page } = await makeRun(t);
  assert.match(printed, /^Building the planner[^]*- billing-pg-2[^]*The page is ready/m);
  assert.match(await page.title(), /podplan/);
});

const published = join(ROOT, "../shared/kubeblocks/examples");
const skip = !existsSync(published) && !process.env.CI && "../shared is absent";

test("make run shows the plan of a published example in the terminal and in the browser", { skip }, async (t) => {
  const { cluster, request, expect } = JSON.parse(readFileSync(join(published, "expected.jsonl"), "utf8").split("\n")[0]);
  const pod = expect.components[0].create[0].name;
  const paths = [cluster, request].map((path) => join("../shared/kubeblocks/examples", path));
  const { printed, page } = await makeRun(t, `EXAMPLE=${paths.join(" ")}`);
  assert.ok(printed.includes(`+ ${pod}`), printed);

  await page.locator("input[type=file]").first().setInputFiles(paths.map((path) => join(ROOT, path)));
  await page.getByText(pod).first().waitFor();
});
