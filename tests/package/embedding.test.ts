import assert from "node:assert/strict";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { after, test } from "node:test";
import axe from "axe-core";
import { plan } from "podplan";
import * as vite from "vite";
import { parse, parseAllDocuments } from "yaml";
import { Process } from "../../sandbox/index.ts";
import { launchChromium } from "../../scripts/chromium.ts";
import { PODPLAN_BIN, projectWithTarball, ROOT, run } from "./support.ts";

const EXAMPLE = join(ROOT, "examples/manifests/lose-primary");
const STATE_FILE = join(EXAMPLE, "1-state.yaml");
const [state, change] = ["1-state.yaml", "2-change.yaml"].map((name) => readFileSync(join(EXAMPLE, name), "utf8"));

const cwd = await projectWithTarball({});
cpSync(join(ROOT, "examples/embed"), cwd, { recursive: true });
for (const name of ["react", "react-dom"]) symlinkSync(join(ROOT, "node_modules", name), join(cwd, "node_modules", name));
await vite.build({ root: join(cwd, "react"), base: "./", configFile: false, logLevel: "error" });
await run("go", ["build", "-o", "../console", "."], { cwd: join(cwd, "go"), env: { GOTOOLCHAIN: "local", CGO_ENABLED: "0" } });

async function start(command, ...args) {
  const env = { PATH: dirname(PODPLAN_BIN) + delimiter + process.env.PATH };
  const server = new Process(command, [...args, STATE_FILE, "0"], { cwd, env });
  after(() => server.stop());
  await server.waitForOutput(/\/plain\//);
  return new URL(server.stdout.trim()).origin;
}

const backEnds = { Node: await start("node", "server.js"), Go: await start(join(cwd, "console")) };
const browser = await launchChromium();
after(() => browser.close());

/** A test on one of the pages, which fails at any script error. */
function consoleTest(name, address, body) {
  test(name, async () => {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    page.setDefaultTimeout(120_000);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error));
    try {
      await page.goto(address);
      await verdictIs(page, "No change yet");
      await body(page);
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
    }
  });
}

const verdictIs = (page, text) => page.getByRole("region", { name: "Verdict" }).getByRole("heading", { name: text }).waitFor();
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const tile = (page, pod, fate) => page.locator(`.tile.fate-${fate}`).and(page.getByTitle(pod, { exact: true }));
const set = (page, properties) => page.locator("podplan-plan").evaluate((element, given) => void Object.assign(element, given), properties);

for (const [folder, backEnd] of [["plain", "Node"], ["react", "Node"], ["plain", "Go"], ["react", "Go"]]) {
  consoleTest(`the ${folder} page scales, and the ${backEnd} back end judges that request`, `${backEnds[backEnd]}/${folder}/`, async (page) => {
    await press(page, "Fewer replicas of pg");
    await tile(page, "billing-pg-2", "deleted").waitFor();
    await press(page, "Submit");
    await page.locator("output", { hasText: /^Refused: .*billing-pg-2/ }).waitFor();

    await press(page, "More replicas of pg");
    await verdictIs(page, "No change yet");
    assert.ok(await page.getByRole("button", { name: "Submit" }).isDisabled());
    await tile(page, "billing-pg-0", "kept").click();
    await press(page, "Remove");
    await tile(page, "billing-pg-0", "deleted").waitFor();
    const answered = page.waitForResponse("**/api/requests");
    await press(page, "Submit");
    await page.locator("output", { hasText: "Accepted" }).waitFor();
    const { report } = await (await answered).json();
    assert.deepEqual(report.plans[0].components[0].delete.map(({ name }) => name), ["billing-pg-0"]);
  });
}

test("both back ends give the same answers, and take nothing but one request", async () => {
  const request = parse(change);
  const secondary = parseAllDocuments(state.replace(": primary\n", ": secondary\n")).map((document) => document.toJS());
  for (const [body, status] of [
    [request, 422],
    [{ ...request, items: [...secondary, request] }, 422],
    [{ ...request, spec: { ...request.spec, horizontalScaling: [{ componentName: "pg", scaleOut: { replicaChanges: 1 } }] } }, 200],
    [{ kind: "OpsRequest" }, 422],
    [secondary[0], 400],
    [null, 400],
  ]) {
    const answers = [];
    for (const origin of Object.values(backEnds)) {
      const response = await fetch(`${origin}/api/requests`, { method: "POST", body: JSON.stringify(body) });
      const { message, report } = await response.json();
      answers.push([response.status, message, report?.plans.map(({ components }) => components)]);
    }
    assert.equal(answers[0][0], status, answers[0][1]);
    assert.deepEqual(answers[1], answers[0]);
  }
});

const plain = `${backEnds.Node}/plain/`;

