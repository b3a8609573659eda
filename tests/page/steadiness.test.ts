// Controls stay where the pointer and the keyboard left them.
import assert from "node:assert/strict";
import { EXAMPLES, PHONE } from "./site.ts";
import { pageTest } from "./support.ts";

/** Its place on the page, however that is scrolled. */
const placeOf = (control) =>
  control.evaluate((element) => {
    const { x, y } = element.getBoundingClientRect();
    return [x + scrollX, y + scrollY].map(Math.round);
  });

for (const viewport of [{ width: 1366, height: 768 }, { width: 1280, height: 600 }, PHONE]) {
  pageTest(
    `the timeline's controls stay still and leave the map room at ${viewport.width}×${viewport.height}`,
    async (workbench) => {
      const play = workbench.region("Timeline").locator(".play");
      const cancel = workbench.page.getByRole("button", { name: /^Cancel/ });
      const before = await placeOf(play);
      await workbench.button("Next step").click();
      assert.deepEqual(await placeOf(play), before);
      const gap = async () => (await placeOf(cancel))[1] - (await placeOf(play))[1];
      const opened = await gap();
      await workbench.page.getByRole("slider").press("End");
      assert.equal(await gap(), opened);
      if (viewport === PHONE) return;
      assert.deepEqual(await placeOf(play), before);
      const { height } = await workbench.page.locator(".canvas").boundingBox();
      assert.ok(height >= 240, `the map has ${height} px`);
    },
    { viewport },
  );
}

pageTest("a double click on Keep shard keeps it, and does nothing more", async (workbench) => {
  await workbench.chooseExample(EXAMPLES["sharded-redis"]);
  await workbench.tile("cache-shard-t4w-0").click();
  await workbench.button("Keep shard").dblclick();
  assert.equal(await workbench.verdict(), "No change yet");
});

for (const viewport of [PHONE, { width: 1000, height: 700 }]) {
  pageTest(
    `at ${viewport.width} px a new hazard does not move the stepper, and the disks are listed`,
    async (workbench) => {
      await workbench.chooseExample(EXAMPLES["scale-out"]);
      const fewer = workbench.button("Fewer replicas of mysql");
      const before = await placeOf(fewer);
      for (let click = 0; click < 4; click++) {
        await fewer.click();
        assert.deepEqual(await placeOf(fewer), before);
      }
      assert.ok((await workbench.codes("Hazards")).includes("deletes-volumes"));
      assert.ok(await workbench.region("Disks").getByText("data-shop-mysql-2").isVisible());
    },
    { viewport },
  );
}

pageTest("arrow keys only choose the pod to fail, and closing the timeline keeps the focus", async (workbench) => {
  await workbench.chooseExample(EXAMPLES["scale-out"]);
  await workbench.button("Next step").click();
  await workbench.page.getByLabel("Pod to fail").press("ArrowDown");
  assert.equal(await workbench.verdict(), "Accepted");
  for (const key of ["Tab", "Enter"]) await workbench.page.keyboard.press(key);
  await workbench.page.getByRole("slider").press("End");
  assert.match(await workbench.tile("shop-mysql-4").innerText(), /crashing/);

  await workbench.button("Close the timeline").press("Enter");
  assert.equal(await workbench.page.locator(":focus").innerText(), "Play");
});
