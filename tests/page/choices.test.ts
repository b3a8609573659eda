// Scaling by hand without a browser: the page's own modules, driven as the map drives them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parse, parseAllDocuments, stringify } from "yaml";
import { reportOf } from "../../www/src/result/report.ts";
import { scenesOf } from "../../www/src/result/scene.ts";
import { scalerFor } from "../../www/src/scale/use-scaler.ts";
import { example } from "./site.ts";

class Hand {
  memory = new Map();
  notice;

  constructor(workspace) {
    this.#show(workspace);
  }

  #show(workspace) {
    this.workspace = workspace;
    this.report = reportOf(workspace);
    this.scene = scenesOf(this.report).find(({ isLast }) => isLast);
    const write = (_, change) => this.#show({ ...workspace, change });
    const planned = { workspace, report: this.report, isBroken: false };
    this.scaler = scalerFor(planned, this.scene, this.memory, { write }, (notice) => (this.notice = notice));
    assert.equal(typeof this.scaler, "object", `${this.scaler}\n${workspace.change}`);
  }

  get component() {
    return this.scene.map.components[0];
  }

  get pods() {
    const { component } = this;
    return component.workloads.flatMap((workload) =>
      workload.groups.flatMap((group) =>
        group.runs.flatMap(({ first, last, fate }) =>
          Array.from({ length: last - first + 1 }, (_, index) => {
            const ordinal = first + index;
            return { name: group.prefix + ordinal, ordinal, fate, group, workload, component };
          }),
        ),
      ),
    );
  }

  withFate(wanted) {
    return this.pods.filter(({ fate }) => fate === wanted).map(({ name }) => name);
  }

  act(name, label) {
    this.scaler.actionsFor(this.pods.find((pod) => pod.name === name)).find((action) => action.label === label).run();
  }

  remedy(label) {
    const offered = this.scene.plan.diagnostics.flatMap((found) => this.scaler.remediesFor(found));
    offered.find((action) => action.label === label).run();
  }

  step(change) {
    this.scaler.setReplicas(this.component, this.component.counts.replicas + change);
  }
}

const DISK = [{ name: "data", spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "5Gi" } } } }];
const cluster = (spec) =>
  stringify(
    { apiVersion: "apps.kubeblocks.io/v1", kind: "Cluster", metadata: { name: "shop" }, spec: { terminationPolicy: "Delete", ...spec } },
    { aliasDuplicateObjects: false },
  );
const db = (fields) => cluster({ componentSpecs: [{ name: "db", volumeClaimTemplates: DISK, ...fields }] });
const shard = (id, template) =>
  stringify({
    apiVersion: "apps.kubeblocks.io/v1",
    kind: "Component",
    metadata: {
      name: `shop-s-${id}`,
      labels: {
        "app.kubernetes.io/instance": "shop",
        "apps.kubeblocks.io/sharding-name": "s",
        "apps.kubeblocks.io/shard-template": template,
      },
    },
  });
const sharding = (fields = {}) =>
  cluster({
    shardings: [{ name: "s", shards: 4, shardTemplates: [{ name: "big", shards: 1, replicas: 3 }], template: { name: "r", replicas: 2, ...fields } }],
  });
const SHARDED = [sharding(), shard("aaa"), shard("bbb", "big"), shard("ccc"), shard("ddd")].join("---\n");

const RETAIN = { persistentVolumeClaimRetentionPolicy: { whenScaled: "Retain" } };
const BIG = { name: "big", replicas: 1, resources: { requests: { cpu: "7" } }, volumeClaimTemplates: DISK };