consoleTest("the element goes on from a change among its manifests, in every form of input", plain, async (page) => {
  const objects = parseAllDocuments(`${state}---\n${change}`).map((document) => document.toJS());
  const events = await page.evaluateHandle(() => {
    const details = [];
    document.addEventListener("podplan-request", ({ detail }) => details.push(detail));
    return details;
  });
  for (const manifests of [`${change}---\n${state}`, objects, { "a.yaml": state, "b.yaml": change }, [{ name: "a", text: state }, change]]) {
    await set(page, { manifests, change: undefined });
    await tile(page, "billing-pg-2", "deleted").waitFor();
    await press(page, "Fewer replicas of pg");
    await tile(page, "billing-pg-1", "deleted").waitFor();
    const { text, objects: [request], report } = await events.evaluate((details) => details.pop());
    assert.deepEqual(request.spec.horizontalScaling, parse(text).spec.horizontalScaling);
    assert.deepEqual(report.plans[0].components, plan([state, text]).plans[0].components);
    assert.equal(report.plans[0].totals.podsDeleted, 2);
    await set(page, { change: "" });
    await verdictIs(page, "No change yet");
  }
  assert.deepEqual(await events.jsonValue(), []);
});

consoleTest("fresh manifests of the same Cluster keep the user's scaling, and another Cluster's do not", plain, async (page) => {
  await press(page, "More replicas of pg");
  await set(page, { manifests: `${state}# refreshed\n`, release: "1.0.1" });
  await page.getByText("KubeBlocks 1.0.1").waitFor();
  await tile(page, "billing-pg-3", "created").waitFor();
  await set(page, { manifests: state.replaceAll("billing", "ledger") });
  await tile(page, "ledger-pg-0", "kept").waitFor();
  await verdictIs(page, "No change yet");
  await set(page, { manifests: "kind: [" });
  await page.getByText("invalid-syntax").waitFor();
});

consoleTest("the element draws a report, with or without pod maps, and does not scale it", plain, async (page) => {
  await set(page, { report: plan([state, change], { podMap: true }) });
  await verdictIs(page, /^Accepted, with 2 hazards/);
  await tile(page, "billing-pg-2", "deleted").click();
  assert.equal(await page.getByRole("button", { name: /^Keep/ }).count(), 0);

  await set(page, { report: JSON.parse(await run(PODPLAN_BIN, ["plan", "-f", EXAMPLE, "-o", "json"])) });
  await page.getByRole("region", { name: "Pods that change" }).getByText("billing-pg-2").waitFor();
  await verdictIs(page, /^Accepted, with 2 hazards/);

  await set(page, { report: { plans: "none" } });
  await page.getByRole("alert").getByText("cannot show this plan").waitFor();
  await set(page, { report: undefined, readOnly: true });
  await verdictIs(page, "No change yet");
  assert.equal(await page.getByRole("button", { name: "More replicas of pg" }).getAttribute("aria-disabled"), "true");
});

consoleTest("the element takes the host's variables and colour scheme, and fits its own width", plain, async (page) => {
  await set(page, { change });
  const host = page.locator("podplan-plan");
  const styleOf = (locator, name) => locator.evaluate((element, property) => getComputedStyle(element)[property], name);
  const deleted = tile(page, "billing-pg-2", "deleted");
  assert.match(await styleOf(page.getByRole("region", { name: "Verdict" }), "fontFamily"), /^Georgia/);
  await page.addStyleTag({ content: "body { --podplan-error: rgb(120, 0, 60); --surface: red } .tile { display: none }" });
  assert.equal(await styleOf(page.locator(".goes").first(), "color"), "rgb(120, 0, 60)");
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await styleOf(host, "backgroundColor"), "rgb(255, 255, 255)");
  await page.evaluate(axe.source);
  assert.deepEqual((await page.evaluate(() => window.axe.run())).violations.map(({ id }) => id), []);
  await page.addStyleTag({ content: ":root { color-scheme: dark }" });
  assert.equal(await styleOf(host, "backgroundColor"), "rgb(22, 25, 31)");

  for (const width of [340, 600, 1000]) {
    await host.evaluate((element, pixels) => (element.style.width = `${pixels}px`), width);
    const [outer, inner] = [await host.boundingBox(), await deleted.boundingBox()];
    assert.ok(inner.y + inner.height < outer.y + outer.height);
    assert.equal(await host.evaluate((element) => element.scrollWidth - element.clientWidth), 0, `${width} px`);
  }
});

consoleTest("properties that were set before the element was defined count, and it may be moved", plain, async (page) => {
  await page.evaluate((manifests) => {
    // An element of a template's document is not upgraded until it is put into the page.
    const early = document.createElement("template").content.ownerDocument.createElement("podplan-plan");
    early.manifests = manifests;
    document.querySelector("podplan-plan").replaceWith(early);
    document.body.append(early);
  }, [state, change]);
  await tile(page, "billing-pg-2", "deleted").waitFor();
});
