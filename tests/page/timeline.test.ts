import assert from "node:assert/strict";
import { simulate } from "podplan";
import { example, EXAMPLES } from "./site.ts";
import { cluster, eventually, pageTest, request } from "./support.ts";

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

    assert.equal(await workbench.verdict(), "Ends in failure");
    await workbench.button("This pod fails").click();
    await workbench.page.getByLabel("Pod to fail").selectOption("shop-mysql-3");
    await workbench.button("This pod fails").click();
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

/** Cancels after the step of that number, counted from 1, and goes to the end. */
async function cancelAt(workbench, step) {
  await workbench.button("Next step").click();
  await workbench.page.getByRole("slider", { name: "Step" }).fill(String(step - 1));
  await workbench.button("Cancel here").click();
  await goToEnd(workbench);
}

const disks = (workbench) => workbench.region("Disks").getByRole("listitem").allTextContents();

pageTest("the panels show what a rollback deletes, and the plan again once the timeline is closed", async (workbench) => {
  await workbench.chooseExample(EXAMPLES["scale-out"]);
  await cancelAt(workbench, 12);
  assert.match(await workbench.verdict(), /^Ends cancelled, with/);
  assert.deepEqual(await workbench.pods("deleted"), ["shop-mysql-3", "shop-mysql-4"]);
  assert.deepEqual(await disks(workbench), ["data-shop-mysql-3 20Gi deleted", "data-shop-mysql-4 20Gi deleted"]);
  assert.match(await workbench.region("Hazards").innerText(), /Rollback of add-two[^]*loses 2 volume claims/);
  assert.deepEqual(await workbench.figures(), { Pods: "3 → 3", Disks: "+2 −2", CPU: "±0", Memory: "±0", Storage: "±0" });
  await workbench.button("Close the timeline").click();
  assert.equal(await workbench.verdict(), "Accepted");
  assert.deepEqual(await workbench.pods("created"), ["shop-mysql-3", "shop-mysql-4"]);
});

pageTest("a scale-in cancelled early loses nothing, and cancelled late returns an empty pod", async (workbench) => {
  await cancelAt(workbench, 2);
  assert.equal(await workbench.verdict(), "Ends cancelled");
  assert.deepEqual([await workbench.pods("deleted"), await disks(workbench)], [[], []]);
  await workbench.button("Close the timeline").click();

  await cancelAt(workbench, 9);
  assert.match(await workbench.region("Hazards").innerText(), /loses 1 volume claim[^]*brings shop-mysql-1 of mysql back empty/);
  assert.deepEqual(await disks(workbench), ["data-shop-mysql-1 20Gi created"]);
});

pageTest("a cancel that is declined does not read as one that worked", async (workbench) => {
  await workbench.chooseExample(EXAMPLES["sharded-redis"]);
  await cancelAt(workbench, 7);
  await workbench.button("Cancel declined at step 7").waitFor();
  assert.match(await workbench.verdict(), /^Accepted/);
  assert.equal((await phases(workbench))[1], "Succeed");
});

pageTest("shards without names follow the timeline and its rollback too", async (workbench) => {
  const volumeClaimTemplates = [{ name: "data", spec: { resources: { requests: { storage: "1Gi" } } } }];
  const state = cluster({ shardings: [{ name: "s", shards: 3, template: { name: "r", replicas: 2, volumeClaimTemplates } }] });
  const change = request({ componentName: "s", scaleOut: { replicaChanges: 1 } });
  await workbench.load({ state, change });
  const tile = workbench.tile("shop-s-???-2");
  await workbench.button("Next step").click();
  assert.equal(await tile.getAttribute("data-live"), "absent");
  await goToEnd(workbench);
  assert.equal(await tile.getAttribute("data-live"), "ready");
  await workbench.button("Close the timeline").click();

  await cancelAt(workbench, 1 + simulate([state, change]).timeline.findIndex(({ actor }) => actor === "workload"));
  assert.match(await tile.textContent(), /deleted, absent, disk 1Gi deleted/);
  assert.match((await disks(workbench)).join(), /^3 disks in unnamed shards of s +deleted$/);
});

pageTest("the timeline ends where KubeBlocks hangs, unless podplan's controller is chosen", async (workbench) => {
  await workbench.chooseExample(EXAMPLES["flat-ordinals"]);
  await workbench.button("Next step").click();
  await goToEnd(workbench);
  assert.equal(await workbench.button("KubeBlocks").getAttribute("aria-pressed"), "true");
  assert.equal(await workbench.verdict(), "May never finish, with 1 hazard");
  assert.equal((await phases(workbench))[1], "Running");
  assert.match(await log(workbench), /goes no further[^]*never comes/);

  await workbench.button("podplan's controller").click();
  await goToEnd(workbench);
  assert.equal((await phases(workbench))[1], "Succeed");
  assert.equal(await workbench.verdict(), "Accepted");
});