/** Each start, with lines of its change that no click may lose. */
const STARTS = {
  "nothing typed": [{ state: db({ replicas: 3, offlineInstances: ["shop-db-1"], instances: [{ name: "big" }] }), change: "" }, []],
  "a request by count": [example("lose-primary"), []],
  "an edit with a policy and a new template": [
    { state: db({ replicas: 4 }), change: `# Reviewed.\n${db({ replicas: 4, offlineInstances: ["shop-db-1"], ...RETAIN, instances: [BIG] })}` },
    ["# Reviewed.", "whenScaled: Retain", 'cpu: "7"', "storage: 5Gi"],
  ],
  "a request with a new template": [example("mixed-templates"), ["memory: 32Gi"]],
  "an edit of the resources": [example("rolling-restart"), ["# The same Cluster", 'requests: {cpu: "4", memory: 16Gi}']],
  "flat ordinals": [example("flat-ordinals"), []],
  "a request for fewer shards": [example("sharded-redis"), []],
  "an edit of a sharding with a template": [{ state: SHARDED, change: sharding(RETAIN) }, ["whenScaled: Retain", "name: big"]],
};

/** What each button promises of its pod, or of its shard. */
const PROMISES = {
  Remove: "deleted",
  Replace: "deleted",
  Keep: "kept",
  "Bring back": "created",
  "Remove shard": "deleted",
  "Replace shard": "deleted",
  "Keep shard": "kept",
};

function randomFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (below) => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0, Math.floor((state / 2 ** 32) * below));
}

for (const [name, [start, lines]] of Object.entries(STARTS)) {
  test(`random clicks on ${name}: what was removed goes, what was kept stays, and typed fields survive`, () => {
    let [taken, checked] = [0, 0];
    for (let seed = 0; seed < 12; seed++) {
      const [random, hand, promised, story] = [randomFrom(seed), new Hand(start), new Map(), []];
      for (let click = 0; click < 12; click++) {
        const { pods, component, scaler, workspace } = hand;
        const pod = pods[random(pods.length)];
        const actions = pod ? scaler.actionsFor(pod).filter(({ label }) => !/leader|switch/.test(label)) : [];
        const step = random(2) ? 1 : -1;
        const { replicas, shards } = component.counts;
        const count = () => (shards ? scaler.setShards(component, shards + step) : scaler.setReplicas(component, replicas + step));
        const { label, run } = (random(3) && actions[random(actions.length)]) || { label: `${step}`, run: count };
        story.push(`${label} ${pod?.name}`);
        hand.notice = undefined;
        run();

        const where = `seed ${seed}: ${story.join(", ")}\n${hand.workspace.change}`;
        if (hand.notice?.tone === "error") {
          assert.equal(hand.workspace, workspace, where);
          continue;
        }
        taken++;
        const subject = label.includes("shard") ? pod.workload.name : pod?.name;
        if (/^Re\w+ shard/.test(label)) for (const each of promised.keys()) if (each.startsWith(subject)) promised.delete(each);
        if (label in PROMISES) promised.set(subject, PROMISES[label]);
        else if (/^(Stop|Leave)/.test(label)) promised.delete(subject);

        assert.ok(hand.report.plans.every(({ ok }) => ok), where);
        const fates = new Map([...hand.pods, ...hand.component.workloads].map((each) => [each.name, each.fate]));
        for (const [each, fate] of promised) assert.equal(fates.get(each), fate, `${each}, ${where}`);
        checked += promised.size;
        for (const line of lines) assert.ok(hand.workspace.change.includes(line), `${line}, ${where}`);
        if (label in PROMISES && !/^Replace|^Keep$/.test(label)) {
          const spared = pods.filter((other) => other.fate === "kept" && !other.name.startsWith(subject) && !shards);
          for (const other of spared) assert.equal(fates.get(other.name), "kept", `${other.name}, ${where}`);
        }
      }
    }
    assert.ok(taken > 72 && checked > 72, `only ${taken} clicks were taken, and ${checked} promises checked`);
  });
}

test("a click changes only the lines that it concerns", () => {
  const { state, change } = example("gitops-edit");
  const typed = change.replace("replicas: 3", "replicas: 3   # as agreed");
  const hand = new Hand({ state, change: typed });
  hand.step(1);
  assert.equal(hand.workspace.change, change.replace("replicas: 3", "replicas: 4 # as agreed"));
  hand.act("maps-pg-1", "Keep");
  hand.step(-1);
  assert.equal(hand.workspace.change, typed.replace(/ +offlineInstances:\n.*\n/, ""));

  const request = example("mixed-templates");
  const other = new Hand(request);
  other.scaler.setTemplate(other.component, "reporting", 2);
  assert.equal(other.workspace.change, request.change.replace("replicas: 1", "replicas: 2"));
});

