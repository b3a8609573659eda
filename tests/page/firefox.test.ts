import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "puppeteer-core";
import { findBrowser } from "../../scripts/chromium.ts";
import { example, EXAMPLES, LAPTOP } from "./site.ts";
import { eventually, site } from "./support.ts";

// Playwright drives only its own build of Firefox, and Puppeteer the released one.
const firefox = await launch({
  browser: "firefox",
  executablePath: findBrowser("FIREFOX"),
  defaultViewport: LAPTOP,
  timeout: 180_000,
});
after(() => firefox.close());

async function open(context, address, faults) {
  const page = await context.newPage();
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  await page.goto(address);
  const texts = (selector) => page.$$eval(selector, (elements) => elements.map(({ textContent }) => textContent));
  return {
    page,
    texts,
    press: (name) =>
      page
        .locator(`::-p-xpath(//button[@aria-label="${name}" or @title="${name}" or normalize-space()="${name}" or strong="${name}"])`)
        .click(),
    pods: async (fate) => (await texts(`.tile.fate-${fate}`)).map((label) => label.split(", ")[0]),
    async value(selector) {
      await eventually(() => page.$$eval(selector, ([field]) => Boolean(field?.value)), true);
      return page.$eval(selector, ({ value }) => value);
    },
    async closeDialog() {
      await page.keyboard.press("Escape");
      await eventually(() => texts("dialog"), []);
    },
  };
}

test("in Firefox a change is typed, scaled, played, exported, shared and kept", async () => {
  const faults = [];
  const tab = await open(firefox, site.url, faults);
  const { page, press, pods, texts } = tab;
  await eventually(() => pods("deleted"), ["shop-mysql-1"]);

  await press("Examples");
  await press(EXAMPLES["lose-primary"]);
  await eventually(() => texts(".finding.tone-warning .finding-code"), ["deletes-leader", "deletes-volumes"]);

  assert.match(example("lose-primary").change, /replicaChanges: 1\n$/);
  await page.locator(".pane-change .editor >>> .cm-line:nth-last-child(2)").click();
  for (const key of ["End", "Backspace", "2"]) await page.keyboard.press(key);
  await eventually(() => pods("deleted"), ["billing-pg-1", "billing-pg-2"]);
  await press("Undo");
  await eventually(() => pods("deleted"), ["billing-pg-2"]);

  await press("More replicas of pg");
  await eventually(() => pods("deleted"), []);
  await press("billing-pg-0");
  await press("Remove");
  await eventually(() => pods("deleted"), ["billing-pg-0"]);

  await press("Next step");
  await page.locator("input[type=range]").click();
  await page.keyboard.press("End");
  await eventually(async () => (await texts(".timeline")).join(), /Succeed/);

  await press("Export");
  assert.match(await tab.value("dialog textarea"), /onlineInstancesToOffline:\s+- billing-pg-0/);
  await tab.closeDialog();

  await page.select(".settings select", "1.0.1");
  await press("Share");
  const link = await tab.value('input[aria-label="Link"]');
  await page.reload();
  await eventually(() => pods("deleted"), ["billing-pg-0"]);

  const reader = await open(await firefox.createBrowserContext(), link, faults);
  await eventually(() => reader.pods("deleted"), ["billing-pg-0"]);
  assert.equal(await reader.value(".settings select"), "1.0.1");
  assert.deepEqual(faults, []);

  const inChromium = await site.newWorkbench();
  await inChromium.open(link);
  assert.deepEqual(await inChromium.tiles(), await reader.texts(".tile"));
});
