// One controller, one fresh API server, one request for each Cluster.

import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { type AuditEvent, type Process, Sandbox, waitFor } from '../../sandbox/index.ts';
import { type Cluster, NAMESPACE, REPLICAS, addPod, createFleet, forEach, submitRequest } from './fleet.ts';

const DRAIN_MS = 3_000;
const QUIET_MS = 10_000;

export interface Contender {
  /** Must start it under a service account, which tells its calls from the benchmark's own. */
  start(sandbox: Sandbox): Promise<Process>;
}

const isWrite = ({ verb }: AuditEvent) => ['create', 'update', 'patch', 'delete'].includes(verb);

const callsOfController = (sandbox: Sandbox) =>
  sandbox.auditEvents().filter(({ user, verb }) => user.username.startsWith('system:serviceaccount:') && verb !== 'watch');

function usage({ pid }: Process) {
  const peakKiB = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ').slice(11) ?? [];
  return { peakMB: (peakKiB * 1024) / 1e6, cpuSeconds: (Number(user) + Number(system)) / 100 };
}

/**
 * Submits every request at once. Returns the seconds that each took to be applied, those that all took to succeed,
 * and the sizes that each Cluster goes through, which are still added to afterwards.
 */
async function scaleAll({ client }: Sandbox, names: string[]) {
  const submitted = new Map<string, number>();
  const applied = new Map<string, number>();
  const sizes = new Map<string, unknown[]>();
  const ended = new Map<string, unknown>();
  await client.watch<Cluster>('Cluster', NAMESPACE, (_, { metadata: { name }, spec }) => {
    const replicas = spec?.componentSpecs[0]?.replicas;
    const earlier = sizes.get(name) ?? [];
    if (replicas !== earlier.at(-1)) sizes.set(name, [...earlier, replicas]);
    if (replicas === REPLICAS || applied.has(name)) return;
    applied.set(name, (performance.now() - (submitted.get(name) ?? NaN)) / 1000);
    void addPod(client, name);
  });
  await client.watch('OpsRequest', NAMESPACE, (_, { metadata, status }) => {
    if (status?.['completionTimestamp']) ended.set(metadata.name, status['phase']);
  });
  const start = performance.now();
  await forEach(names, (name) => {
    submitted.set(name, performance.now());
    return submitRequest(client, name);
  });
  await waitFor('every request to end', () => ended.size === names.length, { timeoutMs: 900_000, intervalMs: 50 });
  assert.deepEqual([...new Set(ended.values())], ['Succeed']);
  return { latencies: [...applied.values()].sort((a, b) => a - b), seconds: (performance.now() - start) / 1000, sizes };
}

/** Events are sent in the background, so the last ones follow the last request's end. */
async function drain({ controlPlane }: Sandbox): Promise<void> {
  const idle = () => Date.now() - statSync(controlPlane.auditLog).mtimeMs > DRAIN_MS;
  // A controller that never stops shows in the count of calls afterwards.
  await waitFor('the API to fall quiet', idle, { timeoutMs: 30_000 }).catch(() => undefined);
}

export async function measure(contender: Contender, clusters: number, crds: string | undefined): Promise<Record<string, number>> {
  const sandbox = await Sandbox.start({ crds, audit: true });
  try {
    const names = Array.from({ length: clusters }, (_, index) => `c${index}`);
    await createFleet(sandbox.client, names);
    const controller = await contender.start(sandbox);
    const startingCalls = callsOfController(sandbox).length;
    const { latencies, seconds, sizes } = await scaleAll(sandbox, names);
    await drain(sandbox);
    const calls = callsOfController(sandbox).slice(startingCalls);
    await sleep(QUIET_MS);

    const stored = await sandbox.client.list<Cluster>('Cluster', NAMESPACE);
    const scaledOnce = ({ metadata }: Cluster) => isDeepStrictEqual(sizes.get(metadata.name), [REPLICAS, REPLICAS + 1]);
    const writes = calls.filter(isWrite);
    const { peakMB, cpuSeconds } = usage(controller);
    return {
      'Peak memory, MB': peakMB,
      'CPU, s': cpuSeconds,
      'Writes for each request': writes.length / clusters,
      '  of them events': writes.filter(({ objectRef }) => objectRef?.resource === 'events').length / clusters,
      '  of them refused': writes.filter(({ responseStatus }) => (responseStatus?.code ?? 0) >= 400).length / clusters,
      'Reads for each request': (calls.length - writes.length) / clusters,
      'Creation to applied spec, median, s': latencies[Math.floor(clusters / 2)] ?? NaN,
      'Creation to applied spec, 99th percentile, s': latencies[Math.ceil(clusters * 0.99) - 1] ?? NaN,
      'Until all succeeded, s': seconds,
      'Clusters not scaled exactly once': clusters - stored.filter(scaledOnce).length,
      'Clusters with a queue left': stored.filter(({ metadata }) => metadata.annotations?.['kubeblocks.io/ops-request']).length,
      [`Calls in ${QUIET_MS / 1000} s afterwards`]: callsOfController(sandbox).length - startingCalls - calls.length,
    };
  } finally {
    await sandbox.stop();
  }
}
