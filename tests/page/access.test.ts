import assert from "node:assert/strict";
import axe from "axe-core";
import { EXAMPLES, LAPTOP, PHONE } from "./site.ts";
import { cluster, eventually, pageTest, request } from "./support.ts";

async function assertAccessible({ page }, what) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  // Preloading would fetch the style sheets, which only experimental rules need.
  const { violations } = await page.evaluate(() =>
    window.axe.run({ preload: false, resultTypes: ["violations"] }),
  );
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${what}: ${id}: ${html} ${failureSummary}`),
    ),
    [],
  );
}

async function assertFitsWidth({ page }, what) {
  const spilling = await page.evaluate(() =>
    [
      document.documentElement,
      ...document.querySelectorAll(".header, .summary, .rail, .canvas, .timeline, .dialog"),
    ]
      .filter((element) => element.scrollWidth > element.clientWidth)
      .map((element) => element.className || "page"),
  );
  assert.deepEqual(spilling, [], what);
}

const focused = ({ page }) =>
  page.evaluate(() => {
    const element = document.activeElement.shadowRoot?.activeElement ?? document.activeElement;
    return element.ariaLabel ?? element.textContent;
  });

async function tabTo(workbench, name, key = "Tab") {
  for (let presses = 0; presses < 60; presses++) {
    await workbench.page.keyboard.press(key);
    if (name.test(await focused(workbench))) return;
  }
  assert.fail(`${key} never reached ${name}`);
}

for (const [colorScheme, viewport] of [
  ["light", LAPTOP],
  ["dark", LAPTOP],
  ["dark", PHONE],
]) {
  pageTest(
    `axe finds nothing in the ${colorScheme} theme at ${viewport.width} px`,
    async (workbench) => {
      await workbench.chooseExample(EXAMPLES["sharded-redis"]);
      await assertAccessible(workbench, "shards");
      await workbench.chooseExample(EXAMPLES["mixed-templates"]);
      await workbench.act("orders-pg-large-2", "This pod fails");
      await workbench.page.getByRole("slider").press("End");
      await assertAccessible(workbench, "timeline");
      await workbench.button("Fewer replicas of pg").click();
      await workbench.paste("Change", "a: [");
      await assertAccessible(workbench, "stale, with a notice");
      await workbench.button("Undo").click();
      for (const dialog of ["Share", "Export", "From kubectl"]) {
        await workbench.button(dialog).click();
        await assertAccessible(workbench, dialog);
        await assertFitsWidth(workbench, dialog);
        await workbench.closeDialog();
      }
      await workbench.showWorkspaces();
      await assertAccessible(workbench, "workspaces");
      await assertFitsWidth(workbench, "workspaces");
      await workbench.closeDialog();
      await workbench.chooseExample("Start empty");
      await workbench.page.getByRole("button", { name: /^Examples/ }).click();
      await assertAccessible(workbench, "empty, with the menu");
    },
    { colorScheme, viewport },
  );
}

pageTest("on a laptop the verdict, figures, hazards and first pods need no scrolling", async (workbench) => {
  for (const title of Object.values(EXAMPLES)) {
    await workbench.chooseExample(title);
    const bottoms = await workbench.page
      .locator(".summary, .finding:not(.tone-note), .component-head, .tile.fate-created, .tile.fate-deleted")
      .evaluateAll((elements) => elements.map((element) => element.getBoundingClientRect().bottom));
    assert.ok(bottoms.length >= 3 && Math.max(...bottoms) <= LAPTOP.height, `${title}: ${bottoms}`);
  }
});

pageTest("nothing spills sideways from 380 px to a wide monitor, long names included", async (workbench) => {
  const long = "a-component-with-a-very-long-name-".repeat(2).slice(0, 60);
  const check = async (what) => {
    for (const width of [380, 640, 860, 1180, 2560]) {
      await workbench.page.setViewportSize({ width, height: 900 });
      await assertFitsWidth(workbench, `${what} at ${width} px`);
    }
  };
  for (const title of Object.values(EXAMPLES)) {
    await workbench.chooseExample(title);
    await check(title);
  }
  await workbench.load({
    state: cluster(
      { componentSpecs: [{ name: long, replicas: 9000, instances: [{ name: long.slice(0, 50) }] }] },
      long,
    ),
    change: request({ componentName: long, scaleOut: { replicaChanges: 1 } }, long, long),
  });
  await workbench.page.locator(".tile.fate-created").click();
  await workbench.button("This pod fails").click();
  await workbench.page.getByRole("slider").press("End");
  await check("long names");
});

pageTest("the theme follows the system until one is chosen, which is remembered", async (workbench) => {
  const isDark = () =>
    workbench.page.evaluate(
      () => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]) < 128,
    );
  assert.equal(await isDark(), false);
  await workbench.page.emulateMedia({ colorScheme: "dark" });
  await eventually(isDark, true);
  await workbench.button("Use the light theme").click();
  await workbench.reload();
  assert.equal(await isDark(), false);
});

pageTest("a whole scale can be done with the keyboard", async (workbench) => {
  const { keyboard } = workbench.page;
  await tabTo(workbench, /^Examples/);
  for (const key of ["Enter", "Home", "Enter"]) await keyboard.press(key);
  assert.deepEqual(await workbench.pods("created"), ["shop-mysql-3", "shop-mysql-4"]);

  await tabTo(workbench, /^Number of replicas/);
  await keyboard.press("ArrowDown");
  assert.deepEqual(await workbench.pods("created"), ["shop-mysql-3"]);

  await tabTo(workbench, /^shop-mysql-0, kept/);
  for (const key of ["ArrowRight", "Enter"]) await keyboard.press(key);
  await tabTo(workbench, /^Remove$/);
  await keyboard.press("Enter");
  assert.match(await focused(workbench), /^shop-mysql-1, deleted/);
  await keyboard.press("Escape");
  assert.equal(await workbench.region("Selected pod").count(), 0);

  await tabTo(workbench, /^Next step$/);
  await keyboard.press("Space");
  await workbench.page.getByRole("log").waitFor();

  await tabTo(workbench, /^Present state$/);
  await tabTo(workbench, /^Change$/);
  await tabTo(workbench, /^Export$/, "Shift+Tab");
  await keyboard.press("Enter");
  await tabTo(workbench, /^Copy$/);
  await keyboard.press("Enter");
  await eventually(() => workbench.clipboard(), /shop-mysql-1/);
  await workbench.closeDialog();
  assert.equal(await focused(workbench), "Export");

  await tabTo(workbench, /^Skip to the change editor$/, "Shift+Tab");
  await keyboard.press("Enter");
  assert.equal(await focused(workbench), "Change");
});
