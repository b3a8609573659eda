// The controller under load, beside KubeBlocks' operations controller where a manager is given. Linux only.
// Usage: main.ts [CLUSTERS]

import { kubeBlocksCrds, startController } from '../../sandbox/index.ts';
import { managerCrds, skip, startManager } from '../../tests/peer/manager.ts';
import { type Contender, measure } from './measure.ts';

/** KubeBlocks' defaults, given to both. */
const QPS = '128';
const BURST = '256';

const kubeBlocks: Contender = {
  async start(sandbox) {
    const kubeconfig = await sandbox.serviceAccountKubeconfig('default', 'kubeblocks');
    await sandbox.kubectl(['create', 'clusterrolebinding', 'kubeblocks', '--clusterrole=cluster-admin', '--serviceaccount=default:kubeblocks']);
    return startManager(sandbox, { apps: false, workloads: false }, { kubeconfig, env: { CLIENT_QPS: QPS, CLIENT_BURST: BURST } });
  },
};

const podplan = (...args: string[]): Contender => ({
  async start(sandbox) {
    return (await startController(sandbox, ['--kube-api-qps', QPS, '--kube-api-burst', BURST, ...args])).process;
  },
});

const clusters = Number(process.argv[2] ?? 1000);
if (!Number.isInteger(clusters) || clusters < 1) throw new Error('the number of Clusters must be a whole number above 0');
const crds = skip ? kubeBlocksCrds() : managerCrds();
const contenders = { ...(!skip && { KubeBlocks: kubeBlocks }), podplan: podplan(), '--events warnings': podplan('--events=warnings') };

console.log(`${clusters} Clusters with one request each; ${QPS} calls a second, bursts of ${BURST}; ${crds ? "KubeBlocks'" : 'minimal'} CRDs`);
if (skip) console.log(`podplan alone: ${skip}`);
const rows: Record<string, Record<string, number>> = {};
for (const [name, contender] of Object.entries(contenders)) {
  for (const [figure, value] of Object.entries(await measure(contender, clusters, crds))) {
    (rows[figure] ??= {})[name] = Number(value.toFixed(2));
  }
}
console.table(rows);