test("a replaced shard keeps its template", () => {
  const hand = new Hand({ state: SHARDED, change: "" });
  hand.act("shop-s-bbb-0", "Replace shard");
  const changed = hand.component.workloads.filter(({ fate }) => fate !== "kept");
  assert.deepEqual(changed.map(({ fate, shardTemplate }) => `${fate} ${shardTemplate}`), ["deleted big", "created big"]);
});

test("a replacement gets a new pod, and a higher count spares what went by count", () => {
  const hand = new Hand(example("lose-primary"));
  hand.act("billing-pg-1", "Replace");
  assert.deepEqual([hand.withFate("deleted"), hand.withFate("created")], [["billing-pg-1", "billing-pg-2"], ["billing-pg-3"]]);
  hand.step(1);
  assert.deepEqual([hand.withFate("deleted"), hand.withFate("created")], [["billing-pg-1"], ["billing-pg-3"]]);
});

test("a request's options are named when an edit takes its place, and return with the request", () => {
  const { state, change } = example("sharded-redis");
  const hand = new Hand({ state, change: change.replace("spec:", "spec:\n  force: true") });
  hand.act("cache-shard-b2x-0", "Remove shard");
  assert.match(hand.notice.text, /no place for the request's `force`/);
  hand.act("cache-shard-b2x-0", "Keep shard");
  assert.deepEqual(parse(hand.workspace.change), parse(change.replace("spec:", "spec:\n  force: true")));
});

test("JSON, Lists and anchors are amended without loss", () => {
  const { state, change } = example("lose-primary");
  const typed = { ...parse(change), metadata: { name: "mine", namespace: "prod", labels: { on: "yes" } } };
  const list = { apiVersion: "v1", kind: "List", items: [{ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "x" } }, typed] };
  for (const text of [JSON.stringify(typed), JSON.stringify(list, null, 2), stringify(list, { version: "1.1" })]) {
    const hand = new Hand({ state, change: text });
    hand.step(-1);
    const expected = JSON.stringify(parse(text)).replace('"replicaChanges":1', '"replicaChanges":2');
    assert.deepEqual(parse(hand.workspace.change, { version: "1.1" }), JSON.parse(expected));
  }
  const edit = example("rolling-restart");
  const hand = new Hand({ ...edit, change: edit.change.replace("requests: {cpu", "requests: &same {cpu").replace(/limits: .*/, "limits: *same") });
  hand.scaler.setResource(hand.component, "cpu", "6");
  assert.deepEqual(parse(hand.workspace.change).spec.componentSpecs[0].resources.limits, { cpu: "6", memory: "16Gi" });
});

test("choices go on through the steps that a remedy or a new leader adds", () => {
  const kinds = ({ workspace }) => parseAllDocuments(workspace.change).map((each) => each.toJS().spec.type ?? "edit");
  const hand = new Hand({ ...example("rolling-restart"), change: "" });
  hand.act("ledger-pg-0", "Remove");
  hand.remedy("Switch over first");
  hand.remedy("Keep the disks");
  assert.deepEqual(kinds(hand), ["edit", "Switchover", "HorizontalScaling"]);
  assert.deepEqual(hand.scene.plan.diagnostics.filter(({ severity }) => severity === "warning"), []);
  hand.act("ledger-pg-0", "Keep");
  assert.deepEqual(kinds(hand), ["Switchover"]);
});

test("an unready pod can go in the place of a ready one", () => {
  const { state, change } = example("lose-primary");
  const hand = new Hand({ state: state.replace('status: "True"', 'status: "False"'), change });
  hand.remedy("Remove the unready pod");
  assert.deepEqual(hand.withFate("deleted"), ["billing-pg-0"]);
});
