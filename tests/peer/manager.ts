// Starts the KubeBlocks manager that the environment names, and Kubernetes' own, confined to one sandbox.

import { resolve } from 'node:path';
import type { Process, RunOptions, Sandbox } from '../../sandbox/index.ts';
import { tool } from '../../sandbox/control-plane.ts';
import { isAlpha } from './release.ts';

/** Why nothing that needs the manager can run, or false. */
export const skip = !process.env['KUBEBLOCKS_MANAGER'] && 'KUBEBLOCKS_MANAGER does not name a KubeBlocks manager';

function pathIn(variable: string, meaning: string): string {
  const path = process.env[variable];
  if (!path) throw new Error(`${variable} must name ${meaning}`);
  return resolve(path);
}

/** The manager watches kinds that podplan never reads, so it needs every CRD of its own release. */
export const managerCrds = () => pathIn('KUBEBLOCKS_CRDS', "the folder of all CRDs of the manager's release");

const GROUPS = { apps: true, workloads: true, operations: true, extensions: false, parameters: false };
const PART_OF_APPS_BEFORE_V1 = ['operations', 'parameters'];

/** Resolves once the manager is at work. `groups` switches its controllers on and off. */
export async function startManager(
  sandbox: Sandbox,
  groups: Partial<typeof GROUPS>,
  { kubeconfig = sandbox.kubeconfig, env }: RunOptions = {},
): Promise<Process> {
  const enabled = { ...GROUPS, ...groups };
  const args = [
    `--kubeconfig=${kubeconfig}`,
    // Both listen on every interface by default; 0 turns them off.
    '--metrics-bind-address=0',
    '--health-probe-bind-address=0',
    ...Object.entries(enabled)
      .filter(([group]) => !isAlpha || !PART_OF_APPS_BEFORE_V1.includes(group))
      .map(([group, on]) => `--${group}=${on}`),
  ];
  // It looks for a configuration file in its home and working folders.
  const options = { kubeconfig, cwd: sandbox.folder, env: { HOME: sandbox.folder, ENABLE_WEBHOOKS: undefined, ...env } };
  const manager = sandbox.spawn(pathIn('KUBEBLOCKS_MANAGER', 'a KubeBlocks manager'), args, options);
  await manager.waitForOutput(new RegExp(`Starting workers.*"controller": ?"${enabled.operations ? 'opsrequest' : 'instanceset'}"`));
  return manager;
}

/** Resolves once Kubernetes' garbage collector and its protection of claims in use are at work. */
export async function startCollector(sandbox: Sandbox): Promise<void> {
  const args = [
    `--kubeconfig=${sandbox.kubeconfig}`,
    '--controllers=garbage-collector-controller,persistentvolumeclaim-protection-controller',
    '--secure-port=0',
    '--leader-elect=false',
    '--kube-api-qps=200',
    '--kube-api-burst=400',
  ];
  await sandbox.spawn(tool('kube-controller-manager'), args).waitForOutput(/Proceeding to collect garbage/);
}
