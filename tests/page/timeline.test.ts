import assert from "node:assert/strict";
import { simulate } from "podplan";
import { example, EXAMPLES } from "./site.ts";
import { eventually, pageTest } from "./support.ts";

const status = (workbench) => workbench.page.getByRole("group", { name: "State at this step" }).innerText();
const phases = (workbench) =>
  workbench.page.getByRole("group", { name: "State at this step" }).locator(".badge").allInnerTexts();
const log = (workbench) => workbench.page.getByRole("log").innerText();
const goToEnd = (workbench) => workbench.page.getByRole("slider", { name: "Step" }).press("End");
const { timeline } = simulate(Object.values(example("scale-out")));

pageTest("stepping shows each step's phases, pods and events as simulate() gives them", async (workbench) => {
  await workbench.chooseExample(EXAMPLES["scale-out"]);
  assert.ok(timeline.some(({ events }) => events.length > 0));
  for (const step of timeline) {
    await workbench.button("Next step").click();
    assert.deepEqual(await phases(workbench), [
      step.clusterPhase,
      ...step.requests.map(({ phase }) => phase),
    ]);
    for (const { reason } of step.events) assert.ok((await log(workbench)).includes(reason), reason);
    for (const { name, state, progress } of step.pods) {
      assert.equal(await workbench.tile(name).getAttribute("data-live"), state);
      assert.ok((await workbench.tile(name).innerText()).includes(progress));
    }
  }
  assert.deepEqual(await phases(workbench), ["Running", "Succeed"]);
  assert.match(await status(workbench), /2\/2/);
  await workbench.button("Previous step").click();
  assert.equal(await workbench.page.getByRole("log").getByRole("listitem").count(), timeline.length - 1);
});

pageTest("plays to the end by itself, and an edit closes the timeline", async (workbench) => {
  await workbench.button("Play").click();
  await workbench.button("Pause").waitFor();
  await workbench.button("Play").waitFor();
  assert.deepEqual(await phases(workbench), ["Running", "Succeed"]);
  assert.equal(await workbench.tile("shop-mysql-1").getAttribute("data-live"), "absent");
  await workbench.button("More replicas of mysql").click();
  assert.equal(await workbench.page.getByRole("log").count(), 0);
});

pageTest(
  "a pod can be made to fail, from the map or the timeline, and be spared again",
  async (workbench) => {
    await workbench.chooseExample(EXAMPLES["scale-out"]);
    await workbench.act("shop-mysql-4", "This pod fails");
    await goToEnd(workbench);
    assert.equal((await phases(workbench))[1], "Failed");
    assert.match(await workbench.tile("shop-mysql-4").innerText(), /crashing[^]*Failed/);
    assert.match(await workbench.tile("shop-mysql-3").innerText(), /ready[^]*Succeed/);

    await workbench.page.getByLabel("Make a pod fail").selectOption("shop-mysql-3");
    await workbench.button("shop-mysql-4 fails").click();
    await goToEnd(workbench);
    assert.match(await workbench.tile("shop-mysql-3").innerText(), /crashing/);
    assert.match(await workbench.tile("shop-mysql-4").innerText(), /ready/);
  },
);

pageTest("cancelling midway rolls the new pods back", async (workbench) => {
  await workbench.chooseExample(EXAMPLES["scale-out"]);
  const started = timeline.findIndex(({ pods }) => pods.some(({ state }) => state === "starting"));
  for (let step = 0; step <= started; step++) await workbench.button("Next step").click();
  await workbench.button("Cancel here").click();
  await goToEnd(workbench);
  await eventually(() => phases(workbench), ["Running", "Cancelled"]);
  assert.match(await status(workbench), /Cancelling/);
  assert.equal(await workbench.tile("shop-mysql-3").getAttribute("data-live"), "absent");

  await workbench.button(`Cancelled after step ${started + 1}`).click();
  await goToEnd(workbench);
  assert.deepEqual(await phases(workbench), ["Running", "Succeed"]);
});
