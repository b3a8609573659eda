import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import { stringify } from "yaml";
import { cluster, eventually, pageTest, request, site } from "./support.ts";

const MARKUP = '<img src=x onerror="window.ran=1"><b id=injected>';

pageTest("markup typed into names stays text, everywhere that names are shown", async (workbench) => {
  const [name, component, template, role] = ["c", "d", "t", "r"].map((start) => start + MARKUP);
  const labels = {
    "app.kubernetes.io/instance": name,
    "apps.kubeblocks.io/component-name": component,
    "kubeblocks.io/role": role,
  };
  const claims = [{ name: MARKUP, spec: { resources: { requests: { storage: "1Gi" } } } }];
  const state = [
    cluster(
      {
        componentSpecs: [
          { name: component, replicas: 3, instances: [{ name: template }], volumeClaimTemplates: claims },
        ],
      },
      name,
    ),
    stringify({ apiVersion: "v1", kind: "Pod", metadata: { name: `${name}-${component}-1`, labels } }),
    stringify({ apiVersion: "v1", kind: MARKUP, metadata: { name: MARKUP } }),
  ].join("---\n");
  const staysText = async (locator) => {
    await eventually(async () => (await locator.textContent()).includes(MARKUP), true);
    assert.equal(await workbench.page.locator("#injected, img[src=x]").count(), 0);
  };

  const scaleIn = (title) => request({ componentName: component, scaleIn: { replicaChanges: 1 } }, title, name);
  await workbench.load({ state, change: scaleIn("shrink") });
  await workbench.page.locator(".tile.fate-deleted").click();
  for (const region of ["Pod map", "Selected pod", "Hazards", "Disks"])
    await staysText(workbench.region(region));
  // A request of such a name is refused, and so has no pods to show.
  await workbench.paste("Change", scaleIn(MARKUP));
  await staysText(workbench.region("Verdict"));
  await workbench.button("Next step").click();
  await staysText(workbench.region("Timeline"));
  await workbench.shareLink();
  await staysText(workbench.dialog);
  await workbench.closeDialog();

  await workbench.paste("Change", request({ componentName: MARKUP }, "x", name));
  await staysText(workbench.region("Errors"));
  await workbench.region("Errors").getByRole("button").first().click();
  await workbench.page.keyboard.press("F8");
  await workbench
    .editor("Change")
    .locator(".cm-lintRange-error")
    .first()
    .hover({ position: { x: 4, y: 4 } });
  await staysText(workbench.page.locator(".cm-tooltip-lint"));

  // The page leaves such names out of its own links, but anyone can write one.
  const held = JSON.stringify({ version: 1, state, change: scaleIn(MARKUP) });
  await workbench.open(`${site.url}#v1.${deflateSync(held).toString("base64url")}`);
  await staysText(workbench.region("Verdict"));
  assert.equal(await workbench.page.evaluate(() => window.ran), undefined);
});

pageTest("once loaded, it plans, scales, simulates and shares without the network", async (workbench) => {
  await workbench.page.waitForLoadState("networkidle");
  const requests = [];
  workbench.page.on("request", (sent) => requests.push(sent.url()));
  await workbench.page.context().setOffline(true);
  await workbench.chooseExample("Plain scale-out");
  await workbench.button("More replicas of mysql").click();
  await workbench.button("Next step").click();
  await workbench.shareLink();
  assert.equal((await workbench.pods("created")).length, 3);
  assert.deepEqual(requests, []);
});

test("the policy allows only the page's own files, and the browser enforces it", async () => {
  const workbench = await site.newWorkbench();
  await workbench.open();
  const policy = await workbench.page
    .locator('meta[http-equiv="Content-Security-Policy"]')
    .getAttribute("content");
  const directives = Object.fromEntries(
    policy.split("; ").map((directive) => [directive.split(" ")[0], directive.split(" ").slice(1)]),
  );
  assert.deepEqual(directives["default-src"], ["'none'"]);
  assert.deepEqual(
    new Set(Object.values(directives).flat()),
    new Set(["'none'", "'self'", "'wasm-unsafe-eval'", "'script'"]),
  );

  // The same test server under another name is another origin.
  const elsewhere = site.url.replace("127.0.0.1", "localhost");
  const breached = await workbench.page.evaluateHandle((address) => {
    const found = [];
    addEventListener("securitypolicyviolation", (event) => found.push(event.effectiveDirective));
    fetch(address).catch(() => {});
    document.head.append(
      Object.assign(document.createElement("style"), { textContent: "body { display: none }" }),
    );
    try {
      document.body.innerHTML = "<b>markup</b>";
    } catch {
      // The breach is recorded above.
    }
    return found;
  }, elsewhere);
  await eventually(
    async () => (await breached.jsonValue()).sort(),
    ["connect-src", "require-trusted-types-for", "style-src-elem"],
  );
});

test("says so when the planner cannot be loaded", async () => {
  const { page } = await site.newWorkbench();
  await page.route("**/*.wasm", (route) => route.abort());
  await page.goto(site.url);
  await eventually(() => page.getByRole("status").innerText(), /The planner could not be loaded/);
});

test("says so, and keeps the text, when the planner traps", async () => {
  const workbench = await site.newWorkbench();
  await workbench.page.addInitScript(() => {
    const exportsOf = Object.getOwnPropertyDescriptor(WebAssembly.Instance.prototype, "exports").get;
    Object.defineProperty(WebAssembly.Instance.prototype, "exports", {
      get() {
        const real = exportsOf.call(this);
        return {
          ...real,
          plan(input, options) {
            if (JSON.stringify(input).includes("trap-here")) throw new WebAssembly.RuntimeError("unreachable");
            return real.plan(input, options);
          },
        };
      },
    });
  });
  await workbench.open();
  await workbench.paste("Change", "trap-here");
  await eventually(() => workbench.codes("Errors"), ["planner-stopped"]);
  assert.equal(await workbench.text("Change"), "trap-here");
  await workbench.paste("Change", "");
  await eventually(() => workbench.codes("Errors"), []);
});

test("the whole page is at most 900 KB gzipped", () => {
  const entries = readdirSync(new URL("../../www/dist", import.meta.url), {
    recursive: true,
    withFileTypes: true,
  });
  const files = entries
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(`${entry.parentPath}/${entry.name}`));
  const bytes = files.reduce((sum, file) => sum + gzipSync(file).length, 0);
  assert.ok(bytes <= 900_000, `${bytes} bytes`);
});
