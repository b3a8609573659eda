import type { Fields } from "../kinds.ts";
import type { WantedWorkload } from "./layout.ts";
import { type Condition, timestamp } from "./objects.ts";

export type PodState = "starting" | "ready" | "failing";

export interface LivePod {
  name: string;
  state: PodState;
  role: string | undefined;
}

const REVISION = "stand-in";
export const IMAGE = "registry.example/stand-in:1";

/** What a kubelet would report. The phase doubles as the stand-in's record of the state. */
export function podStatus(state: Exclude<PodState, "starting">): Fields {
  const ready = state === "ready";
  const condition = (type: string, holds: boolean) => ({
    type,
    status: holds ? "True" : "False",
    lastTransitionTime: timestamp(),
  });
  const waiting = { reason: "ImagePullBackOff", message: "the stand-in was told to fail this pod" };
  return {
    phase: ready ? "Running" : "Pending",
    conditions: [
      condition("Initialized", true),
      condition("ContainersReady", ready),
      condition("Ready", ready),
    ],
    containerStatuses: [
      {
        name: "main",
        image: IMAGE,
        imageID: "",
        ready,
        restartCount: 0,
        state: ready ? { running: {} } : { waiting },
      },
    ],
  };
}

/** A zstd frame that stores its content without compressing it, which every decoder accepts. */
function zstdFrame(text: string): Buffer {
  const blockSize = 128 * 1024;
  const content = Buffer.from(text);
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0xa0, 0, 0, 0, 0]);
  header.writeUInt32LE(content.length, 5);
  const parts = [header];
  for (let start = 0; start < content.length; start += blockSize) {
    const block = content.subarray(start, start + blockSize);
    const blockHeader = Buffer.alloc(3);
    blockHeader.writeUIntLE((block.length << 3) | Number(start + blockSize >= content.length), 0, 3);
    parts.push(blockHeader, block);
  }
  return Buffer.concat(parts);
}

function revisions(pods: readonly { name: string }[], compressAbove: number): Record<string, string> {
  const map = Object.fromEntries(pods.map(({ name }) => [name, REVISION]));
  return pods.length > compressAbove ? { zstd: zstdFrame(JSON.stringify(map)).toString("base64") } : map;
}

/** Keeps the time of an earlier condition that says the same. */
function conditionAfter(earlier: Condition[], type: string, holds: boolean, listed: LivePod[]): Condition {
  const status = holds ? "True" : "False";
  const same = earlier.find((each) => each.type === type && each.status === status);
  const message = listed.length > 0 ? JSON.stringify(listed.map(({ name }) => name)) : "";
  return {
    type,
    status,
    reason: "StandIn",
    message,
    lastTransitionTime: same?.lastTransitionTime ?? timestamp(),
  };
}

export function componentStatus(phase: string, pods: LivePod[], earlier: Condition[]): Fields {
  const isAvailable = pods.some(({ state }) => state === "ready");
  return { phase, conditions: [conditionAfter(earlier, "Available", isAvailable, [])] };
}

export function instanceSetStatus(
  wanted: WantedWorkload,
  pods: LivePod[],
  earlier: Condition[],
  compressAbove: number,
): Fields {
  const unready = pods.filter(({ state }) => state !== "ready");
  const failing = pods.filter(({ state }) => state === "failing");
  const assignedOrdinals: Record<string, { discrete: number[] }> = {};
  for (const { template, ordinal } of wanted.pods)
    (assignedOrdinals[template] ??= { discrete: [] }).discrete.push(ordinal);
  return {
    replicas: pods.length,
    readyReplicas: pods.length - unready.length,
    availableReplicas: pods.length - unready.length,
    currentRevisions: revisions(pods, compressAbove),
    updateRevisions: revisions(wanted.pods, compressAbove),
    instanceStatus: pods.map(({ name, role }) => ({ podName: name, ...(role && { role }) })),
    conditions: [
      conditionAfter(earlier, "InstanceReady", unready.length === 0, unready),
      conditionAfter(earlier, "InstanceAvailable", unready.length === 0, unready),
      ...(failing.length > 0 ? [conditionAfter(earlier, "InstanceFailure", true, failing)] : []),
    ],
    ...(wanted.spec.flatInstanceOrdinal && { assignedOrdinals }),
  };
}
